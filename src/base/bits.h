/* Fields of 0 to 32 bits on top of bytes.h, most significant bit first. */
#ifndef FW_BASE_BITS_H
#define FW_BASE_BITS_H

#include "base/bytes.h"

typedef struct {
    fw_out *out;
    uint64_t waiting;
    unsigned count;
} fw_bits_out;

typedef struct {
    fw_in *in;
    uint64_t waiting;
    unsigned count;
} fw_bits_in;

static inline uint64_t fw_low_bits(uint64_t value, unsigned width)
{
    return value & ((UINT64_C(1) << width) - 1);
}

static inline void fw_put_bits(fw_bits_out *bits, uint32_t value, unsigned width)
{
    bits->waiting = bits->waiting << width | fw_low_bits(value, width);
    bits->count += width;
    if (bits->count < 32) return;
    bits->count -= 32;
    fw_put_uint(bits->out, bits->waiting >> bits->count, 4);
}

/* Pads the last byte with zeros. */
static inline void fw_end_bits(fw_bits_out *bits)
{
    unsigned bytes = (bits->count + 7) / 8;
    fw_put_uint(bits->out, bits->waiting << (8 * bytes - bits->count), bytes);
}

static inline uint32_t fw_get_bits(fw_bits_in *bits, unsigned width)
{
    for (; bits->count < width; bits->count += 8)
        bits->waiting = bits->waiting << 8 | fw_get_uint(bits->in, 1);
    bits->count -= width;
    return (uint32_t)fw_low_bits(bits->waiting >> bits->count, width);
}

/* Small magnitudes of either sign become small numbers: 0, -1, 1, -2 give 0, 1, 2, 3. */
static inline uint32_t fw_zigzag(uint32_t value)
{
    return value << 1 ^ (0U - (value >> 31));
}

static inline uint32_t fw_unzigzag(uint32_t value)
{
    return value >> 1 ^ (0U - (value & 1));
}

static inline unsigned fw_bit_width(uint32_t value)
{
    unsigned width = 0;
    for (unsigned half = 16; half; half /= 2) {
        unsigned step = value >> half ? half : 0;
        value >>= step;
        width += step;
    }
    return width + value;
}

#endif
