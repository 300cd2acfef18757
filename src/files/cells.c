#include "files/cells.h"

#include "files/bounds.h"

#include <string.h>

/* Without CSV_STRICT, so that a quote inside a bare cell, as in 5" disc, is plain text. */
#define OPTIONS (CSV_REPALL_NL | CSV_EMPTY_IS_NULL)

bool fw_cells_init(fw_cells *row)
{
    *row = (fw_cells){.text = malloc(FW_FILE_MAX_LINE_BYTES),
                      .cells = calloc(FW_FILE_MAX_COLUMNS, sizeof *row->cells)};
    csv_init(&row->parser, OPTIONS);
    /* libcsv grows its buffer by this step; in small steps a long cell would take quadratic time. */
    csv_set_blk_size(&row->parser, FW_FILE_MAX_LINE_BYTES);
    return row->text && row->cells;
}

void fw_cells_free(fw_cells *row)
{
    csv_free(&row->parser);
    free(row->text);
    free(row->cells);
    *row = (fw_cells){0};
}

static void on_cell(void *text, size_t size, void *context)
{
    fw_cells *row = context;
    if (!text && row->separator == ' ') return;
    if (row->count++ >= FW_FILE_MAX_COLUMNS) return;
    if (size > FW_FILE_MAX_LINE_BYTES - row->text_size) {
        row->broken = true;
        size = 0;
    }
    char *copy = row->text + row->text_size;
    if (text) memcpy(copy, text, size);
    row->text_size += size;
    fw_span cell = fw_span_trim((fw_span){copy, size});
    row->cells[row->count - 1] = cell;
    row->filled += cell.size > 0;
}

static void on_row(int terminator, void *context)
{
    (void)terminator;
    ((fw_cells *)context)->open = false;
}

static bool feed(fw_cells *row, fw_span text)
{
    if (row->broken || csv_parse(&row->parser, text.at, text.size, on_cell, on_row, row) == text.size)
        return true;
    row->broken = true;
    return csv_error(&row->parser) == CSV_EPARSE;
}

static bool feed_line(fw_cells *row, fw_span line, size_t end_size)
{
    fw_span end = end_size ? (fw_span){line.at + line.size, end_size} : fw_span_of("\n"), piece;
    if (row->separator != ' ') return feed(row, line) && feed(row, end);
    while (fw_span_split(&line, '\t', &piece))
        if (!feed(row, piece) || !feed(row, line.at ? fw_span_of(" ") : end)) return false;
    return true;
}

bool fw_cells_split(fw_cells *row, char separator, fw_span line, size_t end_size)
{
    csv_set_opts(&row->parser, OPTIONS);
    if (row->open || row->broken) csv_fini(&row->parser, NULL, NULL, NULL);
    csv_set_delim(&row->parser, (unsigned char)separator);
    row->separator = separator;
    row->text_size = row->count = row->filled = 0;
    row->open = true;
    row->broken = false;
    return feed_line(row, line, end_size);
}

bool fw_cells_continue(fw_cells *row, fw_span line, size_t end_size)
{
    /* Leniency here would let one stray quote swallow the rows up to the next. */
    csv_set_opts(&row->parser, OPTIONS | CSV_STRICT);
    return feed_line(row, line, end_size);
}

fw_span fw_cells_at(const fw_cells *row, size_t column)
{
    return column < row->count && column < FW_FILE_MAX_COLUMNS ? row->cells[column] : (fw_span){"", 0};
}
