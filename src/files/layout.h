/* Works out from a file's first lines what separates its cells and where its header and its data are. */
#ifndef FW_FILES_LAYOUT_H
#define FW_FILES_LAYOUT_H

#include "files/cells.h"
#include "files/lines.h"

typedef struct {
    char separator;
    size_t header_line, units_line;            /* 0 for none */
    size_t data_line;                          /* all lines from here on are data, comments or empty */
    bool header_is_comment;                    /* so it may be a remark that only looks like one */
    size_t row_width;                          /* the cells in the first row of numbers */
    size_t row_numbers;                        /* how many of them are numbers */
    bool starts_with_number, ends_with_number; /* that row's first cell, and its cell under the last name */
    fw_phrase first_row;
} fw_layout;

/* Leaves lines where it is, and overwrites scratch. */
fw_status fw_layout_find(const fw_lines *lines, fw_cells *scratch, fw_layout *layout);

/* Removes the mark that starts a comment, if there is one. */
bool fw_skip_comment_mark(fw_span *line);

/* Generous: NaN and the like count, so that a row of them is refused rather than taken for a title. */
bool fw_looks_numeric(fw_span cell);

#endif
