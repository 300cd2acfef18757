/* What a sounding found, in each direction. docs/probe.md defines the figures. */
#ifndef FW_SIM_FINDINGS_H
#define FW_SIM_FINDINGS_H

#include "sim/lane.h"
#include "sim/sounding.h"

#define FW_MAY_MISS 0.001 /* of the ticks under a held delay */

typedef struct {
    double least_ms, median_ms, p90_ms, p99_ms, p999_ms, most_ms;
    double jitter_ms;
    double loss, loss_after_loss; /* the second is NAN if nothing was lost */
    double reordered, duplicated; /* shares of those that came */
    double longest_silence_ms;
    double faded;               /* the share of the time for which silence would fade a force */
    double in_gaps;             /* the share of ticks in runs of losses that are too long to bridge */
    double steady_ms;           /* by when nearly all other ticks have come, or can be interpolated */
    double rate_kbit, queue_ms; /* NAN if no limit was met */
    fw_lane_def likeness;       /* a simulated lane that behaves much the same */
} fw_way_findings;

typedef struct {
    fw_transit *rows; /* with the clocks taken out */
    size_t ticks;
    double hz, offered_kbit;
    double skew_ppm; /* by which the listener's clock is fast */
    fw_way_findings ways[2];
} fw_findings;

/* Returns FW_OK, FW_ERR_NO_MEMORY, or FW_ERR_EMPTY if too little has come. Free the rows either way. */
fw_status fw_findings_draw(const fw_sounding *sounding, fw_findings *findings, fw_error *error);

#endif
