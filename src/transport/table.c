#include "transport/table.h"

#include "base/memory.h"
#include "transport/rows.h"

enum { COUNT_BYTES = 2, STRETCH_HEAD_BYTES = 13, ROWS_BITS = 6 };

/* The first bits of a stretch: neighbouring rows that have these, and their time, in common. */
enum {
    SEVERAL = 64,
    SKIPS = 32,
    NEW_TIME = 16,
    SLOPED = 8,
    INCREMENTAL = 4,
    SLOT = 2,
    KEEP = 1,
    HEAD_BITS = 7
};

static const uint32_t ZEROS[FW_STRETCH_VALUES];

bool fw_table_init(fw_table *table, const fw_table_def *def)
{
    table->decimals = def->decimals;
    table->row_bytes = 3.0 * def->values;
    table->objects = fw_reserve(def->objects, sizeof *table->objects);
    table->keys = fw_reserve((size_t)def->objects * 2 * def->values, sizeof *table->keys);
    return fw_board_init(&table->board, def->objects, def->values) && table->objects && table->keys;
}

void fw_table_free(fw_table *table)
{
    fw_board_free(&table->board);
    free(table->objects);
    free(table->keys);
}

void fw_table_restart(fw_table *table, bool writer)
{
    for (uint32_t id = 0; id < table->board.rows; id++) {
        if (writer && table->objects[id].newest) fw_board_make_due(&table->board, id);
        table->objects[id] = (fw_object){0};
    }
    table->last = table->unbroken_after = 0;
    atomic_store(&table->mismatched, false);
}

static uint32_t *key_row(const fw_table *table, uint32_t id, bool slot)
{
    return &table->keys[((size_t)slot * table->board.rows + id) * table->board.width];
}

static fw_basis basis_for(const fw_table *table, uint32_t id, unsigned head)
{
    const uint32_t *base = head & INCREMENTAL ? key_row(table, id, head & SLOT) : ZEROS;
    return (fw_basis){base, head & SLOPED ? key_row(table, id, !(head & SLOT)) : base};
}

static void keep_rows(fw_table *table, uint32_t id, size_t rows, unsigned head, const uint32_t *values)
{
    memcpy(key_row(table, id, !(head & SLOT)), values, rows * table->board.width * sizeof *values);
}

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

/* What a row of this parcel is good for. One that was overtaken may count from a key that has since been
 * replaced. */
enum { IS_KEY = 1, IS_NEWEST = 2 };

static inline unsigned admit_row(fw_object *object, unsigned head, int64_t serial)
{
    int64_t base = object->keys[(head & SLOT) != 0], *other = &object->keys[!(head & SLOT)];
    if ((head & INCREMENTAL && (base == 0 || base >= serial)) ||
        (head & SLOPED && (*other == 0 || *other >= serial)))
        return 0;
    unsigned use = 0;
    if (head & KEEP && serial > *other) *other = serial, use |= IS_KEY;
    if (serial > object->newest) object->newest = serial, use |= IS_NEWEST;
    return use;
}

static void admit_stretch(fw_table *table, uint32_t id, size_t rows, unsigned head, int64_t serial,
                          int64_t time_us, const uint32_t *values, fw_board_pen *pen)
{
    unsigned uses[FW_BOARD_STRETCH];
    for (size_t row = 0; row < rows; row++) uses[row] = admit_row(&table->objects[id + row], head, serial);
    for (size_t row = 0, alike; row < rows; row += alike) {
        for (alike = 1; row + alike < rows && uses[row + alike] == uses[row];) alike++;
        if (uses[row] & IS_KEY)
            keep_rows(table, id + (uint32_t)row, alike, head, values + row * table->board.width);
        if (uses[row] & IS_NEWEST)
            fw_board_put(pen, id + (uint32_t)row, alike, time_us, values + row * table->board.width);
    }
}

fw_table_verdict fw_table_read(fw_table *table, int64_t serial, int64_t now_ns, int64_t clock_offset_ns,
                               fw_in *body)
{
    fw_board *board = &table->board;
    bool fits = fw_get_varint(body) == board->rows && fw_get_uint(body, 1) == board->width &&
                fw_get_uint(body, 1) == table->decimals;
    if (!body->failed) atomic_store_explicit(&table->mismatched, !fits, memory_order_relaxed);
    int64_t previous = serial - fw_get_varint(body), trusted = fw_get_varint(body);
    int64_t id = fw_get_varint(body), time_us = fw_get_varint(body) - clock_offset_ns / 1000,
            now_us = now_ns / 1000;
    uint64_t left = fw_get_uint(body, COUNT_BYTES);
    if (!fits || body->failed) return FW_TABLE_REFUSED;
    if (trusted && (previous != table->last || table->unbroken_after > serial - trusted))
        return FW_TABLE_BROKEN;
    if (serial > table->last && previous != table->last) table->unbroken_after = previous;
    table->last = fw_max(table->last, serial);

    fw_bits_in bits = {.in = body};
    fw_board_pen pen = {.board = board};
    for (size_t rows; left > 0; left -= rows, id += (int64_t)rows) {
        uint32_t head = fw_get_bits(&bits, HEAD_BITS), skipped = 0, later_us = 0, values[FW_STRETCH_VALUES];
        rows = head & SEVERAL ? 1 + fw_get_bits(&bits, ROWS_BITS) : 1;
        if (head & SKIPS) fw_get_run(&bits, &skipped, 1);
        if (head & NEW_TIME) fw_get_run(&bits, &later_us, 1);
        id += skipped, time_us += fw_wrap32(later_us);
        if (rows > left || id + (int64_t)rows > board->rows || rows * board->width > FW_STRETCH_VALUES) break;
        fw_rows_get(&bits, rows * board->width, basis_for(table, (uint32_t)id, head), values);
        if (body->failed) break;
        admit_stretch(table, (uint32_t)id, rows, head, serial, fw_within(time_us, 0, now_us), values, &pen);
    }
    fw_board_finish(&pen);
    return left == 0 ? FW_TABLE_TAKEN : FW_TABLE_REFUSED;
}
