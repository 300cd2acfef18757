#include "transport/table_frame.h"

/* Counts from the newest key that is `sure` to come, and makes a new one whenever none is in doubt. */
static inline unsigned choose_base(const fw_object *object, int64_t sure, bool trusting)
{
    unsigned newer = object->keys[1] > object->keys[0], keeps = object->keys[newer] <= sure;
    unsigned slot = keeps ? newer : !newer;
    return (object->keys[slot] && object->keys[slot] <= sure ? INCREMENTAL : 0U) | (slot ? SLOT : 0U) |
           (keeps ? KEEP : 0U) | (trusting && object->keys[!newer] ? SLOPED : 0U);
}

/* A frame being written. */
typedef struct {
    int64_t serial, sure;
    bool trusting;
    uint32_t next, rows; /* the id that follows the last row's */
    int64_t time_us;
} frame_state;

static void put_stretch_head(fw_bits_out *bits, unsigned head, size_t rows, uint32_t skipped,
                             uint32_t later_us)
{
    fw_put_bits(bits, head | (rows > 1 ? SEVERAL : 0U) | (skipped ? SKIPS : 0U) | (later_us ? NEW_TIME : 0U),
                HEAD_BITS);
    if (rows > 1) fw_put_bits(bits, rows - 1, ROWS_BITS);
    if (skipped) fw_put_run(bits, &skipped, 1);
    if (later_us) fw_put_run(bits, &later_us, 1);
}

/* Takes as many of these rows as are alike and fit. False if the frame must end before them. */
static bool put_stretch(fw_table *table, uint32_t id, size_t rows, frame_state *frame, fw_bits_out *bits)
{
    uint32_t values[FW_STRETCH_VALUES];
    int64_t times_us[FW_BOARD_STRETCH];
    fw_object *objects = &table->objects[id];
    unsigned head = choose_base(objects, frame->sure, frame->trusting);
    size_t alike = 1, width = table->board.width, used = bits->out->size + STRETCH_HEAD_BYTES;
    rows = fw_board_same_time(&table->board, id, rows);
    while (alike < rows && (memcmp(objects[alike].keys, objects[alike - 1].keys, sizeof objects->keys) == 0 ||
                            choose_base(&objects[alike], frame->sure, frame->trusting) == head))
        alike++;
    if (id < frame->next || used >= bits->out->capacity) return false;
    size_t whole = fw_board_get(&table->board, id, alike, times_us, values);
    if (whole == 0) {
        fw_board_done(&table->board, id, 1);
        return true;
    }
    for (rows = 1; rows < whole && times_us[rows] == times_us[0];) rows++;
    int64_t later_us = times_us[0] - frame->time_us;
    fw_coded_rows coded;
    rows = fw_rows_code(&coded, values, rows * width, basis_for(table, id, head),
                        8 * (bits->out->capacity - used)) /
           width;
    if (rows == 0 || later_us != fw_wrap32(later_us)) return false;

    put_stretch_head(bits, head, rows, id - frame->next, (uint32_t)later_us);
    fw_rows_put(&coded, rows * width, bits);
    if (head & KEEP) keep_rows(table, id, rows, head, values);
    int64_t serial = frame->serial;
    for (size_t row = 0; row < rows; row++) {
        objects[row].newest = serial;
        if (head & KEEP) objects[row].keys[!(head & SLOT)] = serial;
    }
    fw_board_done(&table->board, id, rows);
    frame->next = id + (uint32_t)rows, frame->time_us = times_us[0], frame->rows += (uint32_t)rows;
    return true;
}

static void put_header(const fw_table *table, const frame_state *frame, int64_t settled, fw_out *body)
{
    fw_put_varint(body, table->board.rows);
    fw_put_uint(body, table->board.width, 1);
    fw_put_uint(body, table->decimals, 1);
    fw_put_varint(body, (uint64_t)(frame->serial - table->last));
    fw_put_varint(body, frame->trusting && table->last > settled ? (uint64_t)(frame->serial - settled) : 0);
    fw_put_varint(body, frame->next);
    fw_put_varint(body, (uint64_t)frame->time_us);
    fw_put_uint(body, 0, COUNT_BYTES);
}

bool fw_table_write(fw_table *table, int64_t settled, bool trusting, size_t enough, fw_parcel_note *note,
                    fw_out *body)
{
    fw_board *board = &table->board;
    frame_state frame = {
        .serial = note->serial, .sure = trusting ? note->serial : settled, .trusting = trusting};
    uint32_t id, first_values[FW_MAX_OBJECT_VALUES];
    fw_board_collect(board);
    for (; fw_board_next(board, 1, &frame.next); fw_board_done(board, frame.next, 1))
        if (fw_board_get(board, frame.next, 1, &frame.time_us, first_values)) break;
    note->first = frame.next;
    put_header(table, &frame, settled, body);

    fw_out out = *body;
    fw_bits_out bits = {.out = &out};
    size_t most = FW_STRETCH_VALUES / board->width;
    while (!out.failed && (out.size < enough || frame.rows == 0)) {
        double wanted = 1 + ((double)enough - (double)out.size) / table->row_bytes;
        size_t rows = fw_board_next(board, (size_t)fw_clamp(wanted, 1, (double)most), &id);
        if (rows == 0 || !put_stretch(table, id, rows, &frame, &bits)) break;
    }
    if (frame.rows == 0) return false;
    fw_end_bits(&bits);
    fw_put_uint(&(fw_out){body->bytes + body->size - COUNT_BYTES, COUNT_BYTES, 0, false}, frame.rows,
                COUNT_BYTES);
    body->size = out.size;
    note->count = (uint32_t)(frame.next - note->first);
    table->last = note->serial;
    table->row_bytes += ((double)out.size / frame.rows - table->row_bytes) / 8;
    return true;
}

void fw_table_on_loss(fw_table *table, const fw_parcel_note *note)
{
    for (uint32_t id = (uint32_t)note->first; id < note->first + note->count; id++) {
        fw_object *object = &table->objects[id];
        if (object->newest == note->serial) fw_board_make_due(&table->board, id);
        for (size_t slot = 0; slot < 2; slot++)
            if (object->keys[slot] == note->serial) object->keys[slot] = 0;
    }
}

double fw_table_demand(fw_table *table, double seconds)
{
    uint64_t writes = atomic_load_explicit(&table->board.writes, memory_order_relaxed);
    table->writes.counted = (double)(writes - table->writes_counted);
    table->writes_counted = writes;
    return fw_gauge_turn(&table->writes, seconds) * table->row_bytes;
}
