/* The network options that behave like a measured path. */
#ifndef CLI_PROBE_IMITATION_H
#define CLI_PROBE_IMITATION_H

#include "network.h"
#include "sim/findings.h"

#include <stdio.h>

typedef struct {
    char text[256];
} cli_options_text;

cli_options_text cli_lane_options(const fw_lane_def *lane);

/* `trace_path` may be NULL. */
void cli_print_imitation(const fw_findings *findings, const char *trace_path, FILE *to);

#endif
