/* A linked pair of sites on a chosen protocol, with streams from the caller to the listener. */
#ifndef FW_SIM_RIG_H
#define FW_SIM_RIG_H

#include "feelwire/stream.h"
#include "sim/pair.h"

enum { FW_RIG_STREAMS = 4 };

typedef struct {
    fw_protocol protocol;
    fw_protocol_settings settings;
    fw_lane_def lanes[2]; /* from the caller, and back */
    uint64_t seed;
    fw_recorder *recorder; /* a simulated one, or NULL */
} fw_rig_def;

typedef struct {
    fw_pair pair;
    fw_site *sender, *receiver;
    size_t streams;
    fw_writer writers[FW_RIG_STREAMS];
    fw_reader readers[FW_RIG_STREAMS];
} fw_rig;

/* An outage is timed from when the sites have linked. Seed 1 starts at the beginning of a trace, and others
 * elsewhere. Returns FW_OK, FW_ERR_NO_ANSWER if the sites do not link within a minute, or why one could not
 * be made. Either way fw_pair_free() is due. */
fw_status fw_rig_open(fw_rig *rig, const fw_rig_def *def, fw_error *error);

/* Takes the next stream's number. Its reader plays the protocol's own way, and holds stale values. */
fw_status fw_rig_add_stream(fw_rig *rig, fw_writer_def def, fw_error *error);

static inline fw_status fw_rig_write(fw_rig *rig, size_t stream, bool key, const fw_sample *sample)
{
    return (key ? fw_write_key : fw_write)(rig->sender, rig->writers[stream],
                                           fw_pair_clock(&rig->pair, FW_CALLER), sample);
}

static inline fw_status fw_rig_read(fw_rig *rig, size_t stream, fw_reading *reading)
{
    return fw_read(rig->receiver, rig->readers[stream], fw_pair_clock(&rig->pair, FW_LISTENER), reading);
}

#endif
