/* How well a held delay is kept, by the simulator's true time. Each of two sites sends a value that only
 * rises; the true delay of a tick is how long ago the far site had the value that is played. */
#ifndef FW_SIM_STEADINESS_H
#define FW_SIM_STEADINESS_H

#include "feelwire/hold.h"
#include "sim/lane.h"

typedef enum { FW_HELD_STREAM, FW_HELD_COUPLING, FW_HELD_ROOM, FW_HELD_KINDS } fw_held_kind;

typedef struct {
    fw_held_kind kind;
    fw_lane_def lanes[2];
    double skew_ppm;     /* of the second site's clock against the first's */
    int64_t holds_ns[2]; /* in the first half of the run, and in the second */
    int64_t duration_ns; /* up to an hour, from the first tick on which both play something */
    uint64_t seed;
    bool one_way; /* of a stream: only the first site sends */
} fw_steadiness_def;

/* Of what one site plays. A tick is off if its true delay is over 1 ms from the one that is set. */
typedef struct {
    uint64_t ticks, off, marked, off_unmarked;
    double mean_error_ms, worst_error_ms; /* of the ticks that are not marked */
    double largest_step_ms;               /* of the true delay, from one tick to the next */
} fw_steadiness;

/* FW_ERR_NO_ANSWER if the sites play nothing within a minute. */
fw_status fw_steadiness_run(const fw_steadiness_def *def, fw_steadiness results[2], fw_error *error);

#endif
