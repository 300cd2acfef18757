#include "base/numbers.h"
#include "link/frame.h"
#include "record.h"
#include "relay_metrics.h"
#include "runtime/relay_server.h"

static const int64_t METRICS_EVERY_NS = FW_SECONDS(5);
static const double BYTES_PER_KBIT = 125;

typedef struct {
    const char *listen, *token_file, *metrics_file;
    double rooms, room_members, members, member_kbit, room_kbit, seconds;
    bool json;
    fw_relay_def def;
    cli_syntax syntax;
    cli_record record;
} settings;

static void add_limit(cli_syntax *syntax, const char *name, const char *help, double *number)
{
    cli_add(syntax, (cli_option){name, "N", help, .number = number, .low = 1, .high = 1e6, .whole = true});
}

static void add_rate(cli_syntax *syntax, const char *name, const char *unit, const char *help, double *number)
{
    cli_add(syntax, (cli_option){name, unit, help, .number = number, .low = 1, .high = 1e9});
}

static int parse(settings *set, int argc, char **argv)
{
    fw_relay_def def = fw_relay_def_default();
    *set = (settings){.rooms = def.rooms,
                      .room_members = def.room_members,
                      .members = def.members,
                      .member_kbit = def.member_rate.bytes_per_s / BYTES_PER_KBIT,
                      .room_kbit = def.room_rate.bytes_per_s / BYTES_PER_KBIT,
                      .def = def};
    set->syntax = (cli_syntax){
        .usage = "relay --listen [HOST:]PORT --token-file FILE [OPTIONS]",
        .about = "Lets the members of rooms find each other, and forwards what cannot go directly."};
    cli_syntax *syntax = &set->syntax;
    cli_add(syntax, (cli_option){"listen", "[HOST:]PORT", "the UDP port to serve", .text = &set->listen,
                                 .required = true});
    cli_add(syntax, (cli_option){"token-file", "FILE", "the secret that hosts need; created if missing",
                                 .text = &set->token_file, .required = true});
    add_limit(syntax, "rooms", "the most rooms", &set->rooms);
    add_limit(syntax, "room-members", "the most members of one room", &set->room_members);
    add_limit(syntax, "members", "the most members of all rooms", &set->members);
    add_rate(syntax, "member-packets", "N", "datagrams a second from one member",
             &set->def.member_rate.packets_per_s);
    add_rate(syntax, "member-rate", "KBIT", "kbit/s from one member", &set->member_kbit);
    add_rate(syntax, "room-packets", "N", "datagrams a second in one room",
             &set->def.room_rate.packets_per_s);
    add_rate(syntax, "room-rate", "KBIT", "kbit/s in one room", &set->room_kbit);
    cli_add(syntax, (cli_option){"metrics-file", "FILE", "keep metrics here, in Prometheus's text format",
                                 .text = &set->metrics_file});
    cli_add(syntax, (cli_option){"seconds", "N", "end after this long", .number = &set->seconds, .low = 0.001,
                                 .high = 1e8});
    cli_add_record_options(syntax, &set->record, false);
    cli_add_json_option(syntax, &set->json);
    int code = cli_parse(syntax, argc, argv);
    if (code != CLI_GO_ON) return code;
    set->def.rooms = (uint32_t)set->rooms;
    set->def.room_members = (uint32_t)set->room_members;
    set->def.members = (uint32_t)set->members;
    set->def.member_rate.bytes_per_s = set->member_kbit * BYTES_PER_KBIT;
    set->def.room_rate.bytes_per_s = set->room_kbit * BYTES_PER_KBIT;
    return code;
}

static fw_status publish(const settings *set, const fw_relay_server *server, fw_error *error)
{
    if (!set->metrics_file) return FW_OK;
    return cli_write_relay_metrics(set->metrics_file, fw_relay_get_counts(server->relay), &set->def, error);
}

static void record(settings *set, const fw_relay_counts *counts)
{
    uint64_t received = 0, sent = counts->datagrams[FW_RELAY_FORWARDED];
    for (size_t fate = 0; fate < FW_RELAY_FATES; fate++) received += counts->datagrams[fate];
    cli_record_traffic(&set->record, "relay",
                       (fw_traffic_note){counts->forwarded_bytes + sent * FW_IP_UDP_HEADERS,
                                         counts->received_bytes + received * FW_IP_UDP_HEADERS, sent,
                                         received});
}

static void serve(settings *set, fw_relay_server *server)
{
    int64_t end_ns = set->seconds > 0 ? fw_now_ns() + FW_SECONDS(set->seconds) : FW_NEVER;
    for (bool failing = false, last = false; !last;) {
        int64_t until_ns = fw_min(end_ns, fw_now_ns() + METRICS_EVERY_NS);
        for (int64_t recorded_ns = 0, now_ns; !cli_stopping() && (now_ns = fw_now_ns()) < until_ns;) {
            if (set->record.recorder && now_ns - recorded_ns >= FW_MS(CLI_TRAFFIC_EVERY_MS)) {
                record(set, fw_relay_get_counts(server->relay));
                recorded_ns = now_ns;
            }
            fw_relay_server_run(server, set->record.recorder
                                            ? fw_min(until_ns, recorded_ns + FW_MS(CLI_TRAFFIC_EVERY_MS))
                                            : until_ns);
        }
        last = cli_stopping() || until_ns == end_ns;
        /* A full disk is no reason to drop every room, nor to fill the log. */
        fw_error error;
        bool failed = publish(set, server, &error) != FW_OK;
        if (failed && !failing) cli_say("%s", error.message);
        failing = failed;
    }
}

int cli_relay(int argc, char **argv)
{
    settings set;
    int code = parse(&set, argc, argv);
    if (code != CLI_GO_ON) return code;

    fw_error error;
    bool created;
    if (fw_key_load_or_create(set.token_file, &set.def.token, &created, &error) != FW_OK)
        return cli_report(&error);
    if (created) cli_say("wrote a new token to %s; copy it to those who may host rooms here", set.token_file);

    static fw_relay_server server;
    fw_status status = fw_relay_server_open(&server, set.listen, &set.def, &error);
    if (status == FW_OK) status = publish(&set, &server, &error);
    if (status == FW_OK) status = cli_record_open(&set.record, false, &error);
    if (status == FW_OK) {
        cli_catch_signals();
        cli_say("relaying on port %u", server.socket.port);
        serve(&set, &server);
        cli_print_figures(cli_relay_figures(fw_relay_get_counts(server.relay)), set.json, stdout);
    }
    fw_relay_server_close(&server);
    return cli_record_close(&set.record, status == FW_OK ? CLI_OK : cli_report(&error));
}
