#ifndef FW_BASE_MEMORY_H
#define FW_BASE_MEMORY_H

#include <stdlib.h>

/* A sanitized build is not for real time, and its tests would spend a third of theirs on pages that they
 * never use. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
enum { FW_TOUCHES_PAGES = 0 };
#else
enum { FW_TOUCHES_PAGES = 1 };
#endif

/* calloc(), with every page touched now so that the servo thread never takes the fault. */
static inline void *fw_reserve(size_t count, size_t size)
{
    char *memory = calloc(count, size);
    for (size_t at = 0; FW_TOUCHES_PAGES && memory && at < count * size; at += 4096)
        ((volatile char *)memory)[at] = 0;
    return memory;
}

#endif
