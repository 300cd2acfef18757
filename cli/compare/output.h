/* A finished sweep, in each of its forms. */
#ifndef CLI_COMPARE_OUTPUT_H
#define CLI_COMPARE_OUTPUT_H

#include "compare/sweep.h"
#include "files/text.h"

/* For a terminal. */
void cli_print_table(const cli_sweep *sweep, FILE *to);

/* An object for each variant; with several cases, one such for each case. */
void cli_print_json(const cli_sweep *sweep, FILE *to);

/* CSV, with a row for each run; and for each case, variant and figure. */
void cli_print_runs(const cli_sweep *sweep, FILE *to);
void cli_print_summary(const cli_sweep *sweep, FILE *to);

/* One page of HTML that needs nothing else. */
void cli_print_report(const cli_sweep *sweep, FILE *to);

/* About three digits; a verdict in words; "-" for NAN. */
fw_phrase cli_show_figure(double value, cli_figure_kind kind);

#endif
