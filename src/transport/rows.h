/* Codes the values of a stretch of a table's rows, end to end, as runs of eight. Working on a whole stretch
 * at once lets the compiler use vectors, whatever the rows' width. */
#ifndef FW_TRANSPORT_ROWS_H
#define FW_TRANSPORT_ROWS_H

#include "base/bits.h"

enum { FW_RUN_VALUES = 8, FW_STRETCH_VALUES = 512 };

/* Values count from 2 * base - older, which is the base alone if the two are the same. */
typedef struct {
    const uint32_t *base, *older;
} fw_basis;

typedef struct {
    uint32_t codes[FW_STRETCH_VALUES + FW_RUN_VALUES];
    uint32_t spreads[FW_STRETCH_VALUES / FW_RUN_VALUES];
} fw_coded_rows;

/* Returns how many of the values can be put in room_bits. */
size_t fw_rows_code(fw_coded_rows *coded, const uint32_t *values, size_t count, fw_basis basis,
                    size_t room_bits);

/* `count` may be less than was coded. */
void fw_rows_put(const fw_coded_rows *coded, size_t count, fw_bits_out *to);
void fw_rows_get(fw_bits_in *from, size_t count, fw_basis basis, uint32_t *values);

#endif
