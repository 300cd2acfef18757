/* A stream's recent samples, by number, shared between one writing thread and any readers.
 * Neither side waits: a new sample replaces the one `capacity` before it, and a reader that meets a slot
 * in the middle of that finds the sample missing. */
#ifndef FW_BASE_HISTORY_H
#define FW_BASE_HISTORY_H

#include "base/record.h"

#include <stdatomic.h>

typedef struct fw_history_slot fw_history_slot;

typedef struct {
    int64_t capacity; /* a power of two */
    size_t max_values;
    _Atomic int64_t *numbers; /* of the sample in each slot; apart from the rest, so a scan is short */
    fw_history_slot *slots;
    _Atomic int32_t *values;
    char apart[64];  /* the padding keeps what each thread writes on cache lines of its own */
    int64_t written; /* the writer's copy of `newest` */
    char between[64];
    _Atomic int64_t newest; /* numbers start at 1; 0 means none */
    char beyond[64];
} fw_history;

/* On failure fw_history_free() is still due. */
bool fw_history_init(fw_history *history, int64_t capacity, size_t max_values);
void fw_history_free(fw_history *history);

void fw_history_put(fw_history *history, const fw_record *record);
bool fw_history_get(const fw_history *history, int64_t number, fw_record *record);

static inline int64_t fw_history_newest(const fw_history *history)
{
    return atomic_load_explicit(&history->newest, memory_order_acquire);
}

static inline bool fw_history_has(const fw_history *history, int64_t number)
{
    return number > 0 && atomic_load_explicit(&history->numbers[number & (history->capacity - 1)],
                                              memory_order_acquire) == number;
}

/* The first number above `number` whose sample is here, or 0. */
int64_t fw_history_after(const fw_history *history, int64_t number);

#endif
