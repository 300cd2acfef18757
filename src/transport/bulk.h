/* All that can wait for the rate: messages, tables and pipes. Whichever has had the fewest bytes for its
 * priority goes next. They ride in the samples' packets, cut to the credit at hand, so no sample finds them
 * in its way. */
#ifndef FW_TRANSPORT_BULK_H
#define FW_TRANSPORT_BULK_H

#include "transport/outbox.h"
#include "transport/parcels.h"

/* Zero it, then set the first three. */
typedef struct {
    fw_outbox *outbox;
    fw_parcels *parcels;
    uint32_t mtu_bytes;

    fw_bucket bucket;                            /* its owner pays for each packet */
    size_t packet_bytes;                         /* of a packet that has no samples */
    double served[FW_SENDERS + 1], least_served; /* bytes over priority; the last is the messages' */
    fw_gauge message_bytes;
    bool waited; /* something was left waiting for credit; its owner clears this */
    int64_t prepared_ns;
    int64_t waiting_since_ns; /* without a break; 0 if nothing waits */
} fw_bulk;

void fw_bulk_set_rate(fw_bulk *bulk, int64_t now_ns, double rate);

void fw_bulk_pay(fw_bulk *bulk, int64_t now_ns, double bytes);

/* `owed`: bytes that the packet will cost so far. */
void fw_bulk_fill(fw_bulk *bulk, int64_t now_ns, const fw_outlook *outlook, bool repeats, double owed,
                  fw_packet *packet);

/* Before a packet is made: notes what waits. */
void fw_bulk_prepare(fw_bulk *bulk, int64_t now_ns);

/* When it wants a packet of its own. Messages do not before gate_ns. */
int64_t fw_bulk_deadline(const fw_bulk *bulk, int64_t gate_ns);

/* Whether a pipe has something to send. */
bool fw_bulk_piping(const fw_bulk *bulk, int64_t now_ns);

#endif
