#include "transport/outbox.h"

#include "base/numbers.h"
#include "transport/inbox.h"

enum { LEAST_COPIES = 2, MOST_COPIES = 8 };
static const int64_t LEAST_GAP_NS = FW_US(800), MOST_GAP_NS = FW_MS(20);
static const int64_t WAIT_FOR_RIDE_NS = FW_MS(2), LONGEST_ROUND_NS = FW_SECONDS(2);

/* After this many rounds the far site is gone or has no room. The oldest message then asks for all. */
enum { ROUNDS_BEFORE_PARKING = 3 };
static const int64_t ASK_EVERY_NS = FW_MS(400);

int64_t fw_outbox_post(fw_outbox *outbox, uint8_t lane, int64_t now_ns, const void *payload, size_t size)
{
    if (atomic_fetch_add(&outbox->used, 1) >= FW_MESSAGE_WINDOW) {
        atomic_fetch_sub(&outbox->used, 1);
        return 0;
    }
    int64_t index = atomic_fetch_add(&outbox->posted, 1);
    fw_envelope *slot = &outbox->slots[index % FW_MESSAGE_WINDOW];
    slot->time_ns = now_ns;
    slot->lane = lane;
    slot->size = (uint16_t)size;
    if (size > 0) memcpy(slot->payload, payload, size);
    atomic_store_explicit(&outbox->ready[index % FW_MESSAGE_WINDOW], index + 1, memory_order_release);
    return index + 1;
}

static bool one_waits(const fw_outbox *outbox)
{
    return atomic_load_explicit(&outbox->ready[outbox->admitted % FW_MESSAGE_WINDOW], memory_order_acquire) ==
           outbox->admitted + 1;
}

static void admit(fw_outbox *outbox)
{
    for (; one_waits(outbox); outbox->admitted++) {
        fw_envelope *slot = &outbox->slots[outbox->admitted % FW_MESSAGE_WINDOW];
        slot->place = outbox->places[slot->lane]++;
        outbox->deliveries[outbox->admitted % FW_MESSAGE_WINDOW] = (fw_delivery){0};
        outbox->ride_ns = outbox->due_ns = 0;
    }
}

static unsigned copies_wanted(const fw_outlook *outlook)
{
    return (unsigned)fw_max(1 + fw_outlook_repeats(outlook, MOST_COPIES - 1), LEAST_COPIES);
}

static void end_round(fw_delivery *delivery, const fw_outlook *outlook)
{
    delivery->copies = 0;
    delivery->rounds++;
    int64_t wait_ns = outlook->answer_within_ns + 2 * FW_ACK_DELAY_NS;
    if (delivery->rounds > ROUNDS_BEFORE_PARKING) wait_ns = fw_max(wait_ns, ASK_EVERY_NS);
    delivery->due_ns = delivery->round_began_ns + fw_min(wait_ns, LONGEST_ROUND_NS);
}

static void send_copy(fw_outbox *outbox, int64_t index, int64_t now_ns, const fw_outlook *outlook,
                      fw_packet *packet)
{
    fw_delivery *delivery = &outbox->deliveries[index % FW_MESSAGE_WINDOW];
    const fw_envelope *slot = &outbox->slots[index % FW_MESSAGE_WINDOW];
    if (delivery->rounds >= ROUNDS_BEFORE_PARKING && index > outbox->oldest) {
        delivery->due_ns = FW_NEVER;
        return;
    }
    if (delivery->copies > 0 && !fw_pacer_has_spare(&outbox->pacer, now_ns)) {
        end_round(delivery, outlook);
        return;
    }
    if (now_ns < fw_pacer_free_ns(&outbox->pacer) || packet->size + slot->size > FW_MAX_PLAIN) return;

    uint8_t bytes[FW_MAX_FRAME_BODY];
    fw_out body = FW_OUT(bytes);
    fw_put_varint(&body, (uint64_t)(index - outbox->base));
    fw_put_uint(&body, slot->lane, 1);
    fw_put_varint(&body, (uint64_t)slot->place);
    fw_put_time(&body, slot->time_ns);
    fw_put_bytes(&body, slot->payload, slot->size);
    if (!fw_packet_add(packet, FW_FRAME_MESSAGE, &body)) return;

    fw_pacer_pay(&outbox->pacer, now_ns, body.size);
    if (delivery->copies++ == 0) delivery->round_began_ns = now_ns;

    /* The gaps widen, so the first repeats are quick and the last ones outlast a burst. */
    int64_t gap_ns = fw_round(delivery->copies * fw_clamp(outlook->burst, 1, 100) * 0.4e6);
    delivery->due_ns = now_ns + fw_within(gap_ns, LEAST_GAP_NS, MOST_GAP_NS);
    if (delivery->copies >= copies_wanted(outlook)) end_round(delivery, outlook);
}

static void find_deadlines(fw_outbox *outbox)
{
    int64_t ride_ns = FW_NEVER, due_ns = FW_NEVER;
    for (int64_t index = outbox->oldest; index < outbox->admitted; index++) {
        const fw_delivery *delivery = &outbox->deliveries[index % FW_MESSAGE_WINDOW];
        if (delivery->acknowledged) continue;
        ride_ns = fw_min(ride_ns, delivery->due_ns);
        due_ns = fw_min(due_ns, delivery->due_ns + WAIT_FOR_RIDE_NS); /* a first copy is due since time 0 */
    }
    int64_t paced_ns = fw_pacer_free_ns(&outbox->pacer);
    outbox->ride_ns = fw_max(ride_ns, paced_ns);
    outbox->due_ns = fw_max(ride_ns == 0 ? 0 : due_ns, paced_ns);
}

void fw_outbox_fill(fw_outbox *outbox, int64_t now_ns, const fw_outlook *outlook, fw_packet *packet)
{
    admit(outbox);
    fw_pacer_steer(&outbox->pacer, now_ns, outlook);
    if (now_ns < (packet->size > 0 ? outbox->ride_ns : outbox->due_ns)) return;
    for (int64_t index = outbox->oldest; index < outbox->admitted; index++) {
        const fw_delivery *delivery = &outbox->deliveries[index % FW_MESSAGE_WINDOW];
        if (!delivery->acknowledged && delivery->due_ns <= now_ns)
            send_copy(outbox, index, now_ns, outlook, packet);
    }
    find_deadlines(outbox);
}

static void acknowledge(fw_outbox *outbox, int64_t index)
{
    if (index >= outbox->oldest && index < outbox->admitted)
        outbox->deliveries[index % FW_MESSAGE_WINDOW].acknowledged = true;
}

void fw_outbox_on_ack(fw_outbox *outbox, fw_in *body)
{
    int64_t missing = outbox->base + fw_get_varint(body);
    if (body->failed || missing > outbox->admitted) return;
    if (missing > outbox->oldest) {
        atomic_fetch_sub(&outbox->used, missing - outbox->oldest);
        outbox->oldest = missing;
        for (int64_t index = missing; index < outbox->admitted; index++) {
            fw_delivery *delivery = &outbox->deliveries[index % FW_MESSAGE_WINDOW];
            if (delivery->due_ns == FW_NEVER) delivery->due_ns = 0;
            delivery->rounds = 0;
        }
    }
    for (size_t bit = 0; bit < 8 * body->left; bit++)
        if (body->bytes[bit / 8] >> bit % 8 & 1) acknowledge(outbox, missing + 1 + (int64_t)bit);
    find_deadlines(outbox);
}

void fw_outbox_restart(fw_outbox *outbox)
{
    outbox->base = outbox->admitted = outbox->oldest;
    memset(outbox->places, 0, sizeof outbox->places);
}

int64_t fw_outbox_deadline(const fw_outbox *outbox)
{
    return one_waits(outbox) ? 0 : outbox->due_ns;
}
