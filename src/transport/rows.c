#include "transport/rows.h"

size_t fw_rows_code(fw_coded_rows *coded, const uint32_t *restrict values, size_t count, fw_basis basis,
                    size_t room_bits)
{
    uint32_t *restrict codes = coded->codes;
    for (size_t i = 0; i < count; i++) codes[i] = fw_zigzag(values[i] - 2 * basis.base[i] + basis.older[i]);
    memset(codes + count, 0, FW_RUN_VALUES * sizeof *codes);
    for (size_t at = 0; at < count; at += FW_RUN_VALUES) {
        uint32_t spread = 0;
        for (size_t i = 0; i < FW_RUN_VALUES; i++) spread |= codes[at + i];
        coded->spreads[at / FW_RUN_VALUES] = spread;
        size_t run_bits = FW_WIDTH_BITS + FW_RUN_VALUES * (size_t)fw_run_width(spread);
        if (run_bits > room_bits) return at;
        room_bits -= run_bits;
    }
    return count;
}

/* These two move `together` values as one field, and are called with constants. */
static inline void put_run(fw_bits_out *bits, const uint32_t *codes, unsigned width, unsigned together)
{
    for (unsigned at = 0; at < FW_RUN_VALUES; at += together) {
        uint64_t word = 0;
        for (unsigned i = 0; i < together; i++) word = word << width | codes[at + i];
        fw_put_bits(bits, word, together * width);
    }
}

static inline void get_run(fw_bits_in *bits, uint32_t *codes, unsigned width, unsigned together)
{
    for (unsigned at = 0; at < FW_RUN_VALUES; at += together) {
        uint64_t word = fw_get_wide_bits(bits, together * width);
        for (unsigned i = together; i-- > 0; word >>= width)
            codes[at + i] = (uint32_t)fw_low_bits(word, width);
    }
}

void fw_rows_put(const fw_coded_rows *coded, size_t count, fw_bits_out *to)
{
    fw_out out = *to->out; /* copies that can live in registers */
    fw_bits_out bits = {&out, to->waiting, to->count};
    for (size_t at = 0; at < count; at += FW_RUN_VALUES) {
        const uint32_t *codes = coded->codes + at;
        unsigned width = fw_put_width(&bits, coded->spreads[at / FW_RUN_VALUES]);
        bool whole = count - at >= FW_RUN_VALUES;
        if (whole && 8 * width <= FW_MOST_BITS) put_run(&bits, codes, width, 8);
        else if (whole && 4 * width <= FW_MOST_BITS) put_run(&bits, codes, width, 4);
        else if (whole && 2 * width <= FW_MOST_BITS) put_run(&bits, codes, width, 2);
        else
            for (size_t i = 0; i < FW_RUN_VALUES && at + i < count; i++) fw_put_bits(&bits, codes[i], width);
    }
    *to->out = out;
    *to = (fw_bits_out){to->out, bits.waiting, bits.count};
}

void fw_rows_get(fw_bits_in *from, size_t count, fw_basis basis, uint32_t *restrict values)
{
    fw_in in = *from->in;
    fw_bits_in bits = {&in, from->used};
    for (size_t at = 0; at < count; at += FW_RUN_VALUES) {
        uint32_t *codes = values + at;
        unsigned width = fw_get_width(&bits);
        bool whole = count - at >= FW_RUN_VALUES;
        if (whole && 8 * width <= FW_MOST_BITS) get_run(&bits, codes, width, 8);
        else if (whole && 4 * width <= FW_MOST_BITS) get_run(&bits, codes, width, 4);
        else if (whole && 2 * width <= FW_MOST_BITS) get_run(&bits, codes, width, 2);
        else
            for (size_t i = 0; i < FW_RUN_VALUES && at + i < count; i++) codes[i] = fw_get_bits(&bits, width);
    }
    *from->in = in;
    from->used = bits.used;
    for (size_t i = 0; i < count; i++)
        values[i] = fw_unzigzag(values[i]) + 2 * basis.base[i] - basis.older[i];
}
