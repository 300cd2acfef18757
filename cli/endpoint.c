#include "endpoint.h"

fw_status cli_endpoint_open(cli_endpoint *endpoint, fw_error *error)
{
    fw_site_def def = fw_site_def_default();
    bool created = false;
    fw_status status = endpoint->listens
                           ? fw_key_load_or_create(endpoint->key_path, &def.key, &created, error)
                           : fw_key_load(endpoint->key_path, &def.key, error);
    if (created)
        cli_say("created the key file %s; copy it to the sender by a private way", endpoint->key_path);
    if (status == FW_OK) status = fw_site_create(&def, &endpoint->site, error);
    if (status != FW_OK) return status;

    fw_udp_def manual = fw_udp_def_default();
    manual.mode = FW_UDP_MANUAL;
    return (endpoint->listens ? fw_udp_listen : fw_udp_connect)(endpoint->site, endpoint->address, &manual,
                                                                &endpoint->udp, error);
}

void cli_endpoint_close(cli_endpoint *endpoint)
{
    fw_udp_close(endpoint->udp, 0, NULL);
    fw_site_destroy(endpoint->site);
}

int64_t cli_endpoint_serve(cli_endpoint *endpoint, int64_t until_ns)
{
    int64_t now_ns;
    do fw_udp_serve(endpoint->udp, until_ns);
    while ((now_ns = fw_now_ns()) < until_ns);
    return now_ns;
}

void cli_endpoint_watch(cli_endpoint *endpoint)
{
    fw_site_status was = endpoint->status, is = endpoint->status = fw_site_get_status(endpoint->site);
    if (endpoint->listens && is.trouble != was.trouble &&
        (is.trouble == FW_ERR_WRONG_KEY || is.trouble == FW_ERR_VERSION))
        cli_say("refused a caller: %s", fw_status_text(is.trouble));
    if (is.state == was.state) return;
    if (is.state == FW_LINK_UP)
        cli_say(is.far_sites == was.far_sites && was.state != FW_LINK_WAITING ? "the link is back"
                                                                              : "connected");
    if (is.state == FW_LINK_LOST) cli_say("the far site has been silent for a second; still trying");
    if (is.state == FW_LINK_UNHEARD) cli_say("the far site no longer hears us; still trying");
}
