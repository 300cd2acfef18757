/* The plain comparison: protocols by networks, on a recording or on ALPHAN's traffic emulator. */
#ifndef CLI_COMPARE_PLAIN_H
#define CLI_COMPARE_PLAIN_H

#include "compare/networks.h"
#include "compare/study.h"
#include "protocol.h"
#include "recording.h"

/* Start it zeroed. It must not move. It is the context of CLI_PLAIN's runs. */
typedef struct {
    cli_recording recording;
    cli_networks networks;
    cli_protocol settings;
    const char *names;
    double seconds;
    bool emulator;

    fw_protocol protocols[FW_PROTOCOL_COUNT];
    fw_contest_def contest;
    fw_tick *motion;
    fw_contest_event *marked;
} cli_plain;

void cli_add_plain_options(cli_syntax *syntax, cli_plain *plain);

/* Reads the inputs, and adds to the plan all but the study and the seeds. Either way cli_plain_free() is due.
 */
fw_status cli_plain_prepare(cli_plain *plain, json_t *plan, fw_error *error);
void cli_plain_free(cli_plain *plain);

#endif
