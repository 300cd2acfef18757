/* Recent key updates, which incremental frames count from. Only fields do; channels are always whole. */
#ifndef FW_TRANSPORT_KEY_BASES_H
#define FW_TRANSPORT_KEY_BASES_H

#include "transport/message.h"
#include "transport/sample_frame.h"

enum { FW_KEPT_BASES = 32 }; /* of each stream, by the receiver */

/* Zeroed, it is none. */
typedef struct {
    int64_t ordinal; /* 1 + its place in its lane */
    int64_t time_ns; /* on its writer's clock */
    int32_t values[FW_FIELD_VALUES];
} fw_key_base;

static inline void fw_key_base_set(fw_key_base *base, const fw_envelope *key, int64_t time_ns)
{
    fw_record record;
    if (key->place < base->ordinal || !fw_values_read(&record, &(fw_in){key->payload, key->size, false}))
        return;
    *base = (fw_key_base){.ordinal = key->place + 1, .time_ns = time_ns};
    memcpy(base->values, record.values, fw_layout_field_values(record.layout) * sizeof *record.values);
}

#endif
