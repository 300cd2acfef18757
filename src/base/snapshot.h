/* A small struct that one thread publishes and any other reads, neither waiting. */
#ifndef FW_BASE_SNAPSHOT_H
#define FW_BASE_SNAPSHOT_H

#include "feelwire/types.h"

#include <stdatomic.h>

enum { FW_SNAPSHOT_WORDS = 36, FW_SNAPSHOT_COPIES = 8 };

/* Zeroed, it reads as zeros. */
typedef struct {
    _Atomic uint64_t version;
    _Atomic uint64_t words[FW_SNAPSHOT_COPIES][FW_SNAPSHOT_WORDS];
} fw_snapshot;

/* `size` is whole words. */
void fw_snapshot_put(fw_snapshot *snapshot, const void *value, size_t size);
void fw_snapshot_get(const fw_snapshot *snapshot, void *value, size_t size);

#endif
