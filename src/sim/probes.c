#include "sim/probes.h"

#include "base/numbers.h"
#include "sim/statistics.h"

#include <math.h>

enum { STOPS = 40, MOVING_MS = 100, RESTING_MS = 1400, SETTLING_MS = 2000 };
enum { BURSTS = 20, BURST = 5, SPACED = 200, SPACING_MS = 23, STEPS_PER_MS = 4, LAST_KEYS = 100 };
static const double STEP_M = 1e-4;

typedef struct {
    fw_rig rig;
    fw_sample sample;
    fw_reading reading;
    fw_message message;
} bench;

static fw_status set_up(bench *self, const fw_rig_def *def, size_t streams, fw_error *error)
{
    fw_pair_free(&self->rig.pair);
    self->sample.position_m.x = 0;
    fw_status status = fw_rig_open(&self->rig, def, error);
    while (status == FW_OK && self->rig.streams < streams)
        status = fw_rig_add_stream(&self->rig, fw_writer_def_default(), error);
    if (status == FW_OK) fw_pair_run(&self->rig.pair, FW_MS(SETTLING_MS));
    return status;
}

static void step(bench *self, bool key, int64_t then_ns)
{
    self->sample.position_m.x += STEP_M;
    for (size_t i = 0; i < self->rig.streams; i++) fw_rig_write(&self->rig, i, key, &self->sample);
    fw_pair_run(&self->rig.pair, then_ns);
}

/* How many steps have been played. */
static double steps_played(bench *self)
{
    fw_rig_read(&self->rig, 0, &self->reading);
    return self->reading.sample.position_m.x / STEP_M;
}

static unsigned take_keys(bench *self)
{
    unsigned keys = 0;
    while (fw_next_message(self->rig.receiver, &self->message) == FW_OK) keys++;
    return keys;
}

static double time_stop(bench *self)
{
    for (int ms = 1; ms < MOVING_MS; ms++) step(self, false, FW_MS(1)), steps_played(self);
    step(self, true, 0);
    int wrong_until_ms = 0;
    for (int ms = 0; ms < RESTING_MS; ms++, fw_pair_run(&self->rig.pair, FW_MS(1)))
        if (fabs(steps_played(self) - self->sample.position_m.x / STEP_M) > 0.02) wrong_until_ms = ms + 1;
    take_keys(self);
    return wrong_until_ms < RESTING_MS ? (double)wrong_until_ms : NAN;
}

fw_status fw_probe_stops(const fw_rig_def *def, fw_out_of_sync *result, fw_error *error)
{
    bench self = {0};
    double times_ms[STOPS], most_ms = NAN;
    fw_status status = set_up(&self, def, 1, error);
    for (int i = 0; status == FW_OK && i < STOPS; i++)
        most_ms = fmax(most_ms, times_ms[i] = time_stop(&self));
    fw_summary summary = fw_summarise(times_ms, status == FW_OK ? STOPS : 0, 1);
    *result = (fw_out_of_sync){summary.mean, summary.deviation, most_ms,
                               100 - 100.0 * (double)summary.count / STOPS};
    fw_pair_free(&self.rig.pair);
    return status;
}

static void probe_bursts(bench *self, fw_features *features)
{
    for (int i = 1; i <= BURSTS * BURST; i++) step(self, false, i % BURST ? FW_US(10) : FW_MS(300));
    features->burst_passed_percent =
        100.0 * (double)fw_site_get_status(self->rig.receiver).samples_received / (BURSTS * BURST);

    self->rig.pair.sides[FW_LISTENER].lane.def.loss = 1;
    step(self, true, FW_MS(300));
    features->acknowledged = fw_site_get_status(self->rig.sender).messages_pending > 0;
}

/* The updates are too far apart to overtake each other, so each is played. */
static void probe_timing(bench *self, fw_features *features)
{
    double times_ms[SPACED], path_ms = (double)self->rig.pair.sides[FW_CALLER].lane.def.delay_ns * 1e-6;
    size_t played = 0;
    for (int quarter = 0; played < SPACED && quarter < 2 * SPACED * SPACING_MS * STEPS_PER_MS; quarter++) {
        if (quarter % (SPACING_MS * STEPS_PER_MS) == 0) step(self, false, 0);
        for (double steps = steps_played(self) + 0.01; played < SPACED && steps >= (double)played + 1;
             played++)
            times_ms[played] = (double)quarter / STEPS_PER_MS - (double)(played * SPACING_MS) - path_ms;
        fw_pair_run(&self->rig.pair, FW_MS(1) / STEPS_PER_MS);
    }
    fw_summary summary = fw_summarise(times_ms + played / 2, played / 2, 1);
    features->held_ms = summary.mean;
    features->spread_ms = summary.deviation;
}

static void probe_keys(bench *self, fw_features *features)
{
    for (int i = 0; i < LAST_KEYS; i++) step(self, true, FW_SECONDS(1));
    features->last_keys_percent = 100.0 * take_keys(self) / LAST_KEYS;
}

static void probe_packing(bench *self, fw_features *features)
{
    uint64_t before = fw_site_get_status(self->rig.sender).packets_sent;
    for (int ms = 0; ms < 1000; ms++) step(self, false, FW_MS(1));
    fw_site_status status = fw_site_get_status(self->rig.sender);
    features->updates_per_packet = (double)status.samples_sent / (double)(status.packets_sent - before);
}

fw_status fw_probe_features(fw_protocol protocol, uint64_t seed, fw_recorder *recorder, fw_features *features,
                            fw_error *error)
{
    static const struct {
        void (*run)(bench *self, fw_features *features);
        double jitter_ms, loss;
        size_t streams;
        uint32_t max_update_count;
    } PROBES[] = {{probe_bursts, 0, 0, 1, 1},
                  {probe_timing, 10, 0, 1, 1},
                  {probe_keys, 0, 0.1, 1, 1},
                  {probe_packing, 0, 0, FW_RIG_STREAMS, 5}};
    bench self = {0};
    fw_rig_def def = {protocol, fw_protocol_settings_default(), .seed = seed, .recorder = recorder};
    /* Time for a key and two retransmissions, as the thesis assumes. */
    def.settings.bucket_ns = FW_MS(2), def.settings.enforced_delay_ns = FW_MS(200);
    fw_status status = FW_OK;
    for (size_t i = 0; status == FW_OK && i < FW_COUNT(PROBES); i++) {
        def.lanes[0] = def.lanes[1] = (fw_lane_def){
            .delay_ns = FW_MS(20), .jitter_ns = FW_MS(PROBES[i].jitter_ms), .loss = PROBES[i].loss};
        def.settings.max_update_count = PROBES[i].max_update_count;
        status = set_up(&self, &def, PROBES[i].streams, error);
        if (status == FW_OK) PROBES[i].run(&self, features);
    }
    fw_pair_free(&self.rig.pair);
    if (status != FW_OK) return status;
    features->fast = features->burst_passed_percent == 100 && features->held_ms < 3;
    features->keys = features->last_keys_percent >= 98;
    features->smoothing = features->spread_ms < 3;
    features->aggregation = features->updates_per_packet > 1.5;
    return FW_OK;
}
