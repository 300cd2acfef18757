#include "sim/rig.h"

fw_status fw_rig_open(fw_rig *rig, const fw_rig_def *def, fw_error *error)
{
    fw_pair_def pair = fw_pair_def_default(def->seed, &def->lanes[FW_CALLER]);
    pair.sides[FW_LISTENER].lane = def->lanes[FW_LISTENER];
    fw_pair_def_choose(&pair, def->protocol, &def->settings);
    for (int side = 0; side < 2; side++) {
        fw_lane_def *lane = &pair.sides[side].lane;
        pair.sides[side].site.recorder = def->recorder;
        lane->outage_ns = 0;
        /* Steps of the golden ratio spread any number of seeds evenly. */
        double share = (double)((def->seed - 1) * UINT64_C(0x9e3779b97f4a7c15) >> 11) * 0x1p-53;
        if (lane->trace)
            lane->trace_from_ns =
                fw_round(share * (double)lane->trace->rows[lane->trace->row_count - 1].time_ns);
    }
    fw_status status = fw_pair_init(&rig->pair, &pair, error);
    rig->sender = rig->pair.sides[FW_CALLER].site;
    rig->receiver = rig->pair.sides[FW_LISTENER].site;
    rig->streams = 0;
    while (status == FW_OK && (fw_site_get_status(rig->sender).state != FW_LINK_UP ||
                               fw_site_get_status(rig->receiver).state != FW_LINK_UP)) {
        if (rig->pair.now_ns > FW_SECONDS(60)) return FW_ERR_NO_ANSWER;
        fw_pair_run(&rig->pair, FW_MS(1));
    }
    for (int side = 0; side < 2; side++) {
        rig->pair.sides[side].lane.def.outage_ns = def->lanes[side].outage_ns;
        rig->pair.sides[side].lane.def.outage_at_ns += rig->pair.now_ns;
    }
    return status;
}

fw_status fw_rig_add_stream(fw_rig *rig, fw_writer_def def, fw_error *error)
{
    fw_reader_def in = fw_reader_def_default();
    in.stream = def.stream = (uint32_t)rig->streams++;
    in.max_channels = def.channel_count;
    in.hold_when_stale = true;
    fw_status status = fw_writer_open(rig->sender, &def, &rig->writers[def.stream], error);
    return status == FW_OK ? fw_reader_open(rig->receiver, &in, &rig->readers[def.stream], error) : status;
}
