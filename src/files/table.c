#include "files/table.h"

#include "files/bounds.h"

#include <math.h>
#include <string.h>

static fw_status check_columns(const fw_table *table, const fw_cells *row)
{
    if (row->count <= FW_FILE_MAX_COLUMNS) return FW_OK;
    return FW_BAD_LINE(table->lines, table->lines->number, "more than the limit of %d columns",
                       FW_FILE_MAX_COLUMNS);
}

/* Between spaces, "x (mm)" arrives as two cells. They lie side by side in the row's text. */
static void rejoin_units(fw_cells *names)
{
    size_t kept = 0;
    for (size_t i = 0; i < names->count; i++) {
        fw_span cell = names->cells[i];
        if (kept && cell.size && strchr("([", cell.at[0]))
            names->cells[kept - 1].size = (size_t)(cell.at + cell.size - names->cells[kept - 1].at);
        else names->cells[kept++] = cell;
    }
    names->count = kept;
}

fw_status fw_table_open(fw_table *table, fw_lines *lines)
{
    *table = (fw_table){.lines = lines};
    if (!fw_cells_init(&table->names) || !fw_cells_init(&table->units) || !fw_cells_init(&table->row))
        return FW_OUT_OF_MEMORY(lines);
    const fw_layout *layout = &table->layout;
    fw_status status = fw_layout_find(lines, &table->row, &table->layout);
    while (status == FW_OK && lines->number + 1 < layout->data_line) {
        status = fw_lines_next(lines);
        if (lines->number != layout->header_line && lines->number != layout->units_line) continue;
        fw_cells *row = lines->number == layout->header_line ? &table->names : &table->units;
        fw_span line = lines->line;
        fw_skip_comment_mark(&line);
        if (!fw_cells_split(row, layout->separator, line, 0)) return FW_OUT_OF_MEMORY(lines);
        if (status == FW_OK) status = check_columns(table, row);
    }
    if (status == FW_OK && layout->separator == ' ') rejoin_units(&table->names);
    return status;
}

void fw_table_close(fw_table *table)
{
    fw_cells_free(&table->names);
    fw_cells_free(&table->units);
    fw_cells_free(&table->row);
}

/* Whether the line has the separators and digits of a whole row before any quote. */
static bool resembles_row(const fw_table *table, fw_span line)
{
    size_t cells = 1, digits = 0;
    for (size_t i = 0; i < line.size && line.at[i] != '"'; i++) {
        cells += line.at[i] == table->layout.separator;
        digits += fw_is_digit(line.at[i]);
    }
    return cells >= table->layout.row_width && 2 * digits >= table->layout.row_width;
}

/* Where the first column holds text, "#3" may be a label. */
static bool is_comment(const fw_table *table, fw_span line)
{
    return fw_skip_comment_mark(&line) && (table->layout.starts_with_number || !resembles_row(table, line));
}

static fw_status read_row(fw_table *table)
{
    fw_lines *lines = table->lines;
    fw_cells *row = &table->row;
    table->line = lines->number;
    if (!fw_cells_split(row, table->layout.separator, lines->line, lines->end_size))
        return FW_OUT_OF_MEMORY(lines);
    for (size_t size = lines->line.size; row->open || row->broken;) {
        size += lines->end_size;
        fw_status status = row->broken ? FW_ERR_EMPTY : fw_lines_next(lines);
        if (status != FW_OK && status != FW_ERR_EMPTY) return status;
        size += lines->line.size;
        if (status == FW_ERR_EMPTY || size > FW_FILE_MAX_LINE_BYTES || resembles_row(table, lines->line))
            return FW_BAD_LINE(lines, table->line,
                               "a quote is not closed; inside a quoted cell, write a quote twice");
        if (!fw_cells_continue(row, lines->line, lines->end_size)) return FW_OUT_OF_MEMORY(lines);
    }
    return check_columns(table, row);
}

/* A cell too many or too few moves the numbers after it into the wrong columns. */
static bool is_shifted(const fw_table *table)
{
    const fw_cells *row = &table->row;
    const fw_layout *layout = &table->layout;
    bool named = table->names.count > 0;
    size_t width = named ? table->names.count : layout->row_width;
    if (row->count == width) return false;
    if (row->count < width) {
        if (layout->separator == ' ' && named) return row->count + table->last_cell_is_optional < width;
        /* Text at the end of a row may be left out; a number may not. */
        return layout->ends_with_number && row->count < layout->row_width && !table->last_cell_is_optional;
    }
    for (size_t i = width; i < row->count; i++)
        if (named ? row->cells[i].size > 0 : !table->last_cell_is_optional && fw_looks_numeric(row->cells[i]))
            return true;
    return row->count > layout->row_width && !layout->ends_with_number && named &&
           fw_looks_numeric(row->cells[width - 1]);
}

static fw_status check_width(const fw_table *table)
{
    if (!is_shifted(table)) return FW_OK;
    size_t width = table->names.count ? table->names.count : table->layout.row_width;
    char separator = table->layout.separator;
    const char *cause = table->row.count < width ? "a cell is missing"
                        : separator == ',' ? "a decimal comma, or text with a comma, needs quotes around it"
                                           : "text that holds the separator needs quotes around it";
    return FW_BAD_LINE(table->lines, table->line, "%zu cells, but the %s has %zu; %s", table->row.count,
                       table->names.count ? "header" : "first row", width, cause);
}

/* 1,234 is a little over one or a little over a thousand, unless another number in the file tells which. */
static fw_status check_mark(const fw_table *table)
{
    bool comma = table->seen_mark == ',';
    bool foreign_point =
        table->seen_mark == '.' && table->layout.separator == ';' && table->has_decimal_option;
    if (table->mark_is_certain || !(comma || foreign_point)) return FW_OK;
    return FW_BAD_LINE(table->lines, table->mark_line, "the %s in \"%s\" may mark decimals or thousands; %s",
                       comma ? "comma" : "point", table->mark_example.text,
                       table->has_decimal_option
                           ? "name the decimal mark with --decimal comma or --decimal point"
                           : "write decimal points and no thousands marks");
}

fw_status fw_table_next(fw_table *table)
{
    fw_status status;
    while ((status = fw_lines_next(table->lines)) == FW_OK) {
        if (is_comment(table, table->lines->line)) continue;
        status = read_row(table);
        if (status != FW_OK) return status;
        if (table->row.filled) return check_width(table);
    }
    return status == FW_ERR_EMPTY && check_mark(table) != FW_OK ? FW_ERR_FILE : status;
}

static fw_status not_a_number(const fw_table *table, size_t column)
{
    fw_span cell = fw_cells_at(&table->row, column), name = fw_cells_at(&table->names, column);
    fw_phrase where = fw_table_describe(table, column);
    if (!cell.size)
        return FW_BAD_LINE(table->lines, table->line, "%s is %s; it needs a number", where.text,
                           column < table->row.count ? "empty" : "missing");
    if (cell.size == name.size && memcmp(cell.at, name.at, cell.size) == 0)
        return FW_BAD_LINE(table->lines, table->line, "the header comes again; keep one recording in a file");

    fw_decimal number;
    const char *hint = "";
    bool point = fw_decimal_parse(cell, '.', &number), comma = fw_decimal_parse(cell, ',', &number);
    if (table->has_decimal_option && point != comma)
        hint = point ? "; it would be with --decimal point" : "; it would be with --decimal comma";
    return FW_BAD_LINE(table->lines, table->line, "%s holds \"%s\", which is not a finite number%s",
                       where.text, fw_show_text(cell).text, hint);
}

static fw_status learn_mark(fw_table *table, fw_span cell, fw_decimal number)
{
    if (!table->seen_mark) {
        table->seen_mark = number.mark;
        table->mark_line = table->line;
        table->mark_example = fw_show_text(cell);
    }
    table->mark_is_certain |= !number.ambiguous;
    if (number.mark == table->seen_mark) return FW_OK;
    return FW_BAD_LINE(
        table->lines, table->line, "\"%s\" and \"%s\" on line %zu have different decimal marks%s",
        fw_show_text(cell).text, table->mark_example.text, table->mark_line,
        table->has_decimal_option
            ? "; if one marks thousands, name the other with --decimal point or --decimal comma"
            : "");
}

fw_status fw_table_number(fw_table *table, size_t column, fw_decimal *number, double *value)
{
    fw_span cell = fw_cells_at(&table->row, column);
    *value = fw_decimal_parse(cell, table->stated_mark, number) ? fw_decimal_value(*number) : (double)NAN;
    if (!isfinite(*value)) return not_a_number(table, column);
    return number->mark && !table->stated_mark ? learn_mark(table, cell, *number) : FW_OK;
}

fw_span fw_table_unit(const fw_table *table, size_t column, fw_quantity quantity)
{
    fw_span unit = fw_unit_bare(fw_cells_at(&table->units, column));
    return unit.size ? unit : fw_label_read(fw_cells_at(&table->names, column), quantity).unit;
}

fw_phrase fw_table_describe(const fw_table *table, size_t column)
{
    fw_phrase phrase = {{0}};
    fw_span name = fw_cells_at(&table->names, column);
    fw_text_append(phrase.text, sizeof phrase.text, "column %zu", column + 1);
    if (name.size) fw_text_append(phrase.text, sizeof phrase.text, " (%s)", fw_show_text(name).text);
    return phrase;
}

size_t fw_table_top_line(const fw_table *table)
{
    return table->layout.header_line ? table->layout.header_line : table->layout.data_line;
}
