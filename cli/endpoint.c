#include "endpoint.h"

#include "transport/transport.h"

#include <string.h>

/* What the command line leaves out of the address, the HAML file may give. */
static fw_status complete_address(cli_endpoint *endpoint, fw_error *error)
{
    const cli_protocol *protocol = &endpoint->protocol;
    const char *given = endpoint->address, *unstated = endpoint->listens ? "" : protocol->far_host;
    const char *host = given ? given : unstated;
    if (!given && (!protocol->data_port || (!endpoint->listens && !*host)))
        return FW_FAIL(error, FW_ERR_INVALID,
                       endpoint->listens ? "--listen [HOST:]PORT is missing"
                                         : "--to HOST:PORT is missing: where recv listens");
    const char *colon = strrchr(host, ':');
    bool has_port = given && (colon ? !strchr(colon, ']') : host[strspn(host, "0123456789")] == 0);
    if (has_port || !protocol->data_port) return FW_OK;
    bool brackets = colon && *host != '[';
    snprintf(endpoint->full_address, sizeof endpoint->full_address, "%s%s%s%s%u", brackets ? "[" : "", host,
             brackets ? "]" : "", *host ? ":" : "", protocol->data_port);
    endpoint->address = endpoint->full_address;
    return FW_OK;
}

fw_status cli_endpoint_open(cli_endpoint *endpoint, fw_error *error)
{
    fw_status status = cli_protocol_settle(&endpoint->protocol, error);
    if (status == FW_OK) status = complete_address(endpoint, error);
    if (status != FW_OK) return status;
    fw_site_def def = fw_site_def_default();
    def.protocol = endpoint->protocol.protocol;
    def.settings = endpoint->protocol.settings;
    bool created = false;
    status = endpoint->listens ? fw_key_load_or_create(endpoint->key_path, &def.key, &created, error)
                               : fw_key_load(endpoint->key_path, &def.key, error);
    if (created)
        cli_say("created the key file %s; copy it to the sender by a private way", endpoint->key_path);
    if (status == FW_OK) status = cli_record_open(&endpoint->record, false, error);
    def.recorder = endpoint->record.recorder;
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
    cli_record_watch(&endpoint->record);
    fw_site_status was = endpoint->status, is = endpoint->status = fw_site_get_status(endpoint->site);
    if (endpoint->listens && fw_is_disagreement(is.trouble) &&
        (is.trouble != was.trouble || is.far_protocol != was.far_protocol)) {
        if (is.trouble != FW_ERR_PROTOCOL) cli_say("refused a caller: %s", fw_status_text(is.trouble));
        else if (is.far_protocol == endpoint->protocol.protocol)
            cli_say("refused a caller whose objects have other uids");
        else if (is.far_protocol == FW_PROTOCOL_PROBE)
            cli_say(
                "refused a caller that is feelwire probe; to answer it, run feelwire probe --listen here");
        else cli_say("refused a caller that uses --protocol %s", fw_protocol_name(is.far_protocol));
    }
    if (is.state == was.state) return;
    if (is.state == FW_LINK_UP)
        cli_say(is.far_sites == was.far_sites && was.state != FW_LINK_WAITING ? "the link is back"
                                                                              : "connected");
    if (is.state == FW_LINK_LOST) cli_say("the far site has been silent for a second; still trying");
    if (is.state == FW_LINK_UNHEARD) cli_say("the far site no longer hears us; still trying");
}

void cli_endpoint_count(const cli_endpoint *endpoint, json_t *figures)
{
    fw_protocol_status status = fw_site_get_protocol_status(endpoint->site);
    if (status.protocol == FW_PROTOCOL_NATIVE) return;
    if (endpoint->listens) {
        cli_count(figures, "updates_overtaken", status.updates_overtaken);
        cli_count(figures, "keys_overtaken", status.keys_overtaken);
        cli_count(figures, "updates_late", status.updates_late);
        cli_count(figures, "keys_late", status.keys_late);
        cli_count(figures, "updates_refused", status.updates_refused);
    } else {
        cli_count(figures, "retransmissions", status.retransmissions);
        cli_count(figures, "keys_superseded", status.keys_superseded);
        cli_count(figures, "keys_abandoned", status.keys_abandoned);
    }
}
