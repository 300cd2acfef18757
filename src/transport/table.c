#include "transport/table.h"

#include "base/memory.h"

enum { GROUP = 8, COUNT_BYTES = 2 };

/* The first bits of a row. */
enum { SKIPS = 16, NEW_TIME = 8, INCREMENTAL = 4, SLOT = 2, KEEP = 1, HEAD_BITS = 5 };

static const uint32_t ZEROS[FW_MAX_OBJECT_VALUES];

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
    atomic_store(&table->mismatched, false);
}

static uint32_t *key_row(const fw_table *table, uint32_t id, unsigned slot)
{
    return &table->keys[((size_t)id * 2 + slot) * table->board.width];
}

/* Counts from the newest key that has come, and makes a new one whenever none is on its way. */
static unsigned choose_base(const fw_object *object, int64_t settled)
{
    unsigned newer = object->keys[1] > object->keys[0], keeps = object->keys[newer] <= settled;
    unsigned slot = keeps ? newer : !newer;
    return (object->keys[slot] ? INCREMENTAL : 0U) | (slot ? SLOT : 0U) | (keeps ? KEEP : 0U);
}

static const uint32_t *base_row(const fw_table *table, uint32_t id, unsigned head)
{
    return head & INCREMENTAL ? key_row(table, id, (head & SLOT) != 0) : ZEROS;
}

static void keep_key(fw_table *table, uint32_t id, unsigned head, int64_t serial, const uint32_t *values)
{
    unsigned other = !(head & SLOT);
    if (!(head & KEEP) || serial <= table->objects[id].keys[other]) return;
    table->objects[id].keys[other] = serial;
    memcpy(key_row(table, id, other), values, table->board.width * sizeof *values);
}

static void put_shape(const fw_table *table, fw_out *body)
{
    fw_put_varint(body, table->board.rows);
    fw_put_uint(body, table->board.width, 1);
    fw_put_uint(body, table->decimals, 1);
}

static inline void put_values(fw_bits_out *bits, const uint32_t *values, const uint32_t *base, size_t width)
{
    for (size_t at = 0; at < width; at += GROUP) {
        uint32_t steps[GROUP];
        size_t count = width - at < GROUP ? width - at : GROUP;
        for (size_t i = 0; i < count; i++) steps[i] = values[at + i] - base[at + i];
        fw_put_run(bits, steps, count);
    }
}

bool fw_table_write(fw_table *table, int64_t settled, size_t enough, fw_parcel_note *note, fw_out *body)
{
    fw_board *board = &table->board;
    uint32_t values[FW_MAX_OBJECT_VALUES], id, next = 0, rows = 0;
    int64_t time_us, last_us = 0, serial = note->serial;
    size_t count_at = 0;
    fw_out out = *body; /* a copy that can live in registers */
    fw_bits_out bits = {.out = &out};
    fw_board_collect(board);
    while ((rows == 0 || out.size < enough) && fw_board_take(board, &id)) {
        if (!fw_board_get(board, id, &time_us, values)) continue;
        if (rows == 0) {
            put_shape(table, body);
            fw_put_varint(body, id);
            fw_put_varint(body, (uint64_t)time_us);
            count_at = body->size;
            fw_put_uint(body, 0, COUNT_BYTES);
            out = *body, note->first = next = id, last_us = time_us;
        }
        size_t size_before = out.size;
        fw_bits_out before = bits;
        uint32_t skipped = id - next, later_us = (uint32_t)(time_us - last_us);
        unsigned head =
            choose_base(&table->objects[id], settled) | (skipped ? SKIPS : 0U) | (later_us ? NEW_TIME : 0U);
        fw_put_bits(&bits, head, HEAD_BITS);
        if (skipped) fw_put_run(&bits, &skipped, 1);
        if (later_us) fw_put_run(&bits, &later_us, 1);
        put_values(&bits, values, base_row(table, id, head), board->width);
        if (out.failed || out.size == out.capacity || id < next || time_us - last_us != fw_wrap32(later_us)) {
            out.size = size_before, out.failed = false, bits = before;
            fw_board_give_back(board);
            break;
        }
        keep_key(table, id, head, serial, values);
        table->objects[id].newest = serial;
        next = id + 1, last_us = time_us, rows++;
    }
    if (rows == 0) return false;
    fw_end_bits(&bits);
    fw_put_uint(&(fw_out){body->bytes + count_at, COUNT_BYTES, 0, false}, rows, COUNT_BYTES);
    body->size = out.size;
    note->count = (uint32_t)(next - note->first);
    table->row_bytes += ((double)out.size / rows - table->row_bytes) / 8;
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

static inline void get_values(fw_bits_in *bits, uint32_t *values, const uint32_t *base, size_t width)
{
    for (size_t at = 0; at < width; at += GROUP)
        fw_get_run(bits, values + at, width - at < GROUP ? width - at : GROUP);
    for (size_t i = 0; i < width; i++) values[i] += base[i];
}

bool fw_table_read(fw_table *table, int64_t serial, int64_t now_ns, int64_t clock_offset_ns, fw_in *body)
{
    fw_board *board = &table->board;
    bool fits = fw_get_varint(body) == board->rows && fw_get_uint(body, 1) == board->width &&
                fw_get_uint(body, 1) == table->decimals;
    if (!body->failed) atomic_store_explicit(&table->mismatched, !fits, memory_order_relaxed);
    int64_t id = fw_get_varint(body), time_us = fw_get_varint(body) - clock_offset_ns / 1000,
            now_us = now_ns / 1000;
    uint64_t rows = fw_get_uint(body, COUNT_BYTES);
    if (!fits || body->failed) return false;

    fw_in in = *body;
    fw_bits_in bits = {.in = &in};
    fw_board_pen pen = {.board = board};
    for (; rows > 0; rows--, id++) {
        uint32_t head = fw_get_bits(&bits, HEAD_BITS), skipped = 0, later_us = 0,
                 values[FW_MAX_OBJECT_VALUES];
        if (head & SKIPS) fw_get_run(&bits, &skipped, 1);
        if (head & NEW_TIME) fw_get_run(&bits, &later_us, 1);
        id += skipped, time_us += fw_wrap32(later_us);
        if (id >= board->rows) break;
        get_values(&bits, values, base_row(table, (uint32_t)id, head), board->width);
        if (in.failed) break;

        /* A parcel that was overtaken may count from a key that has since been replaced. */
        fw_object *object = &table->objects[id];
        int64_t key = object->keys[(head & SLOT) != 0];
        if (head & INCREMENTAL && (key == 0 || key >= serial)) continue;
        keep_key(table, (uint32_t)id, head, serial, values);
        if (serial <= object->newest) continue;
        object->newest = serial;
        fw_board_put(&pen, (uint32_t)id, fw_within(time_us, 0, now_us), values);
    }
    fw_board_finish(&pen);
    return rows == 0;
}
