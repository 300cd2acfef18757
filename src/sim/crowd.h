/* Pairs of sites whose callers stream simulated hands through one bottleneck, and what comes of it. */
#ifndef FW_SIM_CROWD_H
#define FW_SIM_CROWD_H

#include "feelwire/large.h"
#include "sim/download.h"
#include "sim/pair.h"
#include "sim/scribble.h"

enum { FW_CROWD_FLOWS = 2, FW_CROWD_STREAMS = 8, FW_CROWD_MEMORY = 2048 };

typedef struct {
    fw_writer writer;
    fw_reader reader;
    fw_bound bound;
    fw_scribble hand;
    fw_vec3 written[FW_CROWD_MEMORY][2]; /* position and force, by tick */
    int64_t ticks;
} fw_crowd_stream;

typedef struct {
    fw_pair pair;
    size_t stream_count;
    fw_crowd_stream streams[FW_CROWD_STREAMS];
    fw_pipe_writer pipe_writer; /* if it is open, it is kept full */
    fw_pipe_reader pipe_reader;
    uint64_t keys; /* that have come */
} fw_crowd_flow;

/* Zeroed, it has no flows and no rate limit. Its fields may be changed at any time. */
typedef struct {
    fw_lane bottleneck;
    bool downloading;
    fw_download download;
    int64_t now_ns;
    size_t flow_count;
    fw_crowd_flow flows[FW_CROWD_FLOWS];
} fw_crowd;

typedef struct {
    double kbit_per_s;                    /* offered by the caller */
    double large_kbit_per_s;              /* that came whole */
    double off_percent[FW_CROWD_STREAMS]; /* of ticks played outside the bound */
    fw_fidelity worst[FW_CROWD_STREAMS];
    fw_shedding most_shed;
    double shedding_until_s, thinning_until_s; /* the last time that it did, from the stretch's start; or 0 */
} fw_flow_figures;

typedef struct {
    double queue_p95_ms, queue_most_ms, download_kbit_per_s;
    fw_flow_figures flows[FW_CROWD_FLOWS];
} fw_crowd_figures;

/* These give false if memory runs out or a definition is refused. `network` has no rate limit of its own. */
bool fw_crowd_add_flow(fw_crowd *crowd, uint64_t seed, const fw_lane_def *network);
bool fw_crowd_add_stream(fw_crowd_flow *flow, fw_writer_def def);
bool fw_crowd_add_pipe(fw_crowd_flow *flow);

/* Frees the flows, and leaves it zeroed. */
void fw_crowd_clear(fw_crowd *crowd);

fw_crowd_figures fw_crowd_run(fw_crowd *crowd, double seconds);

#endif
