#include "sim/trials.h"

#include "base/numbers.h"

static bool join(fw_crowd *crowd, uint64_t seed, const fw_lane_def *network, const fw_writer_def *def,
                 size_t streams)
{
    bool made = fw_crowd_add_flow(crowd, seed, network);
    for (size_t i = 0; made && i < streams; i++)
        made = fw_crowd_add_stream(&crowd->flows[crowd->flow_count - 1], *def);
    return made;
}

bool fw_trial_begin(fw_crowd *crowd, uint64_t seed, const fw_lane_def *network, double rate_kbit,
                    const fw_writer_def *def, size_t streams)
{
    fw_crowd_clear(crowd);
    crowd->bottleneck.def =
        (fw_lane_def){.rate_kbit = rate_kbit, .queue_ns = FW_MS(200), .delay_ns = network->delay_ns};
    return join(crowd, seed, network, def, streams);
}

/* So that seeds meet a change at different points of every cycle. */
static double stagger_s(uint64_t seed)
{
    return fw_random_share(&(fw_random){seed});
}

fw_narrowing fw_trial_narrowing(fw_crowd *crowd, uint64_t seed, const fw_lane_def *network, size_t streams)
{
    fw_writer_def def = fw_writer_def_default();
    def.keys.every_samples = 20 * (uint32_t)streams;
    if (def.keys.every_samples == 0 || !fw_trial_begin(crowd, seed, network, 2000, &def, streams))
        return (fw_narrowing){NAN, NAN, NAN, NAN, NAN, NAN};
    fw_crowd_run(crowd, 2 + stagger_s(seed));
    crowd->bottleneck.def.rate_kbit = 150;
    fw_crowd_run(crowd, 1);
    fw_crowd_figures soon = fw_crowd_run(crowd, 1), later = fw_crowd_run(crowd, 5.5 + stagger_s(~seed));
    crowd->bottleneck.def.rate_kbit = 2000;
    fw_flow_figures after = fw_crowd_run(crowd, 4).flows[0];

    fw_crowd_flow *flow = &crowd->flows[0];
    int64_t keys = (int64_t)streams * (flow->streams[0].ticks / def.keys.every_samples);
    flow->stream_count = 0;
    fw_crowd_run(crowd, 1);
    return (fw_narrowing){soon.queue_p95_ms,
                          later.queue_p95_ms,
                          (double)(keys - (int64_t)flow->keys),
                          later.flows[0].off_percent[0],
                          after.thinning_until_s,
                          after.shedding_until_s};
}

double fw_trial_sharing(fw_crowd *crowd, uint64_t seed, const fw_lane_def *network, double rate_kbit,
                        bool pipes)
{
    fw_writer_def def = fw_writer_def_default();
    if (!fw_trial_begin(crowd, seed, network, rate_kbit, &def, 1) ||
        (pipes && !fw_crowd_add_pipe(&crowd->flows[0])))
        return NAN;
    fw_crowd_run(crowd, 4 + stagger_s(seed));
    if (!join(crowd, ~seed, network, &def, 1) || (pipes && !fw_crowd_add_pipe(&crowd->flows[1]))) return NAN;
    fw_crowd_run(crowd, 10);
    fw_crowd_figures both = fw_crowd_run(crowd, 10);
    double ratio = both.flows[0].kbit_per_s / both.flows[1].kbit_per_s;
    return fmax(ratio, 1 / ratio);
}

double fw_trial_download(fw_crowd *crowd, uint64_t seed, const fw_lane_def *network, double rate_kbit)
{
    double least[2] = {INFINITY, INFINITY};
    for (int thin = 0; thin < 2; thin++) {
        fw_writer_def def = fw_writer_def_default();
        def.thin = thin;
        if (!fw_trial_begin(crowd, seed, network, rate_kbit, &def, 1)) return NAN;
        fw_crowd_run(crowd, 2 + stagger_s(seed));
        crowd->downloading = !thin;
        for (int second = 0; second < (thin ? 1 : 15); second++)
            least[thin] = fmin(least[thin], fw_crowd_run(crowd, thin ? 10 : 1).flows[0].kbit_per_s);
    }
    return least[0] / least[1];
}
