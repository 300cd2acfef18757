/* A local stream: the servo thread puts samples in, and the network thread sends each at once, with as
 * much of the recent past as the loss calls for. */
#ifndef FW_TRANSPORT_OUTFLOW_H
#define FW_TRANSPORT_OUTFLOW_H

#include "base/history.h"
#include "link/path.h"

typedef struct {
    fw_history history;
    fw_layout layout;
    bool newest_only; /* its past is of no use to the far site, so nothing is repeated */

    /* The servo thread's own, on a cache line that the other thread never touches. */
    char apart[64];
    int64_t written_ns;
    char beyond[64];

    /* The network thread's own. */
    int64_t sent, sent_time_ns; /* the last sample that left, or was given up */
    int64_t period_ns;
    int64_t sent_at_ns, again_ns; /* when it left, and when to send it again if no other follows */
    int64_t credit_bytes;
} fw_outflow;

typedef struct {
    uint64_t sent, dropped;
} fw_outflow_counts;

/* `outflow` is zeroed. On failure fw_outflow_free() is still due. */
bool fw_outflow_init(fw_outflow *outflow, fw_layout layout, bool newest_only);
void fw_outflow_free(fw_outflow *outflow);

/* Servo thread. Numbers the record and dates it now_ns, which fw_outflow_in_order() has accepted. */
bool fw_outflow_in_order(const fw_outflow *outflow, int64_t now_ns);
void fw_outflow_put(fw_outflow *outflow, int64_t now_ns, fw_record *record);

/* Adds a frame if one is due and fits. */
void fw_outflow_fill(fw_outflow *outflow, unsigned stream, int64_t now_ns, const fw_outlook *outlook,
                     fw_packet *packet, fw_outflow_counts *counts);

/* For when there is no link: gives up all that waits. The newest is still sent when a link comes. */
void fw_outflow_skip(fw_outflow *outflow, int64_t now_ns, fw_outflow_counts *counts);

int64_t fw_outflow_deadline(const fw_outflow *outflow);

#endif
