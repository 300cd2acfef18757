/* Where the application's threads leave what is to be sent, and find what has come. A transport carries
 * between these and the link. */
#ifndef FW_TRANSPORT_ENDS_H
#define FW_TRANSPORT_ENDS_H

#include "transport/intake.h"
#include "transport/outflow.h"
#include "transport/parcels.h"

/* Who has something to send: a stream, by its number, or one of these. */
enum { FW_EVENTS_SOURCE = FW_WIRE_STREAMS, FW_PARCELS_SOURCE, FW_SOURCES = FW_PARCELS_SOURCE + FW_SENDERS };

/* Zeroed, it has no streams. Their owner may add them from any thread. */
typedef struct {
    fw_outflow *_Atomic outflows[FW_WIRE_STREAMS];
    _Atomic uint64_t writing; /* a bit for each outflow, set after the pointer */
    fw_intake intake;
    fw_inbox inbox;
    fw_outbox outbox;
    fw_parcels parcels;
    /* A local sample takes effect the lag after it was written, or after the end of its bucket. */
    _Atomic int64_t local_lag_ns, bucket_ns;
} fw_ends;

/* Takes the highest stream out of *left, so that the coupling's wave goes first. */
static inline fw_outflow *fw_next_outflow(const fw_ends *ends, uint64_t *left)
{
    uint32_t upper = (uint32_t)(*left >> 32);
    unsigned stream = (upper ? 32 + fw_bit_width(upper) : fw_bit_width((uint32_t)*left)) - 1;
    *left ^= UINT64_C(1) << stream % 64;
    return atomic_load_explicit(&ends->outflows[stream % 64], memory_order_relaxed);
}

#endif
