#include "transport/inbox.h"

#include "base/numbers.h"

enum { ACK_AT_ONCE_AFTER = 64 };
static const int64_t ACK_EARLY_NS = FW_MS(40);

static bool payload_valid(uint64_t lane, fw_in payload)
{
    if (lane == FW_EVENT_LANE) return payload.left <= FW_MAX_EVENT_BYTES;
    fw_record record;
    return lane < FW_LANES && payload.left <= FW_MAX_PAYLOAD && fw_values_read(&record, &payload);
}

static void enqueue(fw_inbox *inbox, uint16_t at)
{
    int64_t queued = atomic_load_explicit(&inbox->queued, memory_order_relaxed);
    inbox->queue[queued % FW_MESSAGE_WINDOW] = at;
    atomic_store_explicit(&inbox->queued, queued + 1, memory_order_release);
}

bool fw_inbox_has_room(const fw_inbox *inbox, int64_t promised)
{
    int64_t number = atomic_load_explicit(&inbox->queued, memory_order_relaxed) + promised;
    return promised < FW_MESSAGE_WINDOW &&
           !atomic_load_explicit(&inbox->untaken[number % FW_MESSAGE_WINDOW], memory_order_acquire);
}

void fw_inbox_hand_over(fw_inbox *inbox, const fw_envelope *message)
{
    uint16_t at = (uint16_t)(atomic_load_explicit(&inbox->queued, memory_order_relaxed) % FW_MESSAGE_WINDOW);
    memcpy(&inbox->slots[at], message, offsetof(fw_envelope, payload) + message->size);
    atomic_store_explicit(&inbox->untaken[at], true, memory_order_relaxed);
    enqueue(inbox, at);
}

/* Queues the message `number` if its turn has come, and those of its lane that waited for it. */
static void release(fw_inbox *inbox, int64_t number, uint8_t lane)
{
    for (; number < inbox->end; number++) {
        uint16_t at = (uint16_t)(number % FW_MESSAGE_WINDOW);
        if (!inbox->waiting[at] || inbox->slots[at].lane != lane) continue;
        if (inbox->slots[at].place != inbox->places[lane]) return;
        inbox->places[lane]++;
        inbox->waiting[at] = false;
        enqueue(inbox, at);
    }
}

void fw_inbox_on_message(fw_inbox *inbox, int64_t now_ns, int64_t clock_offset_ns, fw_in *body)
{
    int64_t number = fw_get_varint(body);
    uint64_t marked = fw_get_uint(body, 1), lane = marked & (FW_COLLISION_BIT - 1);
    int64_t place = number - fw_get_varint(body), time_ns = fw_get_time(body);
    if (body->failed || place < 0 || number >= inbox->missing + FW_MESSAGE_WINDOW) return;

    /* A duplicate may mean that the last acknowledgement was lost. */
    if (inbox->unacknowledged++ == 0) inbox->ack_due_ns = now_ns + FW_ACK_DELAY_NS;
    if (inbox->unacknowledged >= ACK_AT_ONCE_AFTER) inbox->ack_due_ns = now_ns;
    size_t at = (size_t)(number % FW_MESSAGE_WINDOW);
    if (number < inbox->missing || inbox->received[at] ||
        atomic_load_explicit(&inbox->untaken[at], memory_order_acquire) || !payload_valid(lane, *body))
        return;

    fw_envelope *slot = &inbox->slots[at];
    slot->time_ns = fw_min(time_ns - clock_offset_ns, now_ns);
    slot->place = place;
    slot->lane = (uint8_t)lane;
    slot->collision = marked & FW_COLLISION_BIT;
    slot->size = (uint16_t)body->left;
    memcpy(slot->payload, body->bytes, body->left);
    if (lane != FW_EVENT_LANE) fw_key_base_set(&inbox->bases[lane][place % FW_KEPT_BASES], slot, time_ns);
    atomic_store_explicit(&inbox->untaken[at], true, memory_order_relaxed);
    inbox->received[at] = inbox->waiting[at] = true;
    inbox->end = fw_max(inbox->end, number + 1);
    for (; inbox->received[inbox->missing % FW_MESSAGE_WINDOW]; inbox->missing++)
        inbox->received[inbox->missing % FW_MESSAGE_WINDOW] = false;
    release(inbox, number, slot->lane);
}

const fw_key_base *fw_inbox_base(const fw_inbox *inbox, unsigned stream, uint8_t place, int64_t time_ns)
{
    if (stream >= FW_MAX_STREAMS) return NULL;
    const fw_key_base *base = &inbox->bases[stream][place % FW_KEPT_BASES];
    return base->ordinal > 0 && (uint8_t)(base->ordinal - 1) == place && base->time_ns <= time_ns ? base
                                                                                                  : NULL;
}

int64_t fw_inbox_deadline(const fw_inbox *inbox)
{
    return inbox->unacknowledged ? inbox->ack_due_ns : FW_NEVER;
}

void fw_inbox_fill(fw_inbox *inbox, int64_t now_ns, fw_packet *packet)
{
    if (now_ns + (packet->size > 0 ? ACK_EARLY_NS : 0) < fw_inbox_deadline(inbox)) return;
    uint8_t bytes[8 + FW_MESSAGE_WINDOW / 8];
    fw_out body = FW_OUT(bytes);
    fw_put_varint(&body, (uint64_t)inbox->missing);
    for (int64_t first = inbox->missing + 1; first < inbox->end; first += 8) {
        unsigned byte = 0;
        for (int64_t number = first; number < fw_min(first + 8, inbox->end); number++)
            byte |= (unsigned)inbox->received[number % FW_MESSAGE_WINDOW] << (number - first);
        fw_put_uint(&body, byte, 1);
    }
    if (fw_packet_add(packet, inbox->control ? FW_FRAME_CONTROL_ACK : FW_FRAME_ACK, &body))
        inbox->unacknowledged = 0;
}

void fw_inbox_restart(fw_inbox *inbox)
{
    for (size_t at = 0; at < FW_MESSAGE_WINDOW; at++) {
        if (inbox->waiting[at]) atomic_store_explicit(&inbox->untaken[at], false, memory_order_relaxed);
        inbox->received[at] = inbox->waiting[at] = false;
    }
    inbox->missing = inbox->end = inbox->unacknowledged = 0;
    memset(inbox->places, 0, sizeof inbox->places);
    memset(inbox->bases, 0, sizeof inbox->bases);
}

int64_t fw_inbox_next_sent(const fw_inbox *inbox)
{
    return inbox->taken == atomic_load_explicit(&inbox->queued, memory_order_acquire)
               ? FW_NEVER
               : inbox->slots[inbox->queue[inbox->taken % FW_MESSAGE_WINDOW]].time_ns;
}

bool fw_inbox_take(fw_inbox *inbox, fw_message *message)
{
    if (inbox->taken == atomic_load_explicit(&inbox->queued, memory_order_acquire)) return false;
    uint16_t at = inbox->queue[inbox->taken++ % FW_MESSAGE_WINDOW];
    const fw_envelope *slot = &inbox->slots[at];
    bool is_event = slot->lane == FW_EVENT_LANE;
    message->kind = is_event ? FW_EVENT : FW_KEY_UPDATE;
    message->collision = !is_event && slot->collision;
    message->sent_ns = slot->time_ns;
    message->stream = is_event ? 0 : slot->lane;
    message->size = is_event ? slot->size : 0;
    memcpy(message->bytes, slot->payload, message->size);
    message->bytes[message->size] = 0;
    fw_record record;
    if (!is_event && fw_values_read(&record, &(fw_in){slot->payload, slot->size, false}))
        fw_record_to_sample(&record, &message->sample);
    atomic_store_explicit(&inbox->untaken[at], false, memory_order_release);
    return true;
}
