/* Things in the order of their keys. */
#ifndef FW_RECORDER_SHELF_H
#define FW_RECORDER_SHELF_H

#include "recorder/mcap.h"

typedef struct {
    uint64_t key;
    union {
        void *thing;
        uint64_t number;
    };
} fw_shelved;

/* Zeroed, it is empty. It is freed as the buffer that it is. */
typedef fw_buffer fw_shelf;

static inline size_t fw_shelf_count(const fw_shelf *shelf)
{
    return shelf->size / sizeof(fw_shelved);
}

static inline fw_shelved *fw_shelf_at(const fw_shelf *shelf, size_t place)
{
    return (fw_shelved *)(void *)shelf->bytes + place;
}

/* The place of the first whose key is no lower. */
static inline size_t fw_shelf_place(const fw_shelf *shelf, uint64_t key)
{
    size_t low = 0, high = fw_shelf_count(shelf);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (fw_shelf_at(shelf, middle)->key < key) low = middle + 1;
        else high = middle;
    }
    return low;
}

/* With `adds`, one that is missing is put there, zeroed. Otherwise, or without memory, NULL. */
static inline fw_shelved *fw_shelf_find(fw_shelf *shelf, uint64_t key, bool adds)
{
    size_t place = fw_shelf_place(shelf, key), count = fw_shelf_count(shelf);
    if (place < count && fw_shelf_at(shelf, place)->key == key) return fw_shelf_at(shelf, place);
    if (!adds || !fw_buffer_reserve(shelf, sizeof(fw_shelved))) return NULL;
    fw_shelved *slot = fw_shelf_at(shelf, place);
    memmove(slot + 1, slot, (count - place) * sizeof *slot);
    shelf->size += sizeof *slot;
    *slot = (fw_shelved){.key = key};
    return slot;
}

static inline void fw_shelf_remove(fw_shelf *shelf, size_t from, size_t to)
{
    if (from == to) return;
    memmove(fw_shelf_at(shelf, from), fw_shelf_at(shelf, to),
            (fw_shelf_count(shelf) - to) * sizeof(fw_shelved));
    shelf->size -= (to - from) * sizeof(fw_shelved);
}

#endif
