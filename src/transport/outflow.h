/* A local stream: the servo thread puts samples in, and the network thread sends each at once, with as
 * much of the recent past as the loss calls for; or fewer, if the stream is thin or the link narrow. */
#ifndef FW_TRANSPORT_OUTFLOW_H
#define FW_TRANSPORT_OUTFLOW_H

#include "transport/bucket.h"
#include "transport/key_marker.h"
#include "transport/outbox.h"
#include "transport/repeats.h"
#include "transport/shedding.h"
#include "transport/thinner.h"

enum { FW_OUTFLOW_SAMPLES = 1024, FW_USUAL_FRAME_HEADER = 2 };

typedef struct {
    fw_history history;
    fw_layout layout;
    uint32_t stream, priority;
    bool newest_only; /* its past is of no use to the far site, so nothing is repeated */
    bool thin, keys_at_pauses;
    fw_bound bound;
    fw_alphan_marks marks;

    /* The servo thread's own, on cache lines that the other thread never touches. */
    char apart[64];
    int64_t written_ns;
    fw_key_marker marker;
    char beyond[64];

    /* The network thread's own. */
    int64_t sent;                      /* the last sample that left, or was given up */
    int64_t sent_number, sent_time_ns; /* the last that left */
    int64_t seen, seen_ns;             /* the newest sample, and when this thread first saw it */
    int64_t period_ns;
    int64_t sent_at_ns, again_ns; /* when it left, and when to send it again if no other follows */
    int64_t pause_ns;             /* when it becomes a key if no other follows */
    fw_repeats repeats;
    fw_thinner thinner;

    fw_bucket share;
    double newest_bytes, earlier_bytes; /* what a frame's first sample, and each other one, usually takes */
    fw_gauge used, frames;
    int64_t until_ns[FW_COARSE + 1]; /* how long each fidelity is still reported */
    _Atomic fw_fidelity fidelity;
    _Atomic uint64_t thinned;
} fw_outflow;

typedef struct {
    uint64_t sent, dropped, thinned;
} fw_outflow_counts;

/* What all of a site's streams go by. */
typedef struct {
    fw_outlook outlook;
    fw_plan plan;
    int64_t gate_ns; /* no frame leaves before this, unless it is urgent */
    fw_outflow_counts counts;
} fw_pace;

/* `outflow` is zeroed, and `def` valid. On failure fw_outflow_free() is still due. */
bool fw_outflow_init(fw_outflow *outflow, const fw_writer_def *def, bool newest_only);
void fw_outflow_free(fw_outflow *outflow);

/* Servo thread. Numbers the record and dates it now_ns, which fw_outflow_in_order() has accepted. */
bool fw_outflow_in_order(const fw_outflow *outflow, int64_t now_ns);
void fw_outflow_put(fw_outflow *outflow, int64_t now_ns, fw_record *record);

/* Network thread, like the rest. Looks at new samples, and makes a key of the last one before a pause. */
void fw_outflow_prepare(fw_outflow *outflow, int64_t now_ns, fw_outbox *outbox);

/* Adds the frames that are due, incremental if `base` is not NULL and makes them shorter. False if one did
 * not fit. */
bool fw_outflow_fill(fw_outflow *outflow, int64_t now_ns, fw_pace *pace, const fw_key_base *base,
                     fw_packet *packet);

/* For when there is no link: gives up all that waits. The newest is still sent when a link comes. Returns how
 * many that were. */
uint64_t fw_outflow_skip(fw_outflow *outflow, int64_t now_ns);

/* For a transport that takes samples from the history itself: those up to `newest` are dealt with; and the
 * last one before a pause becomes a key, if the rules say so. */
void fw_outflow_note_gone(fw_outflow *outflow, int64_t now_ns, int64_t newest);
void fw_outflow_key_pause(fw_outflow *outflow, int64_t now_ns, fw_outbox *outbox);

int64_t fw_outflow_deadline(const fw_outflow *outflow, const fw_pace *pace);

/* What it wants, `seconds` after the last call; and what it gets. */
fw_claim fw_outflow_claim(fw_outflow *outflow, int64_t now_ns, double seconds, const fw_outlook *outlook);
void fw_outflow_grant(fw_outflow *outflow, int64_t now_ns, double rate);

#endif
