/* Figures for each site, over each trial and over the whole export. */
#ifndef CLI_EXPORT_TRIALS_H
#define CLI_EXPORT_TRIALS_H

#include "export/destination.h"
#include "export/flow.h"
#include "export/tick.h"

typedef struct {
    uint64_t ticks, aged, predicted, stale, holds_missed;
    double peak_asked_n, peak_force_n, least_age_ms, most_age_ms, sum_age_ms;
} cli_tally;

typedef struct {
    const cli_marker *marker; /* that began it; NULL for the whole */
    cli_stretch time;
    cli_tally tallies[CLI_TICK_SOURCES];
    double sum_loss;
    uint64_t losses;
    int64_t missing_ns;
} cli_trial;

typedef struct {
    cli_trial whole, *items; /* those that were exported for over 1 ms */
    size_t count, present;
} cli_site_trials;

typedef struct {
    const cli_inputs *inputs;
    const cli_markers *markers;
    const cli_stretches *stretches;
    const char *name; /* of the marker whose every new value begins a trial */
    cli_site_trials *sites;
} cli_trials;

/* Either way cli_trials_close() is due. */
fw_status cli_trials_open(cli_trials *trials, fw_error *error);
void cli_trials_take(cli_trials *trials, const cli_row *row, const cli_tick *tick);
void cli_trials_close(cli_trials *trials);

/* As CSV, if there are any; and one site's as a table of HTML. */
void cli_trials_write(const cli_trials *trials, cli_destination *out);
void cli_trials_print(const cli_trials *trials, size_t site, FILE *to);

#endif
