/* One run of a comparison: the same traffic, which the seed fixes, on one protocol and one network. */
#ifndef FW_SIM_CONTEST_H
#define FW_SIM_CONTEST_H

#include "sim/rig.h"
#include "sim/score.h"
#include "sim/tally.h"

enum { FW_CURVE_POINTS = 10, FW_CURVE_STREAMS = 2, FW_GRAPHIC_HZ = 30 };

typedef struct {
    int64_t tick;
    size_t size;
} fw_contest_event;

typedef struct {
    fw_rig_def rig;
    int64_t ticks;
    double hz;

    bool haptic;                    /* there is a stream of position and force, which comes first */
    const fw_tick *motion;          /* its values, or NULL for a simulated hand */
    const fw_contest_event *marked; /* its own events, in order */
    size_t marked_count;
    bool thin, incremental;
    size_t graphic_objects; /* each sends a transformation matrix, FW_GRAPHIC_HZ times a second */
    double key_share, events_per_s;
    bool counts_updates;
} fw_contest_def;

typedef struct {
    fw_score score;
    fw_delays events, keys;
    double event_faults, kbit_per_s, bare_kbit_per_s, packets_per_s, retransmissions_per_s, late_per_s;
    /* What had come of the first streams after each tenth of the run. Updates are counted only if asked for.
     */
    double updates_by[FW_CURVE_STREAMS][FW_CURVE_POINTS], keys_by[FW_CURVE_STREAMS][FW_CURVE_POINTS];
} fw_contest;

/* Returns as fw_rig_open() does. */
fw_status fw_contest_run(const fw_contest_def *def, fw_contest *contest, fw_error *error);

#endif
