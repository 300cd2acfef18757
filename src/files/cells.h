/* Splits one row into cells with libcsv. */
#ifndef FW_FILES_CELLS_H
#define FW_FILES_CELLS_H

#include "files/text.h"

#include <csv.h>

typedef struct {
    struct csv_parser parser;
    char separator; /* ' ' stands for any run of spaces and tabs */
    char *text;
    size_t text_size;
    fw_span *cells; /* the first FW_FILE_MAX_COLUMNS, without quotes and padding */
    size_t count;
    size_t filled; /* how many are not empty */
    bool open;     /* a quoted cell runs on past the end of the line */
    bool broken;   /* it did, and was never closed properly */
} fw_cells;

/* Returns false if memory runs out. Free it either way. */
bool fw_cells_init(fw_cells *row);
void fw_cells_free(fw_cells *row);

/* Starts a new row, or adds the next line to an open one. The end_size bytes after the line are its end,
 * which a quoted cell keeps as it is. Both return false if memory runs out. */
bool fw_cells_split(fw_cells *row, char separator, fw_span line, size_t end_size);
bool fw_cells_continue(fw_cells *row, fw_span line, size_t end_size);

/* Empty past the end of the row. */
fw_span fw_cells_at(const fw_cells *row, size_t column);

#endif
