/* Events and key updates on their way out. Any thread posts; the network thread sends each in several
 * packets in a row, without waiting to hear of a loss, and again in rounds until it is acknowledged.
 * When it is full, posting fails and nothing is dropped. */
#ifndef FW_TRANSPORT_OUTBOX_H
#define FW_TRANSPORT_OUTBOX_H

#include "link/path.h"
#include "transport/message.h"
#include "transport/pacer.h"

#include <stdatomic.h>

typedef struct {
    int64_t due_ns, round_began_ns;
    unsigned rounds;
    unsigned copies; /* in this round */
    bool acknowledged;
} fw_delivery;

/* Zeroed, it is empty. */
typedef struct {
    _Atomic int64_t used, posted;
    _Atomic int64_t ready[FW_MESSAGE_WINDOW]; /* 1 + the index of the message that the slot holds whole */
    fw_envelope slots[FW_MESSAGE_WINDOW];

    /* The network thread's own. Messages from `oldest` up to `admitted` are in flight. */
    int64_t oldest, admitted;
    int64_t base; /* the index that is number 0 on the wire */
    int64_t places[FW_LANES];
    fw_delivery deliveries[FW_MESSAGE_WINDOW];
    int64_t ride_ns, due_ns; /* when a copy may next join a packet, and when one must leave by itself */
    fw_pacer pacer;
} fw_outbox;

/* Returns how many messages have been posted, this one included, or 0 if there is no room. */
int64_t fw_outbox_post(fw_outbox *outbox, uint8_t lane, int64_t now_ns, const void *payload, size_t size);

void fw_outbox_fill(fw_outbox *outbox, int64_t now_ns, const fw_outlook *outlook, fw_packet *packet);
void fw_outbox_on_ack(fw_outbox *outbox, fw_in *body);

/* A new far site gets all that the last one did not acknowledge in order, numbered from 0. */
void fw_outbox_restart(fw_outbox *outbox);

int64_t fw_outbox_deadline(const fw_outbox *outbox);

static inline uint64_t fw_outbox_pending(const fw_outbox *outbox)
{
    return (uint64_t)atomic_load(&outbox->used);
}

#endif
