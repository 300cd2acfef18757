/* The networks of a sweep. Each network option takes a list, and there is a network for each combination. */
#ifndef CLI_COMPARE_NETWORKS_H
#define CLI_COMPARE_NETWORKS_H

#include "network.h"

#include <jansson.h>

enum { CLI_NETWORK_OPTIONS = 12, CLI_MOST_NETWORKS = 10000 };

/* Start it zeroed. It must not move. */
typedef struct {
    cli_network network;
    cli_option options[CLI_NETWORK_OPTIONS]; /* as they are for one network */
    const char *lists[CLI_NETWORK_OPTIONS];
    size_t option_count;

    /* Set by cli_networks_make(). */
    size_t count;
    fw_lane_def (*lanes)[2];
    fw_net_trace *traces;
    size_t trace_count;
    json_t *labels;
} cli_networks;

/* Adds --seed too, which stays one number. */
void cli_add_network_lists(cli_syntax *syntax, cli_networks *networks);

/* Either way cli_networks_free() is due. */
fw_status cli_networks_make(cli_networks *networks, fw_error *error);
void cli_networks_free(cli_networks *networks);

/* Users' text as a JSON string that is fit for a terminal. */
json_t *cli_label(const char *text);

#endif
