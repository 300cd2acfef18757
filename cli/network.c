#include "network.h"

#include "base/numbers.h"
#include "files/impairment.h"
#include "platform/address.h"
#include "platform/clock.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const CLI_WAYS[2] = {"forward", "back"};

cli_network cli_network_default(void)
{
    return (cli_network){.loss_after_loss = NAN, .queue_ms = 100, .seed = 1};
}

void cli_add_network_options(cli_syntax *syntax, cli_network *network)
{
    const cli_option options[] = {
        {"delay", "MS", "one way", .number = &network->delay_ms, .high = 60000, .given = &network->stated},
        {"jitter", "MS", "uniform, to either side; packets overtake each other",
         .number = &network->jitter_ms, .high = 60000, .given = &network->stated},
        {"loss", "SHARE", "of packets, 0 to 1", .number = &network->loss, .high = 1,
         .given = &network->stated},
        {"loss-after-loss", "SHARE", "right after a lost packet; high values give bursts",
         .number = &network->loss_after_loss, .high = 1, .given = &network->stated},
        {"duplicate", "SHARE", "of packets that arrive twice", .number = &network->duplicate, .high = 1},
        {"rate", "KBIT", "a limit in kbit/s, IP and UDP headers included", .number = &network->rate_kbit,
         .low = 1, .high = 1e8},
        {"queue", "MS", "how long a packet may wait for the rate limit", .number = &network->queue_ms,
         .high = 60000},
        {"outage", "MS", "drop everything for this long", .number = &network->outage_ms, .high = 1e9},
        {"outage-at", "SECONDS", "when that starts, from the first packet", .number = &network->outage_at_s,
         .high = 1e6},
        {"net-file", "FILE", "a TOAST impairment file, for the losses, delay and jitter",
         .text = &network->file},
        {"net-trace", "FILE", "add the delays and losses that probe, ping -D or irtt recorded",
         .text = &network->trace},
        {"only", "forward|back", "impair one direction and leave the other perfect", .text = &network->only},
        {"seed", "N", "for the random choices", .number = &network->seed, .high = 1e15, .whole = true},
    };
    for (size_t i = 0; i < FW_COUNT(options); i++) cli_add(syntax, options[i]);
}

void cli_describe_network(const cli_network *network, double seconds)
{
    printf("Network: %g +- %g ms each way, %g %% loss", network->delay_ms, network->jitter_ms,
           100 * network->loss);
    if (network->trace) printf(", a recorded trace");
    if (network->outage_ms > 0 && network->outage_at_s < seconds)
        printf(", cut for %g ms at %g s", network->outage_ms, network->outage_at_s);
    puts(".");
}

static fw_status read_impairment(cli_network *network, fw_error *error)
{
    if (network->stated)
        return FW_FAIL(error, FW_ERR_INVALID,
                       "--net-file gives the delay, the jitter and both losses; leave out those options");
    fw_impairment read;
    fw_status status = fw_impairment_load(network->file, &read, error);
    network->delay_ms = read.delay_ms, network->jitter_ms = read.jitter_ms;
    network->loss = read.min_loss, network->loss_after_loss = read.max_loss;
    return status;
}

fw_status cli_network_lanes(cli_network *network, fw_net_trace *trace, fw_lane_def lanes[2], fw_error *error)
{
    const char *only = network->only;
    if (only && strcmp(only, CLI_WAYS[CLI_FORWARD]) != 0 && strcmp(only, CLI_WAYS[CLI_BACK]) != 0)
        return FW_FAIL(error, FW_ERR_INVALID, "--only takes forward or back, not '%s'", only);
    fw_status status = network->file ? read_impairment(network, error) : FW_OK;
    if (status == FW_OK && network->trace && !trace->rows)
        status = fw_net_trace_load(network->trace, trace, error);
    fw_lane_def def = {
        .delay_ns = FW_MS(network->delay_ms),
        .jitter_ns = FW_MS(network->jitter_ms),
        .loss = network->loss,
        .bursts = !isnan(network->loss_after_loss),
        .loss_after_loss = network->loss_after_loss,
        .duplicate = network->duplicate,
        .rate_kbit = network->rate_kbit,
        .queue_ns = FW_MS(network->queue_ms),
        .outage_at_ns = FW_SECONDS(network->outage_at_s),
        .outage_ns = FW_MS(network->outage_ms),
        .trace = network->trace ? trace : NULL,
    };
    const fw_net_trace *back = def.trace ? def.trace->back : NULL;
    def.trace_overtakes = back != NULL;
    for (int way = 0; way < 2; way++) {
        if (way == CLI_BACK && back) def.trace = back;
        lanes[way] = only && strcmp(only, CLI_WAYS[way]) != 0 ? (fw_lane_def){0} : def;
    }
    return status;
}

fw_status cli_proxy_open(cli_proxy *proxy, cli_network *network, const char *listen, const char *to,
                         fw_error *error)
{
    memset(proxy, 0, sizeof *proxy);
    proxy->sockets[CLI_FORWARD].handle = proxy->sockets[CLI_BACK].handle = -1;
    fw_tighten_timers();
    fw_lane_def lanes[2];
    fw_status status = cli_network_lanes(network, &proxy->trace, lanes, error);
    fw_random random = {(uint64_t)network->seed};
    for (int way = 0; way < 2 && status == FW_OK; way++)
        fw_lane_init(&proxy->lanes[way], &lanes[way], fw_random_bits(&random));
    if (status == FW_OK) status = fw_address_resolve_one(to, &proxy->targets[CLI_FORWARD], error);
    if (status == FW_OK) status = fw_socket_open(&proxy->sockets[CLI_FORWARD], listen, error);
    return status == FW_OK ? fw_socket_open(&proxy->sockets[CLI_BACK], NULL, error) : status;
}

void cli_proxy_close(cli_proxy *proxy)
{
    for (int way = 0; way < 2; way++) {
        fw_socket_close(&proxy->sockets[way]);
        fw_lane_free(&proxy->lanes[way]);
    }
    fw_net_trace_free(&proxy->trace);
}

static void take_in(cli_proxy *proxy, int way)
{
    fw_arrival arrival = {.bytes = proxy->buffer, .capacity = sizeof proxy->buffer};
    if (fw_socket_receive(&proxy->sockets[way], &arrival, 1) == 0 || (way == CLI_BACK && !proxy->started))
        return;
    int64_t now_ns = fw_now_ns();
    if (!proxy->started) proxy->start_ns = now_ns;
    proxy->started = true;
    if (way == CLI_FORWARD) proxy->targets[CLI_BACK] = arrival.from;
    fw_lane_offer(&proxy->lanes[way], now_ns - proxy->start_ns, &arrival.from, &proxy->targets[way],
                  arrival.bytes, arrival.size);
}

void cli_proxy_run(cli_proxy *proxy, int64_t until_ns)
{
    while (fw_now_ns() < until_ns && !cli_stopping()) {
        int64_t wake_ns = fw_min(until_ns, fw_now_ns() + FW_MS(200));
        for (int way = 0; way < 2; way++) {
            fw_lane *lane = &proxy->lanes[way];
            for (fw_flight *flight; (flight = fw_lane_take(lane, fw_now_ns() - proxy->start_ns));
                 free(flight))
                fw_socket_send(&proxy->sockets[!way], &flight->to, flight->bytes, flight->size);
            wake_ns = fw_min(wake_ns, proxy->start_ns + fw_lane_deadline(lane));
        }
        unsigned readable =
            fw_socket_wait((fw_socket *[]){&proxy->sockets[0], &proxy->sockets[1]}, 2, NULL, wake_ns);
        for (int way = 0; way < 2; way++)
            if (readable >> way & 1) take_in(proxy, way);
    }
}
