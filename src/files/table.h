/* A table of numbers as people save it, row by row. Both file readers stand on this. */
#ifndef FW_FILES_TABLE_H
#define FW_FILES_TABLE_H

#include "files/decimal.h"
#include "files/layout.h"
#include "files/units.h"

#define FW_NO_COLUMN SIZE_MAX

typedef struct {
    fw_lines *lines;
    fw_layout layout;
    fw_cells names, units; /* no cells if the file has no such row */
    fw_cells row;
    size_t line; /* where the row starts */

    /* For the caller to set before the first row. */
    char stated_mark;           /* the decimal mark, or 0 to learn it from the numbers */
    bool has_decimal_option;    /* whether messages may point at --decimal */
    bool last_cell_is_optional; /* between spaces an empty cell leaves no trace, so only this one may be */

    char seen_mark;
    bool mark_is_certain;
    size_t mark_line;
    fw_phrase mark_example;
} fw_table;

/* Reads up to the first row. Close the table whatever this returns; lines stays the caller's. */
fw_status fw_table_open(fw_table *table, fw_lines *lines);
void fw_table_close(fw_table *table);

/* Moves to the next row with something in it. Returns FW_OK, FW_ERR_EMPTY at the end, or a failure. */
fw_status fw_table_next(fw_table *table);

/* The finite number in a column of this row. */
fw_status fw_table_number(fw_table *table, size_t column, fw_decimal *number, double *value);

/* The unit that the header or the row below it gives a column, or empty. */
fw_span fw_table_unit(const fw_table *table, size_t column, fw_quantity quantity);

/* For messages: "column 2 (px)". */
fw_phrase fw_table_describe(const fw_table *table, size_t column);

/* The line to blame for a fault in the choice of columns. */
size_t fw_table_top_line(const fw_table *table);

#endif
