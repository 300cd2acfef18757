/* One site's plots over time, as SVG, one under the other. */
#ifndef CLI_EXPORT_PLOTS_H
#define CLI_EXPORT_PLOTS_H

#include "export/traces.h"
#include "export/trials.h"

void cli_print_plots(const cli_traces *traces, const cli_trials *trials, size_t site, FILE *to);

#endif
