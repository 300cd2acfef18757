/* The site and socket behind `send` and `recv`. Both serve the socket from their one thread, between ticks.
 */
#ifndef CLI_ENDPOINT_H
#define CLI_ENDPOINT_H

#include "figures.h"
#include "protocol.h"
#include "record.h"

typedef struct {
    const char *key_path, *address;
    bool listens;
    cli_protocol protocol;
    cli_record record;

    char full_address[300];
    fw_site *site;
    fw_udp *udp;
    fw_site_status status; /* as of the last cli_endpoint_watch() */
} cli_endpoint;

/* Either way cli_endpoint_close() is due. */
fw_status cli_endpoint_open(cli_endpoint *endpoint, fw_error *error);
void cli_endpoint_close(cli_endpoint *endpoint); /* and then cli_record_close() */

/* Serves the socket until until_ns, and gives the time then. */
int64_t cli_endpoint_serve(cli_endpoint *endpoint, int64_t until_ns);

/* Refreshes the status and tells the user what has changed. */
void cli_endpoint_watch(cli_endpoint *endpoint);

/* Adds what a protocol from the literature counts at this end. */
void cli_endpoint_count(const cli_endpoint *endpoint, json_t *figures);

#endif
