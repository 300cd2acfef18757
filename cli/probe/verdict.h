/* The words for what a path is good for, and for the settings to use on it. */
#ifndef CLI_PROBE_VERDICT_H
#define CLI_PROBE_VERDICT_H

#include "figures.h"
#include "sim/advice.h"

void cli_print_verdict(const fw_advice *advice, FILE *to);
void cli_add_verdict(json_t *figures, const fw_advice *advice);

#endif
