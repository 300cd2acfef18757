#ifndef FW_BASE_UTF8_H
#define FW_BASE_UTF8_H

#include "feelwire/types.h"

/* The length of the character that the `left` bytes at `at` start with, or 0 if they are not UTF-8. */
static inline size_t fw_utf8_next(const uint8_t *at, size_t left, uint32_t *code)
{
    size_t size = *at < 0x80 ? 1 : *at < 0xc2 ? 0 : *at < 0xe0 ? 2 : *at < 0xf0 ? 3 : *at < 0xf5 ? 4 : 0;
    *code = size > 1 ? *at & 0xffU >> (size + 1) : *at;
    for (size_t i = 1; i < size; i++) {
        if (i >= left || (at[i] & 0xc0) != 0x80) return 0;
        *code = *code << 6 | (at[i] & 0x3fU);
    }
    static const uint32_t LEAST[] = {0, 0, 0x80, 0x800, 0x10000};
    return *code >= LEAST[size] && *code <= 0x10ffff && (*code < 0xd800 || *code > 0xdfff) ? size : 0;
}

/* The same, but 0 for one that may not be in a name. Controls could drive a terminal, and the marks of
 * direction could pass one name off as another. */
static inline size_t fw_utf8_printable(const uint8_t *at, size_t left)
{
    uint32_t code;
    size_t size = fw_utf8_next(at, left, &code);
    bool barred = code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
                  (code >= 0x2066 && code <= 0x2069);
    return barred ? 0 : size;
}

static inline bool fw_is_printable(const void *bytes, size_t size)
{
    size_t at = 0;
    for (size_t step; at < size && (step = fw_utf8_printable((const uint8_t *)bytes + at, size - at));)
        at += step;
    return at == size;
}

/* Whether it is UTF-8 without a zero. */
static inline bool fw_is_text(const void *bytes, size_t size)
{
    size_t at = 0, step;
    for (uint32_t code;
         at < size && (step = fw_utf8_next((const uint8_t *)bytes + at, size - at, &code)) && code;)
        at += step;
    return at == size;
}

#endif
