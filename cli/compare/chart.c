#include "compare/chart.h"

#include "base/numbers.h"
#include "compare/output.h"

#include <math.h>

enum {
    WIDTH = 440,
    ROW = 24,
    BARS_LEFT = 150,
    BARS_RIGHT = 385,
    LEFT = 56,
    RIGHT = 425,
    TOP = 12,
    BOTTOM = 212,
    MOST_X_LABELS = 10
};
/* Okabe and Ito's colours, which most colour-blind readers can tell apart. */
static const char *const COLOURS[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                      "#e69f00", "#666666", "#56b4e9", "#000000"};

void cli_print_escaped(const char *text, FILE *to)
{
    for (; *text; text++)
        if (*text == '<' || *text == '>' || *text == '&' || *text == '"' || *text == '\'')
            fprintf(to, "&#%d;", *text);
        else fputc(*text, to);
}

static const char *colour_of(const cli_series *series)
{
    return COLOURS[series->colour % FW_COUNT(COLOURS)];
}

static double margin_of(const fw_summary *point)
{
    return isnan(point->margin) ? 0 : point->margin;
}

/* It takes in zero, and ends on round numbers. */
typedef struct {
    double low, high, step;
    double from, to; /* where those are drawn */
} axis;

static axis make_axis(const cli_chart *chart, double from, double to)
{
    double low = 0, high = chart->reach;
    for (size_t s = 0; s < chart->count; s++)
        for (const fw_summary *point = chart->series[s].points;
             point < chart->series[s].points + chart->points; point++)
            low = fmin(low, point->mean), high = fmax(high, point->mean + margin_of(point));
    double span = fw_clamp(high > low ? high - low : 1, 1e-9, 1e15), decade = pow(10, floor(log10(span / 5))),
           rough = span / 5 / decade;
    double step = decade * (rough <= 1 ? 1 : rough <= 2 ? 2 : rough <= 5 ? 5 : 10);
    low = floor(fmax(low, -span) / step) * step;
    return (axis){low, fmax(ceil(fmin(high, span) / step) * step, low + step), step, from, to};
}

static double place(const axis *along, double value)
{
    return along->from +
           (along->to - along->from) * fw_clamp((value - along->low) / (along->high - along->low), 0, 1);
}

static void print_text(double x, double y, const char *anchor, const char *text, FILE *to)
{
    fprintf(to, "<text x='%.1f' y='%.1f' text-anchor='%s'>", x, y, anchor);
    cli_print_escaped(text, to);
    fputs("</text>", to);
}

static void print_grid(const axis *along, bool upright, double from, double until, FILE *to)
{
    for (int64_t i = 0; i <= fw_round((along->high - along->low) / along->step); i++) {
        double value = along->low + (double)i * along->step, at = place(along, value);
        char number[32];
        snprintf(number, sizeof number, "%g", fabs(value) < along->step / 2 ? 0 : value);
        if (upright) fprintf(to, "<path class='grid' d='M%.1f %.1fV%.1f'/>", at, from, until);
        else fprintf(to, "<path class='grid' d='M%.1f %.1fH%.1f'/>", from, at, until);
        print_text(upright ? at : from - 6, upright ? until + 14 : at + 4, upright ? "middle" : "end", number,
                   to);
    }
}

static void print_bars(const cli_chart *chart, FILE *to)
{
    axis across = make_axis(chart, BARS_LEFT, BARS_RIGHT);
    double bottom = (double)chart->count * ROW + 4, zero = place(&across, 0);
    fprintf(to, "<svg viewBox='0 0 %d %.0f' role='img'>", WIDTH, bottom + 20);
    print_grid(&across, true, 0, bottom, to);
    for (size_t s = 0; s < chart->count; s++) {
        const fw_summary *point = chart->series[s].points;
        double y = ((double)s + 0.5) * ROW + 2, mean = isnan(point->mean) ? 0 : point->mean,
               margin = margin_of(point);
        double end = place(&across, mean), low = place(&across, mean - margin),
               high = place(&across, mean + margin);
        print_text(BARS_LEFT - 8, y + 4, "end", chart->series[s].label, to);
        fprintf(to, "<path d='M%.1f %.1fH%.1f' stroke='%s' stroke-width='16'/>", zero, y, end,
                colour_of(&chart->series[s]));
        if (margin > 0)
            fprintf(to, "<path class='interval' d='M%.1f %.1fv8m0 -4H%.1fm0 -4v8'/>", low, y - 4, high);
        print_text(fmax(high, zero) + 5, y + 4, "start", cli_show_figure(point->mean, CLI_LISTED).text, to);
    }
    fputs("</svg>", to);
}

static double x_of(const cli_chart *chart, size_t point)
{
    return LEFT + (RIGHT - LEFT) * ((double)point + 0.5) / (double)chart->points;
}

static void print_line(const cli_chart *chart, const cli_series *series, const axis *up, FILE *to)
{
    /* So that equal ones can all be seen, cases stand side by side, and curves get ever thinner. */
    double after = (double)(chart->series[chart->count - 1].colour - series->colour);
    fprintf(to, "<g transform='translate(%.1f)' ",
            chart->group ? 2 * (double)(chart->count - 1) - 4 * after : 0);
    fprintf(to, "stroke='%s' fill='%s'><path fill='none' stroke-width='%.1f'%s d='", colour_of(series),
            colour_of(series), chart->group ? 2 : 1.5 + 2.5 * after,
            series->dashed ? " stroke-dasharray='6 5'" : "");
    for (size_t i = 0; i < chart->points; i++)
        if (!isnan(series->points[i].mean))
            fprintf(to, "%c%.1f %.1f",
                    (chart->group ? i % chart->group : i) && !isnan(series->points[i - 1].mean) ? 'L' : 'M',
                    x_of(chart, i), place(up, series->points[i].mean));
    fputs("'/>", to);
    for (size_t i = 0; i < chart->points; i++) {
        double x = x_of(chart, i), mean = series->points[i].mean, margin = margin_of(&series->points[i]);
        if (!isnan(mean) && chart->group)
            fprintf(to, "<circle cx='%.1f' cy='%.1f' r='2.5'/>", x, place(up, mean));
        if (margin > 0)
            fprintf(to, "<path d='M%.1f %.1fh6m-3 0V%.1fm-3 0h6' fill='none'/>", x - 3,
                    place(up, mean - margin), place(up, mean + margin));
    }
    fputs("</g>", to);
}

static void print_lines(const cli_chart *chart, FILE *to)
{
    axis up = make_axis(chart, BOTTOM, TOP);
    fprintf(to, "<svg viewBox='0 0 %d %d' role='img'>", WIDTH, BOTTOM + 38);
    print_grid(&up, false, LEFT, RIGHT, to);
    for (size_t i = 0; i < chart->points; i += (chart->points + MOST_X_LABELS - 1) / MOST_X_LABELS) {
        char number[32];
        snprintf(number, sizeof number, "%zu", i + 1);
        print_text(x_of(chart, i), BOTTOM + 16, "middle", chart->x_names ? chart->x_names[i] : number, to);
    }
    print_text((LEFT + RIGHT) / 2.0, BOTTOM + 33, "middle", chart->x_label, to);
    for (size_t s = 0; s < chart->count; s++) print_line(chart, &chart->series[s], &up, to);
    fputs("</svg><p class='key'>", to);
    for (const cli_series *series = chart->series; series < chart->series + chart->count; series++) {
        fprintf(to, "<span><i style='border-top:3px %s %s'></i>", series->dashed ? "dashed" : "solid",
                colour_of(series));
        cli_print_escaped(series->label, to);
        fputs("</span> ", to);
    }
    fputs("</p>", to);
}

void cli_print_chart(const cli_chart *chart, FILE *to)
{
    fputs("<figure><figcaption><b>", to);
    cli_print_escaped(chart->title, to);
    fputs("</b><br>", to);
    cli_print_escaped(chart->y_label, to);
    fputs("</figcaption>", to);
    (chart->points == 1 ? print_bars : print_lines)(chart, to);
    fputs("</figure>\n", to);
}
