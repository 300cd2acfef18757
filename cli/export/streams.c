#include "export/streams.h"

#include "base/numbers.h"
#include "export/list.h"

static const char *const FIRST_COLUMNS[] = {"time_s",      "site",         "site_member",
                                            "room_time_s", "local_time_s", "unix_time_s"};
static const char AFTER_GAP[] = "after_gap";

static const fw_field *numbers_of(unsigned kind)
{
    const fw_schema *schema = &FW_SCHEMAS[kind];
    const fw_field *last = schema->field_count ? &schema->fields[schema->field_count - 1] : NULL;
    return last && last->type == FW_FIELD_NUMBERS ? last : NULL;
}

/* "channels" gives channel1, channel2 and so on. */
static fw_phrase numbered_column(const fw_field *field, size_t number)
{
    fw_phrase name;
    size_t size = strlen(field->name);
    snprintf(name.text, sizeof name.text, "%.*s%zu", (int)size - (field->name[size - 1] == 's'), field->name,
             number);
    return name;
}

static bool is_column(const char *name)
{
    bool found = strcmp(AFTER_GAP, name) == 0;
    for (size_t i = 0; i < FW_COUNT(FIRST_COLUMNS); i++) found |= strcmp(FIRST_COLUMNS[i], name) == 0;
    const char *ending = strpbrk(name, "123456789");
    for (unsigned kind = 0; kind < FW_NOTE_KINDS; kind++) {
        for (size_t i = 0; i < FW_SCHEMAS[kind].field_count; i++)
            found |= strcmp(FW_SCHEMAS[kind].fields[i].name, name) == 0;
        if (ending && numbers_of(kind))
            found |= strcmp(numbered_column(numbers_of(kind), strtoul(ending, NULL, 10)).text, name) == 0;
    }
    return found;
}

static fw_phrase marker_column(const char *own)
{
    fw_phrase heading;
    /* Names that start with the prefix get it too, so that no two can meet. */
    bool clashes = !*own || is_column(own) || strncmp(own, "marker_", strlen("marker_")) == 0;
    snprintf(heading.text, sizeof heading.text, "%s%s", clashes ? "marker_" : "", own);
    return heading;
}

static void add_heading(const cli_streams *streams, unsigned kind, cli_sheet *sheet)
{
    const fw_schema *schema = &FW_SCHEMAS[kind];
    for (size_t i = 0; i < FW_COUNT(FIRST_COLUMNS); i++) cli_sheet_add_cell(sheet, FIRST_COLUMNS[i], ',');
    for (const fw_field *field = schema->fields; field < schema->fields + schema->field_count; field++) {
        if (field->type != FW_FIELD_NUMBERS) cli_sheet_add_cell(sheet, field->name, ',');
        for (size_t i = 0; field->type == FW_FIELD_NUMBERS && i < streams->widths[kind]; i++)
            cli_sheet_add_cell(sheet, numbered_column(field, i + 1).text, ',');
    }
    cli_sheet_add_cell(sheet, AFTER_GAP, ',');
    for (size_t i = 0; i < streams->markers->name_count; i++)
        cli_sheet_add_cell(sheet, marker_column(streams->markers->names[i]).text, ',');
    sheet->end[-1] = '\n';
}

static cli_sheet *sheet_of(cli_streams *streams, unsigned kind)
{
    if (!streams->sheets[kind] &&
        (streams->sheets[kind] = cli_sheet_open(streams->out, cli_stream_file(kind).text)))
        add_heading(streams, kind, streams->sheets[kind]);
    return streams->sheets[kind];
}

static fw_status measure_tail(void *user, size_t input, const fw_note *note, fw_error *error)
{
    (void)input, (void)error;
    size_t *width = &((cli_streams *)user)->widths[note->kind];
    if (note->tail_size / sizeof(double) > *width) *width = note->tail_size / sizeof(double);
    return FW_OK;
}

/* The heading comes first, and must have a column for the most channels that any row has. */
static fw_status measure_tails(cli_streams *streams, fw_error *error)
{
    uint32_t kinds = 0;
    for (unsigned kind = 0; kind < FW_NOTE_KINDS; kind++)
        if (numbers_of(kind) && streams->inputs->counts[kind]) kinds |= streams->kinds & 1u << kind;
    fw_status status = FW_OK;
    for (size_t i = 0; kinds && i < streams->inputs->count && status == FW_OK; i++)
        status = cli_inputs_scan(streams->inputs, i, kinds, measure_tail, streams, error);
    return status;
}

static bool make_site_cells(cli_cells *cells, const cli_site *site)
{
    char *to = cells->bytes = malloc(CLI_CELL_BYTES(sizeof site->name) + CLI_NUMBER_BYTES);
    if (!to) return false;
    *to++ = ',';
    to = cli_put_cell(to, fw_span_of(site->name));
    *to++ = ',';
    if (site->member) to = cli_put_count(to, site->member);
    *to++ = ',';
    cells->size = (size_t)(to - cells->bytes);
    return true;
}

static bool make_mark_cells(cli_cells *cells, const cli_marks *marks, size_t count)
{
    size_t room = 1;
    for (size_t i = 0; i < count; i++)
        room += 1 + CLI_CELL_BYTES(marks->values[i] ? strlen(marks->values[i]) : 0);
    char *to = realloc(cells->bytes, room);
    if (!to) return false;
    cells->bytes = to;
    for (size_t i = 0; i < count; i++) {
        *to++ = ',';
        if (marks->values[i]) to = cli_put_cell(to, fw_span_of(marks->values[i]));
    }
    *to++ = '\n';
    cells->size = (size_t)(to - cells->bytes), cells->changes = marks->changes;
    return true;
}

fw_status cli_streams_open(cli_streams *streams, fw_error *error)
{
    const cli_inputs *inputs = streams->inputs;
    if (!(streams->sites = calloc(inputs->site_count, sizeof *streams->sites))) return CLI_NO_MEMORY(error);
    for (size_t i = 0; i < inputs->site_count; i++)
        if (!make_site_cells(&streams->sites[i], &inputs->sites[i])) return CLI_NO_MEMORY(error);
    fw_status status = measure_tails(streams, error);
    /* Even if they get no row, so that every range of one recording gives the same files. */
    for (unsigned kind = 0; kind < FW_NOTE_RECAP && status == FW_OK; kind++)
        if (streams->kinds >> kind & 1 && (inputs->counts[kind] || kind == FW_NOTE_GAP))
            sheet_of(streams, kind);
    return status == FW_OK ? cli_destination_status(streams->out, error) : status;
}

/* Each after a comma. */
static char *put_numbers(char *to, const fw_note *note, size_t width, int decimals)
{
    const double *numbers = note->tail;
    for (size_t i = 0; i < width; i++) {
        *to++ = ',';
        if (i < note->tail_size / sizeof *numbers) to = cli_put_number(to, numbers[i], decimals);
    }
    return to;
}

static char *put_fields(char *to, const fw_note *note, size_t width)
{
    const fw_schema *schema = &FW_SCHEMAS[note->kind];
    for (const fw_field *field = schema->fields, *end = field + schema->field_count; field < end; field++) {
        const void *value = (const char *)note + field->offset;
        *to++ = ',';
        switch (field->type) {
        case FW_FIELD_DOUBLE:
        case FW_FIELD_FLOAT: to = cli_put_number(to, *(const double *)value, field->decimals); break;
        case FW_FIELD_U32: to = cli_put_count(to, *(const uint32_t *)value); break;
        case FW_FIELD_U64: to = cli_put_count(to, *(const uint64_t *)value); break;
        case FW_FIELD_BOOL: *to++ = *(const bool *)value ? '1' : '0'; break;
        case FW_FIELD_CHOICE: to = cli_put_choice(to, field->choices, *(const uint8_t *)value); break;
        case FW_FIELD_NAME: to = cli_put_cell(to, (fw_span){value, strnlen(value, FW_NAME_SIZE)}); break;
        case FW_FIELD_TEXT:
        case FW_FIELD_BYTES: to = cli_put_cell(to, (fw_span){note->tail, note->tail_size}); break;
        case FW_FIELD_NUMBERS: to = put_numbers(to - 1, note, width, field->decimals); break;
        }
    }
    return to;
}

_Static_assert(CLI_ROW_BYTES >= 2 * CLI_CELL_BYTES(FW_MOST_TAIL_BYTES) + 64 * CLI_NUMBER_BYTES, "a row fits");

void cli_streams_take(cli_streams *streams, const cli_row *row)
{
    const fw_note *note = row->note;
    cli_sheet *sheet = streams->kinds >> note->kind & 1 ? sheet_of(streams, note->kind) : NULL;
    if (!sheet) return;
    cli_cells *marks = &streams->marks[row->input];
    if ((!marks->bytes || marks->changes != row->marks->changes) &&
        !make_mark_cells(marks, row->marks, streams->markers->name_count)) {
        (void)CLI_NO_MEMORY(&streams->out->failure);
        return;
    }
    char *to = cli_put_time(cli_sheet_room(sheet), row->at_ns);
    to = cli_put_bytes(to, streams->sites[row->site].bytes, streams->sites[row->site].size);
    to = cli_put_number(to, note->room_time_s, 6);
    *to++ = ',';
    to = cli_put_number(to, note->local_time_s, 6);
    *to++ = ',';
    if (streams->inputs->items[row->input].unix_clock) to = cli_put_time(to, note->log_ns);
    to = put_fields(to, note, streams->widths[note->kind]);
    sheet->end = cli_put_bytes(to, row->after_gap ? ",1" : ",0", 2);
    cli_sheet_add(sheet, (fw_span){marks->bytes, marks->size});
    streams->rows++;
}

void cli_streams_close(cli_streams *streams)
{
    for (size_t kind = 0; kind < FW_NOTE_KINDS; kind++) cli_sheet_close(streams->sheets[kind]);
    for (size_t i = 0; streams->sites && i < streams->inputs->site_count; i++) free(streams->sites[i].bytes);
    for (size_t i = 0; i < CLI_MOST_INPUTS; i++) free(streams->marks[i].bytes);
    free(streams->sites);
}
