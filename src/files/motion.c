#include "files/motion.h"

#include "base/numbers.h"
#include "base/vec.h"
#include "feelwire/stream.h"
#include "files/motion_check.h"

#include <string.h>

typedef struct {
    fw_lines lines;
    fw_table table;
    fw_motion_plan plan;
    fw_motion_notes notes;
    fw_needs needs;
    fw_decimal first_time;
    fw_motion *motion;
} loader;

static fw_status read_time(loader *load)
{
    fw_table *table = &load->table;
    size_t column = load->plan.column[FW_ROLE_TIME], index = load->motion->row_count;
    if (column == FW_NO_COLUMN) return FW_OK;
    fw_decimal number;
    double value;
    fw_status status = fw_table_number(table, column, &number, &value);
    if (status != FW_OK) {
        fw_span clock = fw_cells_at(&table->row, column);
        if (!fw_span_skip_past(&clock, ":")) return status;
        return FW_BAD_LINE(table->lines, table->line,
                           "the time \"%s\" is not a number: if rows are evenly spaced, give --input-hz",
                           fw_show_text(fw_cells_at(&table->row, column)).text);
    }
    double *times = fw_lines_grow(table->lines, load->notes.times, index, sizeof *times, &status);
    if (!times) return status;
    load->notes.times = times;
    if (!index) load->first_time = number;
    times[index] = fw_decimal_minus(number, load->first_time);
    if (!index || times[index] > times[index - 1]) return FW_OK;
    if (times[index] < times[index - 1])
        return FW_BAD_LINE(
            table->lines, table->line,
            "time goes backwards, to %s: keep one trial in a file, or give --input-hz to play all "
            "rows evenly spaced",
            fw_show_text(fw_cells_at(&table->row, column)).text);
    if (!load->notes.repeat_line) load->notes.repeat_line = table->line;
    return FW_OK;
}

static fw_status read_vector(loader *load, fw_role first, fw_vec3 *vector, fw_peak *peak)
{
    if (load->plan.column[first] == FW_NO_COLUMN) return FW_OK;
    double values[3];
    for (unsigned axis = 0; axis < 3; axis++) {
        fw_decimal number;
        fw_status status =
            fw_table_number(&load->table, load->plan.column[first + axis], &number, &values[axis]);
        if (status != FW_OK) return status;
        values[axis] *= load->plan.scale[first + axis];
        if (fabs(values[axis]) > peak->size) *peak = (fw_peak){fabs(values[axis]), load->table.line};
    }
    *vector = (fw_vec3){values[0], values[1], values[2]};
    return FW_OK;
}

/* Until the rows have their times, an event's time_ns is the index of its row. */
static fw_status add_event(loader *load, fw_span text)
{
    fw_motion *motion = load->motion;
    if (text.size > FW_MAX_EVENT_BYTES)
        return FW_BAD_LINE(&load->lines, load->table.line, "an event of %zu bytes is over the limit of %d",
                           text.size, FW_MAX_EVENT_BYTES);
    fw_status status = FW_OK;
    fw_motion_event *events =
        fw_lines_grow(&load->lines, motion->events, motion->event_count, sizeof *events, &status);
    if (!events) return status;
    motion->events = events;
    char *copy = calloc(text.size + 1, 1);
    if (!copy) return FW_OUT_OF_MEMORY(&load->lines);
    memcpy(copy, text.at, text.size);
    events[motion->event_count++] = (fw_motion_event){(int64_t)motion->row_count, copy};
    return FW_OK;
}

static fw_status read_events(loader *load)
{
    fw_span cell = fw_cells_at(&load->table.row, load->plan.column[FW_ROLE_EVENT]), text;
    if (cell.size > 1 && cell.at[0] == '\'' && strchr(FW_FORMULA_STARTS, cell.at[1]))
        cell = fw_span_from(cell, 1);
    fw_status status = FW_OK;
    while (status == FW_OK && cell.size && fw_span_split(&cell, '|', &text)) {
        text = fw_span_trim(text);
        if (text.size) status = add_event(load, text);
    }
    return status;
}

static fw_status read_row(loader *load)
{
    fw_motion *motion = load->motion;
    fw_motion_row row = {0};
    fw_status status = read_time(load);
    if (status == FW_OK) status = read_vector(load, FW_ROLE_PX, &row.position_m, &load->notes.position_m);
    if (status == FW_OK) status = read_vector(load, FW_ROLE_FX, &row.force_n, &load->notes.force_n);
    if (status == FW_OK) status = read_events(load);
    if (status != FW_OK) return status;

    fw_motion_row *rows = fw_lines_grow(&load->lines, motion->rows, motion->row_count, sizeof *rows, &status);
    if (!rows) return status;
    motion->rows = rows;
    if (!motion->row_count) load->notes.first_line = load->table.line;
    load->notes.last_line = load->table.line;
    rows[motion->row_count++] = row;
    return FW_OK;
}

static void summarise_columns(const loader *load, const char *what, fw_role first, fw_role last)
{
    char *text = load->motion->summary;
    size_t size = sizeof load->motion->summary;
    if (load->plan.column[first] == FW_NO_COLUMN) {
        fw_text_append(text, size, first == FW_ROLE_TIME ? "; %s from --input-hz" : "; no %s", what);
        return;
    }
    fw_text_append(text, size, "; %s from", what);
    for (fw_role role = first; role <= last; role++) {
        size_t column = load->plan.column[role];
        fw_span name = fw_cells_at(&load->table.names, column);
        const char *lead = role == first ? " " : ", ";
        if (name.size && name.size <= 32) fw_text_append(text, size, "%s%s", lead, fw_show_text(name).text);
        else fw_text_append(text, size, "%scolumn %zu", lead, column + 1);
    }
    if (first != FW_ROLE_EVENT)
        fw_text_append(text, size, " in %s", load->plan.units[fw_role_quantity(first)].text);
}

static void summarise(const loader *load)
{
    fw_motion *motion = load->motion;
    size_t count = motion->row_count;
    double seconds = fw_seconds(motion->rows[count - 1].time_ns);
    if (count == 1) fw_text_append(motion->summary, sizeof motion->summary, "1 row");
    else
        fw_text_append(motion->summary, sizeof motion->summary, "%zu rows over %s s (%s Hz)", count,
                       fw_show_number(seconds).text, fw_show_number((double)(count - 1) / seconds).text);
    summarise_columns(load, "time", FW_ROLE_TIME, FW_ROLE_TIME);
    summarise_columns(load, "position", FW_ROLE_PX, FW_ROLE_PZ);
    summarise_columns(load, "force", FW_ROLE_FX, FW_ROLE_FZ);
    summarise_columns(load, "events", FW_ROLE_EVENT, FW_ROLE_EVENT);
}

static fw_status read_motion(loader *load, const char *columns)
{
    fw_table *table = &load->table;
    fw_motion *motion = load->motion;
    fw_status status = fw_plan_columns(&load->plan, columns, table, &load->needs);
    if (status != FW_OK) return status;
    size_t events = load->plan.column[FW_ROLE_EVENT];
    size_t width = table->names.count ? table->names.count : table->layout.row_width;
    table->stated_mark = load->plan.decimal_mark;
    table->has_decimal_option = true;
    table->last_cell_is_optional = events != FW_NO_COLUMN && events + 1 >= width;

    /* Even with columns missing, the rest is read to learn what else is needed. */
    while (status == FW_OK && (status = fw_table_next(table)) == FW_OK) status = read_row(load);
    if (status != FW_ERR_EMPTY)
        return load->needs.count ? fw_needs_report(&load->needs, &load->lines) : status;
    if (!motion->row_count) return FW_BAD_LINE(&load->lines, load->lines.number, "no data rows");
    fw_motion_settle(motion, &load->plan, &load->notes, &load->needs);
    if (load->needs.count) return fw_needs_report(&load->needs, &load->lines);

    for (size_t i = 0; i < motion->event_count; i++)
        motion->events[i].time_ns = motion->rows[motion->events[i].time_ns].time_ns;
    summarise(load);
    return FW_OK;
}

fw_status fw_motion_load(const char *path, const fw_motion_options *options, fw_motion *motion,
                         fw_error *error)
{
    static const fw_motion_options no_options = {0};
    if (!options) options = &no_options;
    *motion = (fw_motion){0};
    loader load = {.motion = motion};
    fw_status status = fw_plan_options(&load.plan, options, error);
    if (status == FW_OK) status = fw_lines_open(&load.lines, path, error);
    if (status == FW_OK) status = fw_table_open(&load.table, &load.lines);
    if (status == FW_OK) status = read_motion(&load, options->columns);
    free(load.notes.times);
    fw_table_close(&load.table);
    fw_lines_close(&load.lines);
    if (status != FW_OK) fw_motion_free(motion);
    return status;
}

void fw_motion_free(fw_motion *motion)
{
    for (size_t i = 0; i < motion->event_count; i++) free(motion->events[i].text);
    free(motion->events);
    free(motion->rows);
    *motion = (fw_motion){0};
}

fw_motion_row fw_motion_at(const fw_motion *motion, int64_t time_ns, size_t *cursor)
{
    const fw_motion_row *rows = motion->rows;
    size_t last = motion->row_count - 1, at = *cursor < last ? *cursor : last;
    while (at > 0 && rows[at].time_ns > time_ns) at--;
    while (at < last && rows[at + 1].time_ns <= time_ns) at++;
    *cursor = at;

    fw_motion_row row = rows[at];
    if (at < last && time_ns > row.time_ns) {
        const fw_motion_row *next = &rows[at + 1];
        double share = (double)(time_ns - row.time_ns) / (double)(next->time_ns - row.time_ns);
        row.position_m = fw_add_scaled(row.position_m, fw_sub(next->position_m, row.position_m), share);
        row.force_n = fw_add_scaled(row.force_n, fw_sub(next->force_n, row.force_n), share);
    }
    row.time_ns = time_ns;
    return row;
}
