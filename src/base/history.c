#include "base/history.h"

#include "base/memory.h"
#include "base/numbers.h"
#include "base/ordered.h"

struct fw_history_slot {
    _Atomic int64_t time_ns, local_ns;
    _Atomic uint32_t layout;
};

bool fw_history_init(fw_history *history, int64_t capacity, size_t max_values)
{
    history->capacity = capacity;
    history->max_values = max_values;
    history->numbers = fw_reserve((size_t)capacity, sizeof *history->numbers);
    history->slots = fw_reserve((size_t)capacity, sizeof *history->slots);
    history->values = fw_reserve((size_t)capacity * max_values, sizeof *history->values);
    atomic_init(&history->newest, 0);
    return history->numbers && history->slots && history->values;
}

void fw_history_free(fw_history *history)
{
    free(history->numbers);
    free(history->slots);
    free(history->values);
}

void fw_history_put(fw_history *history, const fw_record *record)
{
    size_t index = (size_t)(record->number & (history->capacity - 1));
    fw_history_slot *slot = &history->slots[index];
    _Atomic int32_t *values = &history->values[index * history->max_values];
    fw_layout layout = record->layout;

    FW_STORE(&history->numbers[index], 0);
    FW_STORE(&slot->time_ns, record->time_ns);
    FW_STORE(&slot->local_ns, record->local_ns);
    FW_STORE(&slot->layout, (uint32_t)record->thinned << 31 | (uint32_t)layout.channels << 16 |
                                (uint32_t)layout.decimals << 8 | layout.fields);
    for (size_t i = 0, count = fw_layout_values(layout); i < count; i++)
        FW_STORE(&values[i], record->values[i]);
    FW_STORE(&history->numbers[index], record->number);
    if (record->number <= history->written) return;
    history->written = record->number;
    FW_STORE(&history->newest, record->number);
}

bool fw_history_get(const fw_history *history, int64_t number, fw_record *record)
{
    if (!fw_history_has(history, number)) return false;
    size_t index = (size_t)(number & (history->capacity - 1));
    const fw_history_slot *slot = &history->slots[index];
    const _Atomic int32_t *values = &history->values[index * history->max_values];
    uint32_t layout = FW_LOAD(&slot->layout);

    record->number = number;
    record->time_ns = FW_LOAD(&slot->time_ns);
    record->local_ns = FW_LOAD(&slot->local_ns);
    record->layout = (fw_layout){(uint8_t)layout, (uint8_t)(layout >> 8), (uint16_t)(layout >> 16 & 0x7fff)};
    record->thinned = layout >> 31;
    for (size_t i = 0, count = fw_layout_values(record->layout); i < count; i++)
        record->values[i] = FW_LOAD(&values[i]);
    return fw_history_has(history, number);
}

int64_t fw_history_after(const fw_history *history, int64_t number)
{
    int64_t newest = fw_history_newest(history);
    for (int64_t next = fw_max(number, newest - history->capacity) + 1; next <= newest; next++)
        if (fw_history_has(history, next)) return next;
    return 0;
}
