/* What a table's writer and reader share of the objects frame. For those two files alone. */
#ifndef FW_TRANSPORT_TABLE_FRAME_H
#define FW_TRANSPORT_TABLE_FRAME_H

#include "transport/rows.h"
#include "transport/table.h"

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

static inline uint32_t *key_row(const fw_table *table, uint32_t id, bool slot)
{
    return &table->keys[((size_t)slot * table->board.rows + id) * table->board.width];
}

static inline fw_basis basis_for(const fw_table *table, uint32_t id, unsigned head)
{
    static const uint32_t ZEROS[FW_STRETCH_VALUES];
    const uint32_t *base = head & INCREMENTAL ? key_row(table, id, head & SLOT) : ZEROS;
    return (fw_basis){base, head & SLOPED ? key_row(table, id, !(head & SLOT)) : base};
}

static inline void keep_rows(fw_table *table, uint32_t id, size_t rows, unsigned head, const uint32_t *values)
{
    memcpy(key_row(table, id, !(head & SLOT)), values, rows * table->board.width * sizeof *values);
}

#endif
