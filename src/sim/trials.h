/* Set trials of congestion control, which the tests hold to limits and a benchmark prints. Each uses `crowd`
 * as its room to work in, and has a 200 ms queue. Figures are NAN if a site could not be made. */
#ifndef FW_SIM_TRIALS_H
#define FW_SIM_TRIALS_H

#include "sim/crowd.h"

/* Clears the crowd, and adds a flow with `streams` streams. */
bool fw_trial_begin(fw_crowd *crowd, uint64_t seed, const fw_lane_def *network, double rate_kbit,
                    const fw_writer_def *def, size_t streams);

/* The rate falls from 2 Mbit/s to 150 kbit/s, and is back 8 s later. 50 samples a second are keys. */
typedef struct {
    double queue_soon_ms, queue_later_ms; /* p95 in the second second, and from then on */
    double keys_lost, off_percent;
    double exact_after_s, unshed_after_s; /* the return */
} fw_narrowing;

fw_narrowing fw_trial_narrowing(fw_crowd *crowd, uint64_t seed, const fw_lane_def *network, size_t streams);

/* A second flow joins the first. Gives the larger rate over the smaller, from 10 to 20 s later. */
double fw_trial_sharing(fw_crowd *crowd, uint64_t seed, const fw_lane_def *network, double rate_kbit,
                        bool pipes);

/* A download joins an exact stream for 15 s. Gives the stream's rate in its worst second over its thin rate.
 */
double fw_trial_download(fw_crowd *crowd, uint64_t seed, const fw_lane_def *network, double rate_kbit);

#endif
