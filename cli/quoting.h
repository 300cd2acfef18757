/* Text in CSV cells, so that it stays text: no parser splits it, and no spreadsheet runs it. */
#ifndef CLI_QUOTING_H
#define CLI_QUOTING_H

#include "files/text.h"

/* The most bytes that so many can become. */
#define CLI_CELL_BYTES(size) (5 * (size_t)(size) + 2)

/* Whether a cell that starts so needs an apostrophe in front. */
bool cli_starts_formula(fw_span text);

/* Writes one byte of a quoted cell, and gives the end. A control byte, or any with `in_hex`, becomes \xNN. */
char *cli_put_quoted(char *to, char byte, bool in_hex);

/* Writes a whole cell, and gives the end. A plain number stays one. In what is not UTF-8, the backslash and
 * all beyond ASCII become \xNN. */
char *cli_put_cell(char *to, fw_span text);

#endif
