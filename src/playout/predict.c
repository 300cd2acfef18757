#include "playout/predict.h"

#include "base/silence.h"

/* Speed is taken over at least this long, so that one encoder count does not look like a lunge. */
static const int64_t SPEED_BASE_NS = FW_MS(4);
static const double DAMPING_S = 0.2;

void fw_predict(const fw_history *history, const fw_record *last, int64_t ahead_ns, fw_sample *sample)
{
    /* The guess levels off, then is taken back, so a stream that has stopped rests on its last sample. */
    double lead_s = fw_seconds(fw_min(ahead_ns, FW_TRUSTED_FOR_NS));
    lead_s *= fw_trust(ahead_ns) * DAMPING_S / (DAMPING_S + lead_s);
    fw_record base;
    for (int64_t back = 1; back <= FW_PREDICTION_REACH && lead_s > 0; back++) {
        if (!fw_history_get(history, last->number - back, &base)) continue;
        int64_t span_ns = last->time_ns - base.time_ns;
        if (span_ns > FW_LONGEST_STEP_NS || !fw_same_layout(&base, last)) break;
        if (span_ns < SPEED_BASE_NS) continue;
        fw_record_blend(&base, last, 1 + lead_s / fw_seconds(span_ns), sample);
        return;
    }
    fw_record_to_sample(last, sample);
}
