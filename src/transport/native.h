/* The native transport: samples first, then messages and acknowledgements in the room that is left. */
#ifndef FW_TRANSPORT_NATIVE_H
#define FW_TRANSPORT_NATIVE_H

#include "playout/inflow.h"
#include "transport/inbox.h"
#include "transport/outbox.h"
#include "transport/outflow.h"

enum { FW_COUPLING_STREAM = FW_MAX_STREAMS, FW_WIRE_STREAMS };

/* Zeroed, it has no streams. Their owner may add them from any thread. */
typedef struct {
    fw_outflow *_Atomic outflows[FW_WIRE_STREAMS];
    fw_inflow *_Atomic inflows[FW_WIRE_STREAMS];
    _Atomic uint64_t writing; /* a bit for each outflow, set after the pointer */
    fw_outbox outbox;
    fw_inbox inbox;
    fw_outflow_counts counts;
    uint64_t clock_leaps;
    uint64_t expected, received, repaired, refused;
} fw_native;

void fw_native_on_frame(fw_native *native, int64_t now_ns, const fw_path_model *path, uint8_t type,
                        fw_in *body);

/* Fills a packet with as much as fits of what is due. */
void fw_native_fill(fw_native *native, int64_t now_ns, const fw_outlook *outlook, fw_packet *packet);

/* Whether fw_native_fill() would find anything. */
int64_t fw_native_deadline(const fw_native *native);

/* Instead of filling, while the link cannot carry. */
void fw_native_skip(fw_native *native, int64_t now_ns);

void fw_native_restart(fw_native *native);
void fw_native_describe(const fw_native *native, fw_site_status *status);

#endif
