#include "export/trials.h"

#include "export/list.h"

#include <string.h>

static cli_trial make_trial(const cli_marker *marker, cli_stretch time)
{
    cli_trial trial = {marker, time, .losses = 0};
    for (size_t i = 0; i < CLI_TICK_SOURCES; i++)
        trial.tallies[i] =
            (cli_tally){.peak_asked_n = NAN, .peak_force_n = NAN, .least_age_ms = NAN, .most_age_ms = NAN};
    return trial;
}

/* An empty value is the time between trials. */
static bool add_trial(const cli_trials *trials, cli_site_trials *site, const cli_marker *marker,
                      int64_t end_ns)
{
    if (!marker || !*marker->value) return true;
    cli_stretch time = {marker->at_ns, fw_min(end_ns, site->whole.time.to_ns)};
    if (time.to_ns <= site->whole.time.from_ns) return true;
    /* A condition that is set a moment before its trial takes in a sliver of the last. */
    if (cli_covered_ns(trials->stretches, time) <= FW_MS(1)) return true;
    cli_trial *items = cli_grown(site->items, site->count, sizeof *items);
    if (!items) return false;
    items[site->count++] = make_trial(marker, time);
    site->items = items;
    return true;
}

/* An input without such a marker goes by the others'. */
static bool list_trials(const cli_trials *trials, cli_site_trials *site, size_t input)
{
    const cli_markers *markers = trials->markers;
    fw_span name = fw_span_of(trials->name);
    bool has_own = false;
    for (size_t i = 0; i < markers->count; i++)
        has_own |= cli_marker_is(&markers->items[i], name) && cli_marker_holds_in(&markers->items[i], input);
    const cli_marker *last = NULL;
    for (size_t i = 0; i < markers->count; i++) {
        const cli_marker *marker = &markers->items[i];
        if (!cli_marker_is(marker, name) || (has_own && !cli_marker_holds_in(marker, input))) continue;
        if (last && strcmp(last->value, marker->value) == 0) continue;
        if (!add_trial(trials, site, last, marker->at_ns)) return false;
        last = marker;
    }
    return add_trial(trials, site, last, FW_NEVER);
}

fw_status cli_trials_open(cli_trials *trials, fw_error *error)
{
    const cli_inputs *inputs = trials->inputs;
    if (!(trials->sites = calloc(inputs->site_count, sizeof *trials->sites))) return CLI_NO_MEMORY(error);
    for (size_t i = 0; i < inputs->site_count; i++) {
        const cli_input *input = &inputs->items[inputs->sites[i].input];
        cli_stretch time = {input->start_ns, input->end_ns + 1};
        trials->sites[i].whole = make_trial(NULL, time);
        if (!list_trials(trials, &trials->sites[i], inputs->sites[i].input)) return CLI_NO_MEMORY(error);
    }
    return FW_OK;
}

/* As fmax(), without the call. */
static double greater(double most, double value)
{
    return value > most || isnan(most) ? value : most;
}

static void count_row(cli_trial *trial, const fw_note *note, const cli_tick *tick)
{
    if (note->kind == FW_NOTE_PATH && note->path.way != FW_WAY_NONE && isfinite(note->path.in.loss))
        trial->sum_loss += note->path.in.loss, trial->losses++;
    if (!tick) return;
    cli_tally *tally = &trial->tallies[tick->source];
    tally->ticks++;
    tally->predicted += tick->far.origin == FW_PREDICTED;
    tally->stale += tick->far.origin == FW_STALE;
    tally->holds_missed += tick->far.hold_missed;
    tally->peak_asked_n = greater(tally->peak_asked_n, tick->asked_n);
    tally->peak_force_n = greater(tally->peak_force_n, tick->force_n);
    if (!isfinite(tick->far.age_ms)) return;
    tally->aged++;
    tally->sum_age_ms += tick->far.age_ms;
    tally->least_age_ms = -greater(-tally->least_age_ms, -tick->far.age_ms);
    tally->most_age_ms = greater(tally->most_age_ms, tick->far.age_ms);
}

static void count_gap(cli_site_trials *site, cli_stretch missing)
{
    site->whole.missing_ns += cli_length_ns(missing);
    for (size_t i = site->present; i < site->count && site->items[i].time.from_ns < missing.to_ns; i++)
        site->items[i].missing_ns += cli_length_ns(cli_overlap(missing, site->items[i].time));
}

void cli_trials_take(cli_trials *trials, const cli_row *row, const cli_tick *tick)
{
    for (size_t i = 0; row->note->kind == FW_NOTE_GAP && i < trials->inputs->site_count; i++)
        if (trials->inputs->sites[i].input == row->input) count_gap(&trials->sites[i], row->missing);
    cli_site_trials *site = &trials->sites[row->site];
    while (site->present < site->count && site->items[site->present].time.to_ns <= row->at_ns)
        site->present++;
    count_row(&site->whole, row->note, tick);
    if (site->present < site->count && site->items[site->present].time.from_ns <= row->at_ns)
        count_row(&site->items[site->present], row->note, tick);
}

void cli_trials_close(cli_trials *trials)
{
    for (size_t i = 0; trials->sites && i < trials->inputs->site_count; i++) free(trials->sites[i].items);
    free(trials->sites);
}
