/* The trials as CSV and as HTML. */
#include "export/sheet.h"
#include "export/trials.h"
#include "html.h"

enum { MOST_PRINTED = 500 };

static const struct {
    const char *column, *heading;
    int decimals, shown_decimals;
} FIGURES[] = {{"start_s", "start<br>s", 6, 2},
               {"seconds", "length<br>s", 6, 2},
               {"ticks", "ticks", 0, 0},
               {"peak_asked_n", "peak<br>asked<br>N", 4, 2},
               {"peak_force_n", "peak<br>given<br>N", 4, 2},
               {"age_least_ms", "least<br>age<br>ms", 3, 1},
               {"age_mean_ms", "mean<br>age<br>ms", 3, 1},
               {"age_most_ms", "most<br>age<br>ms", 3, 1},
               {"hold_missed_ticks", "hold<br>missed<br>ticks", 0, 0},
               {"predicted_percent", "predicted<br>%", 5, 2},
               {"stale_percent", "stale<br>%", 5, 2},
               {"loss_in_percent", "loss<br>in<br>%", 3, 1},
               {"gap_s", "gaps<br>s", 6, 3}};

typedef struct {
    double values[FW_COUNT(FIGURES)];
} figures;

static double per(double sum, uint64_t count)
{
    return count ? sum / (double)count : NAN;
}

/* Of the site's device; without one, of what it played, or else sent. */
static figures figures_of(const cli_trials *trials, const cli_site_trials *site, const cli_trial *trial)
{
    size_t source = 0;
    while (source + 1 < CLI_TICK_SOURCES && !site->whole.tallies[source].ticks) source++;
    const cli_tally *tally = &trial->tallies[source];
    int64_t start_ns = trial->marker ? trial->time.from_ns
                                     : fw_max(trial->time.from_ns, trials->stretches->items[0].from_ns);
    return (figures){
        {fw_seconds(start_ns),
         fw_seconds(cli_covered_ns(trials->stretches, cli_overlap(trial->time, site->whole.time))),
         (double)tally->ticks, tally->peak_asked_n, tally->peak_force_n, tally->least_age_ms,
         per(tally->sum_age_ms, tally->aged), tally->most_age_ms, (double)tally->holds_missed,
         per(100 * (double)tally->predicted, tally->ticks), per(100 * (double)tally->stale, tally->ticks),
         per(100 * trial->sum_loss, trial->losses), fw_seconds(trial->missing_ns)}};
}

static const char *text_of(const char *value)
{
    return value ? value : "";
}

/* The markers of each trial in turn. A condition may be set just before its trial or just after, so it is the
 * value that holds longest; an answer is the value at the end. */
typedef struct {
    const cli_trials *trials;
    size_t input, next;
    cli_marks mostly, end;
} sweep;

static void sweep_over(sweep *self, const cli_trial *trial)
{
    const cli_markers *markers = self->trials->markers;
    int64_t since_ns[CLI_MOST_MARKER_NAMES], longest_ns[CLI_MOST_MARKER_NAMES] = {0};
    for (size_t i = 0; i < CLI_MOST_MARKER_NAMES; i++) since_ns[i] = trial->time.from_ns;
    for (; self->next < markers->count && markers->items[self->next].at_ns < trial->time.to_ns;
         self->next++) {
        const cli_marker *marker = &markers->items[self->next];
        size_t name = marker->name;
        if (name == CLI_MOST_MARKER_NAMES) continue;
        const char *before = self->end.values[name];
        cli_marks_set(&self->end, self->input, marker);
        if (marker->at_ns < since_ns[name] || strcmp(text_of(before), text_of(self->end.values[name])) == 0)
            continue;
        if (marker->at_ns - since_ns[name] > longest_ns[name])
            longest_ns[name] = marker->at_ns - since_ns[name], self->mostly.values[name] = before;
        since_ns[name] = marker->at_ns;
    }
    for (size_t i = 0; i < CLI_MOST_MARKER_NAMES; i++)
        if (trial->time.to_ns - since_ns[i] >= longest_ns[i]) self->mostly.values[i] = self->end.values[i];
}

static bool is_other(const cli_trials *trials, size_t name)
{
    return strcmp(trials->markers->names[name], trials->name) != 0;
}

static void add_heading(const cli_trials *trials, cli_sheet *sheet)
{
    cli_sheet_add(sheet, fw_span_of("site,trial,"));
    for (size_t i = 0; i < FW_COUNT(FIGURES); i++) cli_sheet_add_cell(sheet, FIGURES[i].column, ',');
    for (size_t i = 0; i < 2 * trials->markers->name_count; i++) {
        char column[FW_NAME_SIZE + 16];
        snprintf(column, sizeof column, "%s_%s", trials->markers->names[i / 2], i % 2 ? "at_end" : "mostly");
        if (is_other(trials, i / 2)) cli_sheet_add_cell(sheet, column, ',');
    }
    sheet->end[-1] = '\n';
}

static void add_rows(const cli_trials *trials, size_t site, cli_sheet *sheet)
{
    const cli_site_trials *own = &trials->sites[site];
    sweep marks = {.trials = trials, .input = trials->inputs->sites[site].input};
    for (size_t t = 0; t < own->count; t++) {
        cli_sheet_add_cell(sheet, trials->inputs->sites[site].name, ',');
        cli_sheet_add_cell(sheet, own->items[t].marker->value, ',');
        figures found = figures_of(trials, own, &own->items[t]);
        for (size_t i = 0; i < FW_COUNT(FIGURES); i++)
            cli_sheet_add_number(sheet, found.values[i], FIGURES[i].decimals, ',');
        sweep_over(&marks, &own->items[t]);
        for (size_t i = 0; i < 2 * trials->markers->name_count; i++)
            if (is_other(trials, i / 2))
                cli_sheet_add_cell(sheet, text_of((i % 2 ? &marks.end : &marks.mostly)->values[i / 2]), ',');
        sheet->end[-1] = '\n';
    }
}

void cli_trials_write(const cli_trials *trials, cli_destination *out)
{
    if (!cli_markers_have(trials->markers, fw_span_of(trials->name))) return;
    cli_sheet *sheet = cli_sheet_open(out, CLI_TRIALS_FILE);
    if (sheet) add_heading(trials, sheet);
    for (size_t site = 0; sheet && site < trials->inputs->site_count; site++) add_rows(trials, site, sheet);
    cli_sheet_close(sheet);
}

/* `marks` is NULL for the whole. */
static void print_row(const cli_trials *trials, const cli_site_trials *site, const cli_trial *trial,
                      sweep *marks, FILE *to)
{
    fputs(marks ? "<tr>" : "<tr class='whole'>", to);
    cli_print_element("td", marks ? trial->marker->value : "all", to);
    if (marks) sweep_over(marks, trial);
    for (size_t i = 0; site->count && i < trials->markers->name_count; i++) {
        if (!is_other(trials, i)) continue;
        const char *mostly = marks ? text_of(marks->mostly.values[i]) : "",
                   *end = marks ? text_of(marks->end.values[i]) : "";
        fputs("<td>", to);
        cli_print_escaped(mostly, to);
        if (strcmp(mostly, end) != 0) {
            fputs("<small> &rarr; </small>", to);
            cli_print_element("small", end, to);
        }
        fputs("</td>", to);
    }
    figures found = figures_of(trials, site, trial);
    for (size_t i = 0; i < FW_COUNT(FIGURES); i++)
        if (isfinite(found.values[i]))
            fprintf(to, "<td>%.*f</td>", FIGURES[i].shown_decimals, found.values[i]);
        else fputs("<td>-</td>", to);
    fputs("</tr>\n", to);
}

void cli_trials_print(const cli_trials *trials, size_t site, FILE *to)
{
    const cli_site_trials *own = &trials->sites[site];
    fputs("<div class='wide'><table><tr>", to);
    cli_print_element("th", own->count ? trials->name : "", to);
    for (size_t i = 0; own->count && i < trials->markers->name_count; i++)
        if (is_other(trials, i)) cli_print_element("th", trials->markers->names[i], to);
    for (size_t i = 0; i < FW_COUNT(FIGURES); i++) fprintf(to, "<th>%s</th>", FIGURES[i].heading);
    fputs("</tr>\n", to);
    sweep marks = {.trials = trials, .input = trials->inputs->sites[site].input};
    for (size_t i = 0; i < own->count && i < MOST_PRINTED; i++)
        print_row(trials, own, &own->items[i], &marks, to);
    print_row(trials, own, &own->whole, NULL, to);
    fputs("</table></div>\n", to);
    if (own->count && trials->markers->name_count > 1)
        fputs("<small>A marker's value is the one that held longest; after an arrow, the one at the trial's "
              "end.</small>\n",
              to);
    if (own->count > MOST_PRINTED)
        fprintf(to, "<p>These are the first %d of %zu trials; " CLI_TRIALS_FILE " has all.</p>\n",
                MOST_PRINTED, own->count);
}
