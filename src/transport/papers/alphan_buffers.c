/* Multiple buffering: the sending and retransmission queues, their timers, and whose turn it is. */
#include "transport/papers/alphan.h"

#include <math.h>

static const int64_t LONGEST_TIMEOUT_NS = FW_SECONDS(60);
enum {
    ALL_AGAIN_EVERY = 16
}; /* retransmissions; the receiver may have pushed out fragments that it acknowledged */

static bool is_piece(const fw_update *update)
{
    return fw_subject_of(update->object) == FW_OF_PIPE;
}

static fw_alphan_buffer *buffer_of(fw_alphan *alphan, const fw_update *update)
{
    const fw_protocol_settings *settings = &alphan->station.base.settings;
    unsigned source = update->source;
    return &alphan->buffers[settings->single_buffer   ? 0
                            : source < FW_MAX_STREAMS ? settings->objects[source].buffer
                                                      : source];
}

static uint32_t priority_of(const fw_ends *ends, unsigned source)
{
    if (source >= FW_PARCELS_SOURCE) return ends->parcels.priorities[source - FW_PARCELS_SOURCE];
    return source == FW_EVENTS_SOURCE ? FW_MAX_PRIORITY : atomic_load(&ends->outflows[source])->priority;
}

void fw_alphan_queue(fw_station *station, fw_update *update)
{
    fw_alphan *alphan = (fw_alphan *)station;
    const fw_protocol_settings *settings = &station->base.settings;
    fw_alphan_buffer *buffer = buffer_of(alphan, update);
    if (buffer->priority == 0) {
        size_t index = (size_t)(buffer - alphan->buffers);
        buffer->most_keys = settings->single_buffer  ? settings->single_queue_size
                            : index < FW_MAX_STREAMS ? settings->queue_sizes[index]
                                                     : FW_UNLIMITED;
        alphan->in_use[alphan->used++] = buffer;
    }
    buffer->priority = (uint32_t)fw_max(buffer->priority, priority_of(station->base.ends, update->source));

    fw_alphan_object *object = &alphan->objects[update->object];
    update->sequence = object->sent;
    object->sent += !is_piece(update) || update->ends;
    /* When the lag shrinks, a later update must not fall due before an earlier one. */
    update->stamp_ms = object->stamp_ms =
        fw_max(update->made_ns / FW_MS(1) + alphan->lag_ms, object->stamp_ms);
    update->owed = update->unconfirmed = 0;
    if (update->key && update->source < FW_WIRE_STREAMS)
        update->order = ++alphan->streams[update->source].keys;
    buffer->keys += update->key;
    buffer->collisions += update->collision;
    fw_list_insert(&buffer->sending, update, NULL);
}

fw_update *fw_alphan_companion(const fw_update *update)
{
    if (update->key || fw_subject_of(update->object) != FW_OF_STREAM) return NULL;
    fw_update *next = update->next;
    while (next && next->object != update->object) next = next->next;
    return next && !next->key ? next : NULL;
}

/* A normal update waits for others to share its packet, as long as they take to come at the haptic rate. */
static int64_t buffer_ready_ns(const fw_alphan *alphan, const fw_alphan_buffer *buffer)
{
    const fw_protocol_settings *settings = &alphan->station.base.settings;
    const fw_update *first = buffer->sending.first;
    if (buffer->timed_out) return 0;
    if (!first || (settings->single_buffer && buffer->retransmission.count >= buffer->most_keys))
        return FW_NEVER;
    if (settings->max_update_count == 1 || buffer->keys > 0 || fw_subject_of(first->object) != FW_OF_STREAM)
        return 0;
    int64_t fitting = (int64_t)(fw_alphan_fragment_bytes(alphan) / first->size);
    int64_t wanted = fw_min(settings->max_update_count, fitting), missing = wanted;
    for (const fw_update *update = first; update && missing > 0; update = fw_alphan_companion(update))
        missing--;
    return missing > 0 ? first->queued_ns + FW_MS(wanted) : 0;
}

int64_t fw_alphan_ready_ns(const fw_station *station)
{
    const fw_alphan *alphan = (const fw_alphan *)station;
    int64_t ready_ns = FW_NEVER;
    for (size_t i = 0; i < alphan->used && ready_ns > 0; i++)
        ready_ns = fw_min(ready_ns, buffer_ready_ns(alphan, alphan->in_use[i]));
    return ready_ns;
}

/* One that has been idle does not get to make up for it. */
static double standing(const fw_alphan *alphan, const fw_alphan_buffer *buffer)
{
    return fmax(buffer->served, alphan->least_served);
}

static bool goes_before(const fw_alphan *alphan, const fw_alphan_buffer *a, const fw_alphan_buffer *b)
{
    if ((a->collisions > 0) != (b->collisions > 0)) return a->collisions > 0;
    return standing(alphan, a) != standing(alphan, b) ? standing(alphan, a) < standing(alphan, b)
                                                      : a->priority > b->priority;
}

fw_alphan_buffer *fw_alphan_next_buffer(fw_alphan *alphan, int64_t now_ns)
{
    fw_alphan_buffer *next = NULL;
    for (size_t i = 0; i < alphan->used; i++) {
        fw_alphan_buffer *buffer = alphan->in_use[i];
        if (buffer_ready_ns(alphan, buffer) <= now_ns && (!next || goes_before(alphan, buffer, next)))
            next = buffer;
    }
    return next;
}

void fw_alphan_charge(fw_alphan *alphan, fw_alphan_buffer *buffer, size_t size)
{
    double had = standing(alphan, buffer);
    if (buffer->collisions == 0) alphan->least_served = had;
    buffer->served = had + (double)(size + FW_ENVELOPE) / buffer->priority;
}

/* Keeps the buffer's counts true as a key in its retransmission queue comes to owe fragments, or none. */
static void set_owed(fw_alphan_buffer *buffer, fw_update *key, uint32_t owed)
{
    size_t change = (size_t)(owed != 0) - (key->owed != 0);
    buffer->timed_out += change;
    if (key->collision) buffer->collisions += change;
    key->owed = owed;
}

static void withdraw(fw_alphan *alphan, fw_update *key)
{
    set_owed(buffer_of(alphan, key), key, 0);
    alphan->objects[key->object].unacknowledged--;
}

static void supersede(fw_alphan *alphan, fw_update *key)
{
    withdraw(alphan, key);
    fw_station_supersede(&alphan->station, key);
}

void fw_alphan_note_left(fw_alphan *alphan, int64_t now_ns, fw_update *update)
{
    fw_station *station = &alphan->station;
    fw_alphan_buffer *buffer = buffer_of(alphan, update);
    bool again = update->left;
    fw_station_note_sent(station, update);
    if (!update->key) {
        fw_station_finish(station, update);
        return;
    }
    buffer->timed_out -= again;
    buffer->keys -= !again;
    buffer->collisions -= update->collision;
    if (!again) {
        if (!station->base.settings.single_buffer && buffer->retransmission.count >= buffer->most_keys)
            supersede(alphan, buffer->retransmission.first);
        fw_list_insert(&buffer->retransmission, update, NULL);
        alphan->objects[update->object].unacknowledged++;
    }
    /* Equation 3-6. */
    fw_station_arm(station, update, now_ns,
                   fw_round(fmin((double)station->status.timeout_ns * (update->resends + 1.0),
                                 (double)LONGEST_TIMEOUT_NS)));
}

void fw_alphan_on_timeout(fw_station *station, fw_update *update)
{
    fw_alphan *alphan = (fw_alphan *)station;
    /* A pipe would stop for good at a piece that was given up. */
    if (update->resends < station->base.settings.max_retransmissions || is_piece(update)) {
        if (update->resends % ALL_AGAIN_EVERY == ALL_AGAIN_EVERY - 1) update->unconfirmed = update->fragments;
        set_owed(buffer_of(alphan, update), update, update->unconfirmed);
        return;
    }
    station->status.keys_abandoned++;
    withdraw(alphan, update);
    fw_station_finish(station, update);
}

static void confirm(fw_alphan *alphan, fw_update *key)
{
    if (key->marks.incremental) {
        fw_alphan_stream *stream = &alphan->streams[key->source];
        uint8_t bytes[FW_MAX_UPDATE_BYTES];
        fw_out data = FW_OUT(bytes);
        fw_alphan_encode(key, &(fw_alphan_header){0}, &data);
        fw_alphan_base_set(&stream->acknowledged, key->sequence, bytes, data.size);
        stream->acknowledged_keys = key->order;
    }
    withdraw(alphan, key);
    fw_station_finish(&alphan->station, key);
}

/* Fragments of a whole that the receiver has not taken stay open, so that it is asked again. */
static void confirm_fragment(fw_update *key, unsigned fragment)
{
    uint32_t left = fragment < 32 ? key->unconfirmed & ~(UINT32_C(1) << fragment) : 0;
    if (left == 0) return;
    key->unconfirmed = left;
    if (key->owed & left) key->owed &= left;
}

static bool is_meant(const fw_update *key, unsigned object, const fw_alphan_header *header)
{
    return key->object == object && (uint16_t)key->sequence == header->sequence &&
           (!is_piece(key) || (uint16_t)key->fragment == header->count);
}

/* A fragment may be acknowledged while the rest of its key is still in the sending queue. */
static fw_update *find_key(fw_alphan *alphan, unsigned object, const fw_alphan_header *header,
                           bool of_fragment)
{
    for (size_t i = 0; i < alphan->used; i++) {
        fw_update *leaving = alphan->in_use[i]->sending.first, *key = alphan->in_use[i]->retransmission.first;
        if (of_fragment && leaving && leaving->unconfirmed && is_meant(leaving, object, header))
            return leaving;
        bool mixed = alphan->station.base.settings.single_buffer;
        if (alphan->objects[object].unacknowledged == 0 ||
            (key && !mixed && fw_subject_of(key->object) != fw_subject_of(object)))
            continue;
        for (; key; key = key->next)
            if (is_meant(key, object, header)) return key;
    }
    return NULL;
}

void fw_alphan_on_acknowledgement(fw_alphan *alphan, const fw_alphan_header *header, bool of_fragment)
{
    fw_update *key =
        find_key(alphan, header->object ^ alphan->from_wire[header->object], header, of_fragment);
    if (!key) return;
    if (of_fragment && !is_piece(key)) {
        confirm_fragment(key, header->count);
        return;
    }
    for (fw_update *older = is_piece(key) ? NULL : key->previous, *before;
         older && alphan->objects[key->object].unacknowledged > 1; older = before) {
        before = older->previous;
        if (older->object == key->object) supersede(alphan, older);
    }
    confirm(alphan, key);
}
