/* A sample as an update's payload: a word for its layout, then a word for each value, in whole steps. */
#ifndef FW_PAPERS_PAYLOAD_H
#define FW_PAPERS_PAYLOAD_H

#include "base/bytes.h"
#include "base/numbers.h"
#include "base/record.h"
#include "transport/papers/update.h"

enum { FW_WORD = 4 };

static inline uint32_t fw_layout_word(fw_layout layout)
{
    return (uint32_t)layout.fields << 24 | (layout.channels ? (uint32_t)layout.decimals << 16 : 0) |
           layout.channels;
}

static inline uint32_t fw_payload_word(const fw_update *update, size_t index)
{
    return (uint32_t)fw_get_uint(&(fw_in){update->payload + FW_WORD * index, FW_WORD, false}, FW_WORD);
}

static inline void fw_payload_from_record(fw_update *update, const fw_record *record)
{
    fw_out out = FW_OUT(update->payload);
    fw_put_uint(&out, fw_layout_word(record->layout), FW_WORD);
    for (size_t i = 0, count = fw_layout_values(record->layout); i < count; i++)
        fw_put_uint(&out, (uint32_t)record->values[i], FW_WORD);
    update->size = out.size;
}

/* Sets the layout and values. False if the payload is no sample. */
static inline bool fw_payload_to_record(const fw_update *update, fw_record *record)
{
    uint32_t word = update->size >= FW_WORD ? fw_payload_word(update, 0) : 0;
    record->layout = (fw_layout){(uint8_t)(word >> 24), (uint8_t)(word >> 16), (uint16_t)word};
    size_t count = fw_layout_values(record->layout);
    if (!fw_layout_valid(record->layout) || update->size != FW_WORD * (1 + count)) return false;
    for (size_t i = 0; i < count; i++) record->values[i] = fw_wrap32(fw_payload_word(update, 1 + i));
    return true;
}

#endif
