/* What the reports share: one page of HTML that needs nothing else, with plots in SVG. */
#ifndef CLI_HTML_H
#define CLI_HTML_H

#include <stdbool.h>
#include <stdio.h>

/* Up to and with the heading. `style` is CSS besides the common. */
void cli_print_page_start(const char *title, const char *style, FILE *to);

/* Text that stays text, in an element or a quoted attribute. */
void cli_print_escaped(const char *text, FILE *to);
void cli_print_element(const char *tag, const char *text, FILE *to);

/* Opens a <figure>, and gives it its caption. */
void cli_print_figure_start(const char *title, const char *about, FILE *to);

const char *cli_colour(size_t index);

/* An entry in a <p class='key'>. */
void cli_print_key(const char *label, const char *colour, bool dashed, FILE *to);

typedef struct {
    double low, high, step;
    double from, to; /* where those are drawn */
} cli_axis;

/* It takes in both values, and ends on round numbers. It has at most about `steps` steps. */
cli_axis cli_make_axis(double low, double high, double steps, double from, double to);
double cli_place(const cli_axis *along, double value);

/* A line and a number at each multiple of the step. The lines reach from `from` to `until`. */
void cli_print_grid(const cli_axis *along, bool upright, double from, double until, FILE *to);
void cli_print_label(double x, double y, const char *anchor, const char *text, FILE *to);

#endif
