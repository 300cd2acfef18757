/* The one vocabulary for a bad network, and a proxy that plays it on real sockets. */
#ifndef CLI_NETWORK_H
#define CLI_NETWORK_H

#include "options.h"
#include "platform/socket.h"
#include "sim/lane.h"

typedef struct {
    double delay_ms, jitter_ms, loss, loss_after_loss, duplicate, rate_kbit, queue_ms, outage_at_s, outage_ms,
        seed;
    const char *trace, *only, *file;
    bool stated; /* an option was given that the file would state too */
} cli_network;

/* A perfect network. */
cli_network cli_network_default(void);
void cli_add_network_options(cli_syntax *syntax, cli_network *network);

/* Gives the lanes forward and back. An impairment file's values go into *network. A trace is read into
 * *trace, unless that has been done. */
fw_status cli_network_lanes(cli_network *network, fw_net_trace *trace, fw_lane_def lanes[2], fw_error *error);

/* A sentence on standard output, for a run of so many seconds. */
void cli_describe_network(const cli_network *network, double seconds);

enum { CLI_FORWARD, CLI_BACK, CLI_LARGEST_DATAGRAM = 65536 };
extern const char *const CLI_WAYS[2];

/* Between one server and whichever client spoke last. Its time starts with the first packet. */
typedef struct {
    fw_socket sockets[2]; /* where each direction's packets come in */
    fw_address targets[2];
    fw_lane lanes[2];
    fw_net_trace trace;
    bool started;
    int64_t start_ns;
    uint8_t buffer[CLI_LARGEST_DATAGRAM];
} cli_proxy;

/* Either way cli_proxy_close() is due. */
fw_status cli_proxy_open(cli_proxy *proxy, cli_network *network, const char *listen, const char *to,
                         fw_error *error);
void cli_proxy_close(cli_proxy *proxy);

/* Forwards until until_ns, or a request to stop. */
void cli_proxy_run(cli_proxy *proxy, int64_t until_ns);

#endif
