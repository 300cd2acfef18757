#include "files/net_trace.h"

#include "files/ping.h"
#include "files/table.h"
#include "files/trace_rows.h"

enum { TIME, DELAY, FIELDS };

typedef struct {
    size_t column;
    double ns_per_unit;
} field;

static bool names_delay(fw_span name)
{
    return fw_span_among(fw_span_of(fw_label_read(name, FW_OF_TIME).key),
                         "delay latency owd oneway onewaydelay onewaylatency");
}

static fw_status find_field(const fw_table *table, bool (*names)(fw_span), field *found)
{
    size_t line = fw_table_top_line(table);
    for (size_t column = 0; column < table->names.count; column++) {
        if (!names(table->names.cells[column])) continue;
        if (found->column != FW_NO_COLUMN)
            return FW_BAD_LINE(table->lines, line, "%s and %s claim the same role; rename one",
                               fw_table_describe(table, found->column).text,
                               fw_table_describe(table, column).text);
        found->column = column;
        fw_span unit = fw_table_unit(table, column, FW_OF_TIME);
        if (unit.size) found->ns_per_unit = fw_unit_scale(unit, FW_OF_TIME);
        if (found->ns_per_unit == 0)
            return FW_BAD_LINE(table->lines, line, "%s is in \"%s\", not in s, ms, us or ns",
                               fw_table_describe(table, column).text, fw_show_text(unit).text);
    }
    return FW_OK;
}

static fw_status find_fields(const fw_table *table, field fields[FIELDS])
{
    fields[TIME] = (field){FW_NO_COLUMN, 1e9};
    fields[DELAY] = (field){FW_NO_COLUMN, 1e6};
    fw_status status = find_field(table, fw_names_time, &fields[TIME]);
    if (status == FW_OK) status = find_field(table, names_delay, &fields[DELAY]);
    int found = (fields[TIME].column != FW_NO_COLUMN) + (fields[DELAY].column != FW_NO_COLUMN);
    if (status != FW_OK || found == FIELDS) return status;

    bool headerless = !table->names.count || (table->layout.header_is_comment && !found);
    if (headerless && table->layout.row_numbers <= FIELDS) {
        fields[TIME].column = 0;
        fields[DELAY].column = 1;
        return FW_OK;
    }
    return FW_BAD_LINE(table->lines, fw_table_top_line(table),
                       "cannot tell which columns hold the time and the one-way delay; name them seconds and "
                       "delay_ms in a header (halve round trips first)");
}

static fw_status read_rows(fw_table *table, fw_net_trace *trace)
{
    field fields[FIELDS];
    fw_decimal first = {0};
    fw_status status = find_fields(table, fields);
    while (status == FW_OK && (status = fw_table_next(table)) == FW_OK) {
        fw_decimal numbers[FIELDS];
        double values[FIELDS];
        for (int i = 0; i < FIELDS; i++) {
            status = fw_table_number(table, fields[i].column, &numbers[i], &values[i]);
            if (status != FW_OK) return status;
        }
        if (!trace->row_count) first = numbers[TIME];
        status = fw_trace_add(trace, table->lines, table->line,
                              fw_decimal_minus(numbers[TIME], first) * fields[TIME].ns_per_unit,
                              values[DELAY] * fields[DELAY].ns_per_unit);
    }
    return status == FW_ERR_EMPTY ? FW_OK : status;
}

static fw_status read_table(fw_lines *lines, fw_net_trace *trace)
{
    fw_table table;
    fw_status status = fw_table_open(&table, lines);
    if (status == FW_OK) status = read_rows(&table, trace);
    fw_table_close(&table);
    return status;
}

fw_status fw_net_trace_load(const char *path, fw_net_trace *trace, fw_error *error)
{
    *trace = (fw_net_trace){0};
    fw_lines lines;
    fw_status status = fw_lines_open(&lines, path, error);
    if (status == FW_OK)
        status = fw_ping_detect(&lines) ? fw_ping_read(&lines, trace) : read_table(&lines, trace);
    if (status == FW_OK && (!trace->row_count || trace->rows[trace->row_count - 1].time_ns == 0))
        status = FW_BAD_LINE(&lines, lines.number, "a trace needs at least two rows at different times");
    fw_lines_close(&lines);
    if (status != FW_OK) fw_net_trace_free(trace);
    return status;
}

void fw_net_trace_free(fw_net_trace *trace)
{
    free(trace->rows);
    *trace = (fw_net_trace){0};
}
