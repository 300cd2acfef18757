#include "html.h"

#include "base/numbers.h"

#include <math.h>

static const char STYLE[] =
    "body{font:15px/1.45 system-ui,sans-serif;color:#1b1b1b;background:#fff;max-width:68rem;margin:2rem "
    "auto;padding:0 1rem}"
    "ol{columns:20rem}h2{margin-top:2rem}h3{font-size:1rem;margin:1.5rem 0 .4rem}"
    ".plots{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(24rem,100%),1fr));gap:1.5rem 2rem}"
    "figure{margin:0}figcaption{margin-bottom:.4rem;font-size:14px}svg{width:100%;font-size:12px}"
    ".grid{stroke:#ddd}.interval{stroke:#000;fill:none}"
    ".key{font-size:13px;margin:0}.key span{white-space:nowrap;margin-right:.7rem}"
    ".key i{display:inline-block;width:1.4rem;margin-right:.3rem;vertical-align:middle}"
    ".wide{overflow-x:auto}table{border-collapse:collapse;font-size:14px;font-variant-numeric:tabular-nums}"
    "td,th{padding:.15rem .6rem;text-align:right;border-bottom:1px solid #e5e5e5;white-space:nowrap}"
    "tr>:first-child{text-align:left;padding-left:0}small{color:#595959}dt{font-weight:600}dd{margin:0 0 "
    ".3rem 1rem}";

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

void cli_print_element(const char *tag, const char *text, FILE *to)
{
    fprintf(to, "<%s>", tag);
    cli_print_escaped(text, to);
    fprintf(to, "</%s>", tag);
}

void cli_print_page_start(const char *title, const char *style, FILE *to)
{
    fputs("<!doctype html>\n<html lang='en'><meta charset='utf-8'><meta name='viewport' "
          "content='width=device-width'>",
          to);
    cli_print_element("title", title, to);
    fprintf(to, "<style>%s%s</style>\n", STYLE, style);
    cli_print_element("h1", title, to);
}

void cli_print_figure_start(const char *title, const char *about, FILE *to)
{
    fputs("<figure><figcaption>", to);
    cli_print_element("b", title, to);
    fputs("<br>", to);
    cli_print_escaped(about, to);
    fputs("</figcaption>", to);
}

const char *cli_colour(size_t index)
{
    return COLOURS[index % FW_COUNT(COLOURS)];
}

void cli_print_key(const char *label, const char *colour, bool dashed, FILE *to)
{
    fprintf(to, "<span><i style='border-top:3px %s %s'></i>", dashed ? "dashed" : "solid", colour);
    cli_print_escaped(label, to);
    fputs("</span> ", to);
}

cli_axis cli_make_axis(double low, double high, double steps, double from, double to)
{
    double least = fmax(high > low ? high - low : 1, 1e-9) / steps, decade = pow(10, floor(log10(least))),
           rough = least / decade;
    double step = decade * (rough <= 1 ? 1 : rough <= 2 ? 2 : rough <= 5 ? 5 : 10);
    low = floor(low / step) * step;
    return (cli_axis){low, fmax(ceil(high / step) * step, low + step), step, from, to};
}

double cli_place(const cli_axis *along, double value)
{
    return along->from +
           (along->to - along->from) * fw_clamp((value - along->low) / (along->high - along->low), 0, 1);
}

void cli_print_label(double x, double y, const char *anchor, const char *text, FILE *to)
{
    fprintf(to, "<text x='%.1f' y='%.1f' text-anchor='%s'>", x, y, anchor);
    cli_print_escaped(text, to);
    fputs("</text>", to);
}

void cli_print_grid(const cli_axis *along, bool upright, double from, double until, FILE *to)
{
    const double slack = 1e-6; /* of a step, for rounding */
    double first = ceil(along->low / along->step - slack), last = floor(along->high / along->step + slack);
    for (int64_t i = 0; i <= fw_round(last - first); i++) {
        double value = (first + (double)i) * along->step, at = cli_place(along, value);
        char number[32];
        snprintf(number, sizeof number, "%.9g", value);
        if (upright) fprintf(to, "<path class='grid' d='M%.1f %.1fV%.1f'/>", at, from, until);
        else fprintf(to, "<path class='grid' d='M%.1f %.1fH%.1f'/>", from, at, until);
        cli_print_label(upright ? at : from - 6, upright ? until + 14 : at + 4, upright ? "middle" : "end",
                        number, to);
    }
}
