#include "transport/papers/alphan_format.h"

enum { VECTOR_BYTES = 3 * FW_WORD };

void fw_alphan_put_header(const fw_alphan_header *header, size_t size, fw_out *out)
{
    fw_put_uint(out,
                (unsigned)header->haptic << 5 | (unsigned)header->collision << 4 |
                    (unsigned)header->end << 3 | header->type,
                1);
    fw_put_uint(out, header->payload, 1);
    fw_put_uint(out, header->sequence, 2);
    fw_put_uint(out, header->participant, 2);
    fw_put_uint(out, header->object, 2);
    if (size > FW_ALPHAN_ACK_BYTES) fw_put_uint(out, (uint32_t)header->count << 16 | header->length, 4);
    if (size > FW_ALPHAN_FRAGMENT_ACK_BYTES) fw_put_uint(out, header->timestamp, 4);
}

bool fw_alphan_get_header(fw_alphan_header *header, fw_in *in)
{
    size_t size = in->left;
    uint64_t flags = fw_get_uint(in, 1);
    *header = (fw_alphan_header){
        .haptic = flags >> 5 & 1, .collision = flags >> 4 & 1, .end = flags >> 3 & 1, .type = flags & 7};
    header->payload = (uint8_t)fw_get_uint(in, 1);
    header->sequence = (uint16_t)fw_get_uint(in, 2);
    header->participant = (uint16_t)fw_get_uint(in, 2);
    header->object = (uint16_t)fw_get_uint(in, 2);
    if (size > FW_ALPHAN_ACK_BYTES) header->count = (uint16_t)fw_get_uint(in, 2);
    if (size > FW_ALPHAN_ACK_BYTES) header->length = (uint16_t)fw_get_uint(in, 2);
    if (size > FW_ALPHAN_FRAGMENT_ACK_BYTES) header->timestamp = (uint32_t)fw_get_uint(in, 4);
    return !in->failed && flags >> 6 == 0 && size % FW_WORD == 0;
}

/* The layout word that a payload type stands for, or 0. */
static uint32_t implied_word(unsigned payload)
{
    static const fw_layout LAYOUTS[] = {
        [FW_PAYLOAD_HAPTIC_POSITION] = {.fields = FW_POSITION},
        [FW_PAYLOAD_HAPTIC_FORCE] = {.fields = FW_FORCE},
        [FW_PAYLOAD_HAPTIC_VELOCITY] = {.fields = FW_VELOCITY},
        [FW_PAYLOAD_HAPTIC_POSITION_VELOCITY] = {.fields = FW_POSITION | FW_VELOCITY},
        [FW_PAYLOAD_HAPTIC_FORCE_VELOCITY] = {.fields = FW_FORCE | FW_VELOCITY},
        [FW_PAYLOAD_GRAPHIC_POSITION] = {.fields = FW_POSITION},
        [FW_PAYLOAD_GRAPHIC_ROTATION] = {.decimals = 6, .channels = 3},
        [FW_PAYLOAD_GRAPHIC_TRANSLATION] = {.decimals = 6, .channels = 3},
        [FW_PAYLOAD_GRAPHIC_MATRIX] = {.decimals = 6, .channels = 16},
        [FW_ALPHAN_POSITION_FORCE] = {.fields = FW_POSITION | FW_FORCE},
    };
    return payload < FW_COUNT(LAYOUTS) ? fw_layout_word(LAYOUTS[payload]) : 0;
}

bool fw_alphan_payload_fits(fw_payload payload, fw_layout layout)
{
    return (unsigned)payload <= FW_PAYLOAD_GRAPHIC_MATRIX && implied_word(payload) == fw_layout_word(layout);
}

static unsigned sample_payload(const fw_update *update)
{
    if (update->marks.payload != FW_PAYLOAD_AUTOMATIC) return update->marks.payload;
    uint32_t word = fw_payload_word(update, 0);
    if (word == implied_word(FW_ALPHAN_POSITION_FORCE)) return FW_ALPHAN_POSITION_FORCE;
    for (unsigned payload = FW_PAYLOAD_HAPTIC_POSITION; payload < FW_PAYLOAD_GRAPHIC_POSITION; payload++)
        if (word == implied_word(payload)) return payload;
    return FW_ALPHAN_ANY_SAMPLE;
}

static unsigned other_payload(fw_subject subject)
{
    return subject == FW_OF_EVENT   ? FW_ALPHAN_EVENT
           : subject == FW_OF_TABLE ? FW_ALPHAN_ROW
                                    : FW_ALPHAN_PIECE;
}

/* A sample has its velocity before its force, and this payload type after it. */
static void put_values(unsigned payload, const uint8_t *values, size_t size, fw_out *out)
{
    size_t split = payload == FW_PAYLOAD_HAPTIC_FORCE_VELOCITY && size > VECTOR_BYTES ? VECTOR_BYTES : 0;
    fw_put_bytes(out, values + split, size - split);
    fw_put_bytes(out, values, split);
}

void fw_alphan_encode(const fw_update *update, fw_alphan_header *header, fw_out *data)
{
    fw_subject subject = fw_subject_of(update->object);
    unsigned payload = subject == FW_OF_STREAM ? sample_payload(update) : other_payload(subject);
    size_t implied = implied_word(payload) ? FW_WORD : 0;
    put_values(payload, update->payload + implied, update->size - implied, data);
    header->payload = (uint8_t)(payload | (update->predicted ? FW_ALPHAN_PREDICTED : 0U));
    header->haptic = subject == FW_OF_STREAM &&
                     (payload < FW_PAYLOAD_GRAPHIC_POSITION || payload >= FW_ALPHAN_POSITION_FORCE);
}

bool fw_alphan_decode(fw_update *update, uint8_t payload, const uint8_t *data, size_t size)
{
    update->predicted = payload & FW_ALPHAN_PREDICTED;
    payload &= (uint8_t)~FW_ALPHAN_PREDICTED;
    update->marks.payload = payload <= FW_PAYLOAD_GRAPHIC_MATRIX ? payload : FW_PAYLOAD_AUTOMATIC;
    fw_out out = FW_OUT(update->payload);
    uint32_t word = implied_word(payload);
    if (word) fw_put_uint(&out, word, FW_WORD);
    put_values(payload, data, size, &out);
    update->size = out.size;
    fw_subject subject = fw_subject_of(update->object);
    return !out.failed && (subject == FW_OF_STREAM ? word || payload == FW_ALPHAN_ANY_SAMPLE
                                                   : payload == other_payload(subject));
}

void fw_alphan_base_set(fw_alphan_base *base, int64_t sequence, const uint8_t *data, size_t size)
{
    base->sequence = sequence;
    base->size = size <= sizeof base->data && size % FW_WORD == 0 ? size : 0;
    memcpy(base->data, data, base->size);
}

bool fw_alphan_subtract(const fw_alphan_base *base, const uint8_t *data, size_t size, fw_out *increments)
{
    if (size != base->size) return false;
    fw_put_uint(increments, (uint64_t)base->sequence, 2);
    for (fw_in key = {base->data, size, false}, now = {data, size, false}; now.left;) {
        int32_t step = fw_wrap32((int64_t)(fw_get_uint(&now, FW_WORD) - fw_get_uint(&key, FW_WORD)));
        if (step < INT16_MIN || step > INT16_MAX) return false;
        fw_put_uint(increments, (uint32_t)step, 2);
    }
    return true;
}

bool fw_alphan_add(const fw_alphan_base *base, fw_in *increments, fw_out *data)
{
    if (base->size == 0 || 2 * increments->left != base->size) return false;
    for (fw_in key = {base->data, base->size, false}; key.left;)
        fw_put_uint(data, fw_get_uint(&key, FW_WORD) + (uint64_t)fw_unwrap(fw_get_uint(increments, 2), 16, 0),
                    FW_WORD);
    return true;
}
