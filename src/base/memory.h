#ifndef FW_BASE_MEMORY_H
#define FW_BASE_MEMORY_H

#include <stdlib.h>

/* calloc(), with every page touched now so that the servo thread never takes the fault. */
static inline void *fw_reserve(size_t count, size_t size)
{
    char *memory = calloc(count, size);
    for (size_t at = 0; memory && at < count * size; at += 4096) ((volatile char *)memory)[at] = 0;
    return memory;
}

#endif
