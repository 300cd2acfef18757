/* Events and key updates that have come. The network thread puts each lane in order; one application
 * thread takes them. A message that finds its slot still untaken is not acknowledged, so it comes again. */
#ifndef FW_TRANSPORT_INBOX_H
#define FW_TRANSPORT_INBOX_H

#include "link/frame.h"
#include "transport/key_bases.h"

#include <stdatomic.h>

/* An acknowledgement waits this long for others, or for a packet to ride in. */
#define FW_ACK_DELAY_NS FW_MS(100)

/* Zeroed, it is empty. */
typedef struct {
    fw_envelope slots[FW_MESSAGE_WINDOW];
    _Atomic bool untaken[FW_MESSAGE_WINDOW];
    uint16_t queue[FW_MESSAGE_WINDOW]; /* slots, in the order to take them */
    _Atomic int64_t queued;
    int64_t taken; /* the application's own */

    /* The network thread's own. */
    bool control;         /* as for an outbox */
    int64_t missing, end; /* the first number not received, and one past the highest that was */
    bool received[FW_MESSAGE_WINDOW], waiting[FW_MESSAGE_WINDOW];
    int64_t places[FW_LANES];
    int64_t unacknowledged, ack_due_ns;
    fw_key_base bases[FW_MAX_STREAMS][FW_KEPT_BASES]; /* by place */
} fw_inbox;

void fw_inbox_on_message(fw_inbox *inbox, int64_t now_ns, int64_t clock_offset_ns, fw_in *body);
void fw_inbox_fill(fw_inbox *inbox, int64_t now_ns, fw_packet *packet);
int64_t fw_inbox_deadline(const fw_inbox *inbox);

/* The key that an incremental frame of that time names, or NULL. */
const fw_key_base *fw_inbox_base(const fw_inbox *inbox, unsigned stream, uint8_t place, int64_t time_ns);

/* For a new far site. What is queued for the application stays. */
void fw_inbox_restart(fw_inbox *inbox);

/* For a transport that receives messages its own way: whether one more fits after those that it has promised
 * to take; and, if so, queues one. */
bool fw_inbox_has_room(const fw_inbox *inbox, int64_t promised);
void fw_inbox_hand_over(fw_inbox *inbox, const fw_envelope *message);

/* When the message that would be taken next was sent, or FW_NEVER. */
int64_t fw_inbox_next_sent(const fw_inbox *inbox);

bool fw_inbox_take(fw_inbox *inbox, fw_message *message);

#endif
