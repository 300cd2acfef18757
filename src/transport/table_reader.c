#include "transport/table_frame.h"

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
