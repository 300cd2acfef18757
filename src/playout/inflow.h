/* A far stream's samples, on their way from the network thread, which admits them, to the servo thread. */
#ifndef FW_PLAYOUT_INFLOW_H
#define FW_PLAYOUT_INFLOW_H

#include "playout/predict.h"
#include "playout/tuner.h"

enum { FW_INFLOW_SAMPLES = 2048 }; /* the largest buffer at 5 kHz */

typedef struct {
    fw_history history;
    _Atomic int64_t first;      /* the lowest number that the present far site's samples can have */
    _Atomic int64_t arrived_ns; /* when the newest one came */
    _Atomic int64_t fastest_ns; /* transits, as the tuner gives them */
    _Atomic int64_t recent_ns;
    _Atomic int64_t wanted_ns;
    _Atomic bool settling;     /* the tuner is new to this path */
    _Atomic bool shedding;     /* the writer is, on a narrow link, and so removes the queues that it meets */
    _Atomic int64_t latest_ns; /* the transit that the newest sample would have needed */
    _Atomic uint32_t marks; /* an fw_alphan_marks: payload, application type and incremental, a byte each */

    /* The network thread's own. */
    fw_tuner tuner;
    bool started;
    int64_t newest_time_ns, period_ns;
    int64_t wait_ns; /* how long the writer now lets a sample wait for a packet */
} fw_inflow;

/* `inflow` is zeroed. On failure fw_inflow_free() is still due. */
bool fw_inflow_init(fw_inflow *inflow, size_t max_values);
void fw_inflow_free(fw_inflow *inflow);

/* The next sample will be another far site's, with a clock of its own. */
void fw_inflow_restart(fw_inflow *inflow);

/* The full number for a sample whose lowest `bits` came, or 0 if it is too old to use. */
int64_t fw_inflow_number(const fw_inflow *inflow, uint32_t low, unsigned bits, int64_t time_ns);

/* For a transport that numbers samples as it passes them on. */
int64_t fw_inflow_next_number(const fw_inflow *inflow);

/* For each frame with a new newest sample, before that is admitted. */
void fw_inflow_note_wait(fw_inflow *inflow, int64_t wait_ns, bool thinned);

/* `direct`: the sample was the newest in its packet. False if it is a duplicate or too old. */
bool fw_inflow_admit(fw_inflow *inflow, int64_t arrived_ns, const fw_record *record, bool direct);

/* When a servo thread first saw the newest sample, by its own clock, which may trail the network thread's. */
typedef struct {
    int64_t number, since_ns;
} fw_watch;

/* How long the stream has been silent, by whichever clock says longer, or without end if its newest sample is
 * too old to act on. */
int64_t fw_inflow_silence(const fw_inflow *inflow, fw_watch *watch, int64_t now_ns, const fw_record *newest);

/* Follows the spacing of a stream's samples; starts from 0. */
int64_t fw_follow_period(int64_t period_ns, int64_t elapsed_ns, int64_t samples);

#endif
