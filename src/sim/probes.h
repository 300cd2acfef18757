/* Small experiments for what TOAST's comparison of protocols argues. Both return as fw_rig_open() does. */
#ifndef FW_SIM_PROBES_H
#define FW_SIM_PROBES_H

#include "sim/rig.h"

/* An object moves for 100 ms, ends on a key, and rests for 1.4 s, 40 times. It is out of synchronisation from
 * that key until the receiver shows its value and keeps it. */
typedef struct {
    double mean_ms, deviation_ms, most_ms; /* of the stops that were made good */
    double for_good_percent;
} fw_out_of_sync;

fw_status fw_probe_stops(const fw_rig_def *def, fw_out_of_sync *result, fw_error *error);

/* The columns of table 3.6, each as a figure and as a verdict. The probe chooses its own networks. */
typedef struct {
    double burst_passed_percent; /* of five updates written at once, on a clean path */
    double held_ms;            /* an update's mean time to the application, less the path's, at 20 ± 10 ms */
    double spread_ms;          /* the standard deviation of that time; the path's is 5.8 */
    double last_keys_percent;  /* that come, at 10 % loss */
    double updates_per_packet; /* of four streams at 1 kHz */
    bool fast, keys, acknowledged, smoothing, aggregation;
} fw_features;

fw_status fw_probe_features(fw_protocol protocol, uint64_t seed, fw_recorder *recorder, fw_features *features,
                            fw_error *error);

#endif
