#include "export/plots.h"

#include "html.h"

#include <stdlib.h>
#include <string.h>

/* A slice is one unit wide. */
enum {
    LEFT = 110,
    RIGHT = LEFT + CLI_SLICES,
    WIDTH = RIGHT + 24,
    TOP = 8,
    HEIGHT = 110,
    LANE = 20,
    MOST_LANES = 12,
    MOST_TRIAL_LINES = 50,
    LETTER = 7
};
/* A line goes on across empty slices for so long, since paths and traffic come at 10 Hz. */
static const int64_t BRIDGED_NS = FW_MS(250);

typedef struct {
    const char *label;
    cli_signal signal;
    size_t colour;
    double width; /* one that a later line may hide is wider, and paler */
} line;

typedef struct {
    const char *title, *about;
    bool from_zero;
    line lines[4];
    bool trimmed; /* its axis may end below a rare peak */
} plot;

static const plot FORCE = {
    "Force", "magnitude, N", true, {{"asked", CLI_ASKED, 4, 5}, {"given", CLI_FORCE, 0, 1.2}}, false};
static const plot STREAM_FORCE = {"Force", "magnitude, N", true, {{"force", CLI_FORCE, 0, 1.2}}, false};
static const plot POSITION = {
    "Position", "mm", false, {{"x", CLI_X, 1, 1.2}, {"y", CLI_Y, 2, 1.2}, {"z", CLI_Z, 0, 1.2}}, false};
static const plot DELAY = {"Delay",
                           "ms",
                           true,
                           {{"held", CLI_HOLD, 4, 6},
                            {"age of far hands", CLI_HAND_AGE, 3, 1.2},
                            {"age of what is felt", CLI_AGE, 0, 1.2},
                            {"path, inward", CLI_PATH_DELAY, 2, 1.2}},
                           true};
static const plot LOSS = {
    "Loss", "% of packets", true, {{"inward", CLI_LOSS_IN, 6, 4}, {"outward", CLI_LOSS_OUT, 1, 1.2}}, false};
static const plot TRAFFIC = {"Traffic",
                             "kbit/s, with IP and UDP headers",
                             true,
                             {{"received", CLI_TRAFFIC_IN, 6, 4}, {"sent", CLI_TRAFFIC_OUT, 1, 1.2}},
                             false};

typedef struct {
    const cli_traces *traces;
    const cli_trials *trials;
    const cli_trace *trace;
    size_t site;
    cli_tick_source source;
    FILE *to;
} canvas;

static size_t x_at(const canvas *self, int64_t at_ns)
{
    return at_ns >= self->traces->span.to_ns ? RIGHT : LEFT + cli_slice_at(self->traces, at_ns);
}

static void shade(const canvas *self, const char *class, size_t from, size_t until, int bottom)
{
    if (until > from)
        fprintf(self->to, "<rect class='%s' x='%zu' y='%d' width='%zu' height='%d'/>", class, from, TOP,
                until - from, bottom - TOP);
}

/* Opens the figure, and draws what all have: the time axis, what was left out, gaps, and the trials' starts.
 */
static void begin(const canvas *self, const char *title, const char *about, int bottom)
{
    cli_print_figure_start(title, about, self->to);
    fprintf(self->to, "<svg viewBox='0 0 %d %d' role='img'>", WIDTH, bottom + 20);
    double from_s = fw_seconds(self->traces->span.from_ns), to_s = fw_seconds(self->traces->span.to_ns);
    cli_axis time = cli_make_axis(from_s, to_s, 16, LEFT, RIGHT);
    time.low = from_s, time.high = to_s;
    cli_print_grid(&time, true, TOP, bottom + 3, self->to);
    cli_print_label(LEFT - 40, bottom + 17, "end", "time, s", self->to);

    const cli_stretches *stretches = self->trials->stretches;
    for (size_t i = 1; i < stretches->count; i++)
        shade(self, "omitted", x_at(self, stretches->items[i - 1].to_ns),
              x_at(self, stretches->items[i].from_ns), bottom);
    for (size_t first = 0, end; first < CLI_SLICES; first = end + 1) {
        for (end = first; end < CLI_SLICES && self->trace->slices[0][end].in_gap;) end++;
        shade(self, "gap", LEFT + first, LEFT + end, bottom);
    }
    const cli_site_trials *own = &self->trials->sites[self->site];
    fputs("<path class='trial' d='", self->to);
    for (size_t i = 0, last = LEFT; i < own->count && own->count <= MOST_TRIAL_LINES; i++) {
        size_t x = x_at(self, own->items[i].time.from_ns);
        if (x >= last + 4) fprintf(self->to, "M%zu %dV%d", last = x, TOP, bottom);
    }
    fputs("'/>", self->to);
}

/* False if the signal is never known. */
static bool take_in(const canvas *self, cli_signal signal, double *low, double *high)
{
    bool known = false;
    for (size_t i = 0; i < CLI_SLICES; i++) {
        const cli_range *range = cli_range_of(self->trace, self->source, signal, i);
        if (range->known) known = true, *low = fmin(*low, range->low), *high = fmax(*high, range->high);
    }
    return known;
}

static int by_size(const void *first, const void *second)
{
    float a = *(const float *)first, b = *(const float *)second;
    return (a > b) - (a < b);
}

/* What nine in ten of a signal's slices stay within. */
static double usual_high(const canvas *self, cli_signal signal)
{
    float highs[CLI_SLICES];
    size_t count = 0;
    for (size_t i = 0; i < CLI_SLICES; i++) {
        const cli_range *range = cli_range_of(self->trace, self->source, signal, i);
        if (range->known) highs[count++] = range->high;
    }
    qsort(highs, count, sizeof *highs, by_size);
    return count ? highs[count * 9 / 10] : 0;
}

static void trace_line(const canvas *self, cli_signal signal, const cli_axis *up, bool only_starts)
{
    double bridged = 1 + (double)BRIDGED_NS * self->traces->slices_per_ns, last = -INFINITY, y = 0;
    for (size_t i = 0; i < CLI_SLICES; i++) {
        const cli_range *range = cli_range_of(self->trace, self->source, signal, i);
        if (!range->known && self->trace->slices[0][i].in_gap) last = -INFINITY;
        if (!range->known) continue;
        double low = cli_place(up, range->low), high = cli_place(up, range->high);
        bool joined = (double)i - last <= bridged, rising = fabs(y - low) < fabs(y - high);
        y = rising ? high : low, last = (double)i;
        if (joined && only_starts) continue;
        fprintf(self->to, "%c%zu %.1f", joined ? 'L' : 'M', LEFT + i, rising ? low : high);
        if (only_starts) fputs("h0", self->to);
        else if (low - high >= 0.1) fprintf(self->to, "V%.1f", y);
    }
}

/* A dot where each piece starts, since a piece of one tick has no length. */
static void print_line(const canvas *self, const line *def, const cli_axis *up)
{
    fprintf(self->to, "<g class='line%s' stroke='%s'><path stroke-width='%g' d='",
            def->width > 2 ? " pale" : "", cli_colour(def->colour), def->width);
    trace_line(self, def->signal, up, false);
    fputs("'/><path stroke-width='4' d='", self->to);
    trace_line(self, def->signal, up, true);
    fputs("'/></g>", self->to);
}

static void print_plot(const canvas *self, const plot *def, const char *of)
{
    double low = def->from_zero ? 0 : INFINITY, high = -low;
    const line *known[FW_COUNT(def->lines)];
    size_t count = 0;
    for (size_t i = 0; i < FW_COUNT(def->lines) && def->lines[i].label; i++)
        if (take_in(self, def->lines[i].signal, &low, &high)) known[count++] = &def->lines[i];
    if (count == 0) return;
    char title[64], about[128];
    snprintf(title, sizeof title, "%s%s", def->title, of);
    /* The age in one outage would flatten all the rest. */
    double usual = 0;
    for (size_t i = 0; i < count && def->trimmed; i++)
        usual = fmax(usual, usual_high(self, known[i]->signal));
    bool trimmed = usual > 0 && high > 3 * usual;
    snprintf(about, sizeof about, trimmed ? "%s; lines that touch the top go on, as far as %.1f" : "%s",
             def->about, high);
    begin(self, title, about, TOP + HEIGHT);
    cli_axis up = cli_make_axis(low, trimmed ? 1.5 * usual : high, 5, TOP + HEIGHT, TOP);
    cli_print_grid(&up, false, LEFT, RIGHT, self->to);
    for (size_t i = 0; i < count; i++) print_line(self, known[i], &up);
    fputs("</svg><p class='key'>", self->to);
    for (size_t i = 0; i < count; i++)
        cli_print_key(known[i]->label, cli_colour(known[i]->colour), false, self->to);
    fputs("</p></figure>\n", self->to);
}

static void print_origins(const canvas *self, const char *of)
{
    static const size_t COLOURS[CLI_ORIGINS + 1] = {2, 6, 4, 1, 5, 3};
    char title[64];
    snprintf(title, sizeof title, "Origin of the far data%s", of);
    begin(self, title, "share of ticks; a single one shows", TOP + (CLI_ORIGINS + 1) * LANE);
    for (int lane = 0; lane <= CLI_ORIGINS; lane++) {
        int base = TOP + (lane + 1) * LANE;
        const char *name = lane == CLI_ORIGINS ? "hold missed"
                           : lane == FW_LOCAL  ? "local"
                                               : fw_origin_text((fw_origin)lane);
        cli_print_label(LEFT - 6, base - 4, "end", name, self->to);
        fprintf(self->to, "<path class='grid' d='M%d %dH%d'/><path fill='%s' d='", LEFT, base, RIGHT,
                cli_colour(COLOURS[lane]));
        for (size_t i = 0; i < CLI_SLICES; i++) {
            const cli_slice *slice = &self->trace->slices[self->source][i];
            uint32_t count = lane == CLI_ORIGINS ? slice->holds_missed : slice->origins[lane];
            if (count)
                fprintf(self->to, "M%zu %dv-%.0fh1V%d", LEFT + i, base,
                        fmax(3, (LANE - 3.0) * count / slice->ticks), base);
        }
        fputs("'/>", self->to);
    }
    fputs("</svg></figure>\n", self->to);
}

/* As many whole characters as fit. */
static fw_phrase shorten(const char *text, size_t width)
{
    fw_phrase shown = fw_show_text(fw_span_of(text));
    char *end = shown.text;
    for (size_t letters = 0; *end && (letters += (*end & 0xC0) != 0x80) <= width / LETTER;) end++;
    *end = 0;
    return shown;
}

static void print_value(const canvas *self, const cli_marker *marker, int64_t end_ns, int top)
{
    if (!marker || !*marker->value || end_ns <= self->traces->span.from_ns ||
        marker->at_ns > self->traces->span.to_ns)
        return;
    size_t x = x_at(self, marker->at_ns), width = x_at(self, end_ns) - x;
    if (width == 0) return;
    fprintf(self->to, "<g><title>%.3f s: ", fw_seconds(marker->at_ns));
    cli_print_escaped(marker->value, self->to);
    fprintf(self->to, "</title><rect class='value' x='%zu' y='%d' width='%zu' height='%d'/>", x, top + 2,
            width, LANE - 4);
    fw_phrase shown = shorten(marker->value, width > 3 ? width - 3 : 0);
    /* The start of a number would be another number. */
    if (width >= 6 * LETTER || strcmp(shown.text, marker->value) == 0)
        cli_print_label((double)x + 2, top + LANE - 6, "start", shown.text, self->to);
    fputs("</g>", self->to);
}

static void print_markers(const canvas *self)
{
    const cli_markers *markers = self->trials->markers;
    size_t input = self->traces->inputs->sites[self->site].input;
    int lanes = (int)fw_min((int64_t)markers->name_count, MOST_LANES);
    if (lanes == 0) return;
    begin(self, "Markers", "the value that each has", TOP + lanes * LANE);
    for (int lane = 0; lane < lanes; lane++) {
        int top = TOP + lane * LANE;
        cli_print_label(LEFT - 6, top + LANE - 6, "end", shorten(markers->names[lane], LEFT - 12).text,
                        self->to);
        const cli_marker *last = NULL;
        for (const cli_marker *marker = markers->items; marker < markers->items + markers->count; marker++) {
            if (marker->name != (size_t)lane || !cli_marker_holds_in(marker, input)) continue;
            print_value(self, last, marker->at_ns, top);
            last = marker;
        }
        print_value(self, last, FW_NEVER, top);
    }
    fputs("</svg></figure>\n", self->to);
}

void cli_print_plots(const cli_traces *traces, const cli_trials *trials, size_t site, FILE *to)
{
    static const char *const OF[CLI_TICK_SOURCES] = {"", ", as played", ", as sent"};
    canvas self = {traces, trials, &traces->sites[site], site, CLI_OF_DEVICE, to};
    print_markers(&self);
    bool delay_shown = false;
    for (; self.source < CLI_TICK_SOURCES; self.source++) {
        if (!trials->sites[site].whole.tallies[self.source].ticks) continue;
        print_plot(&self, self.source == CLI_OF_DEVICE ? &FORCE : &STREAM_FORCE, OF[self.source]);
        print_plot(&self, &POSITION, OF[self.source]);
        if (self.source == CLI_OF_SENT) continue;
        print_plot(&self, &DELAY, OF[self.source]);
        print_origins(&self, OF[self.source]);
        delay_shown = true;
    }
    self.source = CLI_OF_DEVICE;
    if (!delay_shown) print_plot(&self, &DELAY, "");
    print_plot(&self, &LOSS, "");
    print_plot(&self, &TRAFFIC, "");
}
