/* The native transport: samples first, then acknowledgements, then all that can wait, within the rate that
 * congestion control allows. For each packet: prepare; if the deadline has come, fill; once it is sealed,
 * pay. */
#ifndef FW_TRANSPORT_NATIVE_H
#define FW_TRANSPORT_NATIVE_H

#include "transport/bulk.h"
#include "transport/congestion.h"
#include "transport/intake.h"
#include "transport/outflow.h"

/* Zeroed, it has no streams. Their owner may add them from any thread. */
typedef struct {
    fw_outflow *_Atomic outflows[FW_WIRE_STREAMS];
    _Atomic uint64_t writing; /* a bit for each outflow, set after the pointer */
    fw_intake intake;
    fw_inbox inbox;
    fw_bulk bulk;

    /* The network thread's own. */
    uint64_t clock_leaps;
    fw_congestion congestion;
    fw_pace pace;
    fw_bucket streams_bucket;
    fw_gauge streams_bytes, control_bytes;
    int64_t planned_ns;
    size_t streams_size,
        bulk_size;     /* what each costs in the packet being made; one of them pays the envelope */
    bool samples_left; /* that were due and did not fit, so the gate stays open */
} fw_native;

void fw_native_on_frame(fw_native *native, int64_t now_ns, const fw_path_model *path, uint8_t type,
                        fw_in *body);

void fw_native_prepare(fw_native *native, int64_t now_ns, const fw_path_model *path);

/* When there is something to send, or to prepare. */
int64_t fw_native_deadline(const fw_native *native);

/* Fills a packet with as much as fits of what is due. */
void fw_native_fill(fw_native *native, int64_t now_ns, fw_packet *packet);

/* For every sealed packet, whose datagram has `size` bytes. */
void fw_native_pay(fw_native *native, int64_t now_ns, int64_t counter, size_t size);

/* Instead of all that, while the link cannot carry. */
void fw_native_skip(fw_native *native, int64_t now_ns);

void fw_native_restart(fw_native *native);
void fw_native_describe(const fw_native *native, fw_site_status *status);

#endif
