#include "export/toast.h"

#include "export/list.h"

#define UPDATE_HEADING "time_s,index,value1,value2,value3,value4,value5,value6,about,key,member\n"
#define TRAFFIC_HEADING "time_s,bytes,datagrams\n"

enum { SENT, RECEIVED, OUT, IN, EVENTS, LOGS };
static const struct {
    const char *name, *heading;
} FILES[LOGS] = {{"updates-sent", UPDATE_HEADING},
                 {"updates-received", UPDATE_HEADING},
                 {"traffic-out", TRAFFIC_HEADING},
                 {"traffic-in", TRAFFIC_HEADING},
                 {"events", "time_s,message\n"}};

static const fw_field *update_field_at(size_t offset)
{
    const fw_field *field = FW_SCHEMAS[FW_NOTE_UPDATE].fields;
    while (field->offset != offset) field++;
    return field;
}

fw_status cli_toast_open(cli_toast *toast, const cli_inputs *inputs, cli_destination *out, fw_error *error)
{
    toast->inputs = inputs;
    toast->values = update_field_at(offsetof(fw_note, update.values));
    toast->about = update_field_at(offsetof(fw_note, update.about));
    if (!(toast->sheets = calloc(inputs->site_count * LOGS, sizeof(cli_sheet *))))
        return CLI_NO_MEMORY(error);
    for (; toast->count < inputs->site_count * LOGS; toast->count++) {
        char name[64];
        snprintf(name, sizeof name, CLI_TOAST_PREFIX "%zu-%s.csv", toast->count / LOGS + 1,
                 FILES[toast->count % LOGS].name);
        if (!(toast->sheets[toast->count] = cli_sheet_open(out, name))) break;
        cli_sheet_add(toast->sheets[toast->count], fw_span_of(FILES[toast->count % LOGS].heading));
    }
    return cli_destination_status(out, error);
}

static char *start_line(cli_sheet *sheet, const cli_row *row)
{
    char *to = cli_put_time(cli_sheet_room(sheet), row->at_ns);
    *to = ',';
    return to + 1;
}

static void end_line(cli_sheet *sheet, char *to)
{
    *to = '\n';
    sheet->end = to + 1;
}

static void log_update(const cli_toast *toast, cli_sheet *sheet, const cli_row *row)
{
    const fw_update_note *update = &row->note->update;
    char *to = cli_put_count(start_line(sheet, row), update->index);
    for (size_t i = 0; i < FW_UPDATE_VALUES; i++) {
        *to++ = ',';
        to = cli_put_number(to, update->values[i], toast->values[i].decimals);
    }
    *to++ = ',';
    to = cli_put_choice(to, toast->about->choices, update->about);
    end_line(sheet, cli_put_count(cli_put_bytes(to, update->key ? ",1," : ",0,", 3), update->member));
}

static void log_traffic(cli_sheet *sheet, const cli_row *row, uint64_t bytes, uint64_t datagrams)
{
    char *to = cli_put_count(start_line(sheet, row), bytes);
    *to++ = ',';
    end_line(sheet, cli_put_count(to, datagrams));
}

static void log_marker(cli_sheet *sheet, const cli_row *row)
{
    char text[FW_NAME_SIZE + FW_MOST_TAIL_BYTES + 1];
    snprintf(text, sizeof text, "%s=%s", row->note->marker.name, (const char *)row->note->tail);
    end_line(sheet, cli_put_cell(start_line(sheet, row), fw_span_of(text)));
}

void cli_toast_take(cli_toast *toast, const cli_row *row)
{
    if (!toast->sheets) return;
    cli_sheet **own = toast->sheets + row->site * LOGS;
    const fw_note *note = row->note;
    if (note->kind == FW_NOTE_UPDATE) log_update(toast, own[note->update.outgoing ? SENT : RECEIVED], row);
    else if (note->kind == FW_NOTE_EVENT)
        end_line(own[EVENTS],
                 cli_put_cell(start_line(own[EVENTS], row), (fw_span){note->tail, note->tail_size}));
    else if (note->kind == FW_NOTE_MARKER) {
        for (size_t site = 0; site < toast->inputs->site_count; site++)
            if (note->marker.member || toast->inputs->sites[site].input == row->input)
                log_marker(toast->sheets[site * LOGS + EVENTS], row);
    } else if (row->added) {
        log_traffic(own[OUT], row, row->added->bytes_sent, row->added->datagrams_sent);
        log_traffic(own[IN], row, row->added->bytes_received, row->added->datagrams_received);
    }
}

void cli_toast_close(cli_toast *toast)
{
    for (size_t i = 0; i < toast->count; i++) cli_sheet_close(toast->sheets[i]);
    free(toast->sheets);
}
