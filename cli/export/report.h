/* report.html: one page that needs nothing else. */
#ifndef CLI_EXPORT_REPORT_H
#define CLI_EXPORT_REPORT_H

#include "export/plots.h"

typedef struct {
    uint64_t count;
    int64_t missing_ns;
    bool among_markers; /* whether or not in what is exported */
} cli_gaps;

/* What a reader must be told of an input: that it is not whole, and how. Otherwise empty. */
typedef struct {
    char text[384];
} cli_caveat;
cli_caveat cli_caveat_of(const cli_input *input, cli_gaps gaps);

/* `gaps` has those of each input. */
void cli_report_write(const cli_traces *traces, const cli_trials *trials, const cli_gaps *gaps,
                      const fw_settings *export, cli_destination *out);

#endif
