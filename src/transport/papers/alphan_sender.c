/* Makes a packet of a buffer's updates: one, a fragment of one, or several behind one header. */
#include "transport/papers/alphan.h"

enum { MOST_AGGREGATED = FW_MAX_UPDATE_BYTES / FW_WORD };
/* The receiver must still hold the key, and know it by 16 bits of its number. */
enum { MOST_KEYS_SINCE = FW_KEPT_BASES - 4, MOST_UPDATES_SINCE = 1 << 15 };

size_t fw_alphan_fragment_bytes(const fw_alphan *alphan)
{
    return (size_t)fw_min(alphan->station.base.settings.mtu_bytes, FW_MAX_UPDATE_BYTES) / FW_WORD * FW_WORD;
}

static const fw_alphan_base *base_for(const fw_alphan *alphan, const fw_update *update)
{
    if (update->key || !update->marks.incremental) return NULL;
    const fw_alphan_stream *stream = &alphan->streams[update->source];
    bool held = stream->keys - stream->acknowledged_keys <= MOST_KEYS_SINCE &&
                update->sequence - stream->acknowledged.sequence < MOST_UPDATES_SINCE;
    return held ? &stream->acknowledged : NULL;
}

/* Writes an update's data, and gives the header that it would have alone. */
static fw_alphan_header encode(const fw_alphan *alphan, const fw_update *update, fw_out *data)
{
    fw_alphan_header header = {
        .collision = update->collision,
        .end = true,
        .type = (uint8_t)(update->key                      ? FW_ALPHAN_KEY
                          : update->marks.application_type ? update->marks.application_type
                                                           : FW_ALPHAN_NORMAL),
        .sequence = (uint16_t)update->sequence,
        .participant = (uint16_t)alphan->station.base.settings.participant,
        .object = update->object ^ alphan->to_wire[update->object],
        .timestamp = (uint32_t)update->stamp_ms,
    };
    fw_alphan_encode(update, &header, data);
    const fw_alphan_base *base = base_for(alphan, update);
    uint8_t bytes[sizeof base->data];
    fw_out increments = FW_OUT(bytes);
    if (base && data->size <= fw_alphan_fragment_bytes(alphan) &&
        fw_alphan_subtract(base, data->bytes, data->size, &increments) && increments.size < data->size) {
        header.type = FW_ALPHAN_INCREMENTAL;
        memcpy(data->bytes, bytes, data->size = increments.size);
    }
    header.length = (uint16_t)data->size;
    return header;
}

static void write_fragment(fw_alphan *alphan, int64_t now_ns, fw_update *update, fw_alphan_header *header,
                           const fw_out *data, fw_out *packet)
{
    size_t most = fw_alphan_fragment_bytes(alphan),
           fragments = data->size > most ? (data->size + most - 1) / most : 1;
    if (!update->unconfirmed)
        update->owed = update->unconfirmed = update->fragments = (UINT32_C(1) << fragments) - 1;
    uint64_t owed = update->owed;
    unsigned fragment = fw_take_lowest(&owed);
    bool piece = fw_subject_of(update->object) == FW_OF_PIPE;
    header->count = (uint16_t)(piece ? update->fragment : fragment);
    header->end = piece ? update->ends : fragment + 1 == fragments;
    header->length = (uint16_t)fw_min((int64_t)most, (int64_t)(data->size - fragment * most));
    fw_alphan_put_header(header, FW_ALPHAN_HEADER_BYTES, packet);
    fw_put_bytes(packet, data->bytes + fragment * most, header->length);
    update->owed = (uint32_t)owed;
    if (!owed) fw_alphan_note_left(alphan, now_ns, update);
}

/* Lists the updates that go with the first. Sets header->end if they are a millisecond apart. */
static size_t gather(const fw_alphan *alphan, fw_update *first, fw_alphan_header *header, fw_update **updates)
{
    size_t count = 1, most = (size_t)fw_min(alphan->station.base.settings.max_update_count, MOST_AGGREGATED);
    updates[0] = first;
    for (fw_update *next; count < most && (next = fw_alphan_companion(updates[count - 1])); count++) {
        uint8_t bytes[FW_MAX_UPDATE_BYTES];
        fw_alphan_header own = encode(alphan, next, &FW_OUT(bytes));
        bool even = header->end && next->stamp_ms == first->stamp_ms + (int64_t)count;
        if (own.type != header->type || own.length != header->length ||
            next->sequence != first->sequence + (int64_t)count ||
            (count + 1) * header->length + (even ? 0 : count * FW_WORD) > fw_alphan_fragment_bytes(alphan))
            break;
        header->end = even;
        updates[count] = next;
    }
    return count;
}

static void write_aggregate(fw_alphan *alphan, int64_t now_ns, fw_alphan_header *header, fw_update **updates,
                            fw_out *packet)
{
    fw_alphan_put_header(header, FW_ALPHAN_HEADER_BYTES, packet);
    for (size_t i = 0; i < header->count; i++) {
        uint8_t bytes[FW_MAX_UPDATE_BYTES];
        fw_out data = FW_OUT(bytes);
        encode(alphan, updates[i], &data);
        if (i > 0 && !header->end) fw_put_uint(packet, (uint64_t)updates[i]->stamp_ms, FW_WORD);
        fw_put_bytes(packet, bytes, data.size);
        fw_alphan_note_left(alphan, now_ns, updates[i]);
    }
}

static fw_update *next_update(const fw_alphan_buffer *buffer)
{
    fw_update *key = buffer->timed_out ? buffer->retransmission.first : NULL;
    while (key && !key->owed) key = key->next;
    return key ? key : buffer->sending.first;
}

void fw_alphan_write(fw_station *station, int64_t now_ns, fw_out *packet)
{
    fw_alphan *alphan = (fw_alphan *)station;
    fw_alphan_buffer *buffer = fw_alphan_next_buffer(alphan, now_ns);
    if (!buffer) return;
    fw_update *update = next_update(buffer), *updates[MOST_AGGREGATED];
    uint8_t bytes[FW_MAX_UPDATE_BYTES];
    fw_out data = FW_OUT(bytes);
    fw_alphan_header header = encode(alphan, update, &data);
    header.count = (uint16_t)gather(alphan, update, &header, updates);
    if (header.count > 1) write_aggregate(alphan, now_ns, &header, updates, packet);
    else write_fragment(alphan, now_ns, update, &header, &data, packet);
    fw_put_uint(packet, 0, (FW_WORD - packet->size % FW_WORD) % FW_WORD);
    fw_alphan_charge(alphan, buffer, packet->size);
}
