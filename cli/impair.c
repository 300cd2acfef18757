#include "base/numbers.h"
#include "figures.h"
#include "network.h"
#include "record.h"

static void summarise(const cli_proxy *proxy, bool json)
{
    json_t *figures = json_object();
    static const char *const NAMES[2][4] = {
        {"forward_packets", "forward_bytes", "forward_dropped", "forward_duplicated"},
        {"back_packets", "back_bytes", "back_dropped", "back_duplicated"},
    };
    for (int way = 0; way < 2; way++) {
        const fw_lane *lane = &proxy->lanes[way];
        const uint64_t counts[] = {lane->offered, lane->offered_bytes, lane->dropped, lane->duplicated};
        for (size_t i = 0; i < FW_COUNT(counts); i++) cli_count(figures, NAMES[way][i], counts[i]);
    }
    cli_print_figures(figures, json, stdout);
}

/* What it records as sent is what came for the server, and as received what came for the client. */
static void forward(cli_proxy *proxy, cli_record *record, int64_t end_ns)
{
    const fw_lane *out = &proxy->lanes[CLI_FORWARD], *in = &proxy->lanes[CLI_BACK];
    while (!cli_stopping() && fw_now_ns() < end_ns) {
        cli_proxy_run(proxy, fw_min(end_ns, fw_now_ns() + FW_MS(CLI_TRAFFIC_EVERY_MS)));
        cli_record_traffic(
            record, "impair",
            (fw_traffic_note){out->offered_bytes, in->offered_bytes, out->offered, in->offered});
    }
}

int cli_impair(int argc, char **argv)
{
    const char *listen = NULL, *to = NULL;
    double seconds = 0;
    bool json = false;
    cli_record record;
    cli_network network = cli_network_default();
    cli_syntax syntax = {
        .usage = "impair --listen [HOST:]PORT --to HOST:PORT [OPTIONS]",
        .about = "Forwards UDP between one client and a server through a bad network, until interrupted."};
    cli_add(&syntax, (cli_option){"listen", "[HOST:]PORT", "where the client sends to", .text = &listen,
                                  .required = true});
    cli_add(&syntax, (cli_option){"to", "HOST:PORT", "the server", .text = &to, .required = true});
    cli_add_network_options(&syntax, &network);
    cli_add(&syntax, (cli_option){"seconds", "N", "end after this long", .number = &seconds, .low = 0.001,
                                  .high = 1e8});
    cli_add_record_options(&syntax, &record, false);
    cli_add_json_option(&syntax, &json);
    int code = cli_parse(&syntax, argc, argv);
    if (code != CLI_GO_ON) return code;

    static cli_proxy proxy;
    fw_error error;
    fw_status status = cli_proxy_open(&proxy, &network, listen, to, &error);
    if (status == FW_OK) status = cli_record_open(&record, false, &error);
    code = status == FW_OK ? CLI_OK : cli_report(&error);
    if (code == CLI_OK) {
        cli_catch_signals();
        cli_say("forwarding from port %u to %s", proxy.sockets[CLI_FORWARD].port, to);
        forward(&proxy, &record, seconds > 0 ? fw_now_ns() + FW_SECONDS(seconds) : FW_NEVER);
        summarise(&proxy, json);
    }
    cli_proxy_close(&proxy);
    return cli_record_close(&record, code);
}
