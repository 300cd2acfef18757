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
               {"peak_asked_n", "peak asked<br>N", 4, 2},
               {"peak_force_n", "peak given<br>N", 4, 2},
               {"age_least_ms", "age, least<br>ms", 3, 1},
               {"age_mean_ms", "mean<br>ms", 3, 1},
               {"age_most_ms", "most<br>ms", 3, 1},
               {"hold_missed_ticks", "hold missed<br>ticks", 0, 0},
               {"predicted_percent", "predicted<br>%", 5, 2},
               {"stale_percent", "stale<br>%", 5, 2},
               {"loss_in_percent", "loss in<br>%", 3, 1},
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

/* The markers at both ends of each trial in turn: a condition is set before a trial, and an answer in it. */
typedef struct {
    const cli_trials *trials;
    size_t input, next;
    cli_marks start, end;
} sweep;

static void sweep_until(sweep *self, int64_t until_ns)
{
    const cli_markers *markers = self->trials->markers;
    for (; self->next < markers->count && markers->items[self->next].at_ns < until_ns; self->next++)
        cli_marks_set(&self->end, self->input, &markers->items[self->next]);
}

static void sweep_over(sweep *self, const cli_trial *trial)
{
    sweep_until(self, trial->time.from_ns + 1);
    self->start = self->end;
    sweep_until(self, trial->time.to_ns);
}

static bool is_other(const cli_trials *trials, size_t name)
{
    return strcmp(trials->markers->names[name], trials->name) != 0;
}

static const char *text_of(const char *value)
{
    return value ? value : "";
}

static void add_heading(const cli_trials *trials, cli_sheet *sheet)
{
    cli_sheet_add(sheet, fw_span_of("site,trial,"));
    for (size_t i = 0; i < FW_COUNT(FIGURES); i++) cli_sheet_add_cell(sheet, FIGURES[i].column, ',');
    for (size_t i = 0; i < 2 * trials->markers->name_count; i++) {
        char column[FW_NAME_SIZE + 16];
        snprintf(column, sizeof column, "%s_at_%s", trials->markers->names[i / 2], i % 2 ? "end" : "start");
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
                cli_sheet_add_cell(sheet, text_of((i % 2 ? &marks.end : &marks.start)->values[i / 2]), ',');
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
        const char *start = marks ? text_of(marks->start.values[i]) : "",
                   *end = marks ? text_of(marks->end.values[i]) : "";
        fputs("<td>", to);
        if (strcmp(start, end) != 0) {
            cli_print_element("small", start, to);
            fputs("<small> &rarr; </small>", to);
        }
        cli_print_escaped(end, to);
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
    if (own->count > MOST_PRINTED)
        fprintf(to, "<p>These are the first %d of %zu trials; " CLI_TRIALS_FILE " has all.</p>\n",
                MOST_PRINTED, own->count);
}
