#include "playout/predict.h"

#include "base/silence.h"
#include "base/vec.h"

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

/* If the update that ends a steep rise is lost, a free line would be a spike. */
static fw_vec3 extend(fw_vec3 before, fw_vec3 last, double steps)
{
    const double most_share = 0.25;
    fw_vec3 step = fw_sub(last, before);
    double length = fw_length(step);
    return length > 0 ? fw_add_scaled(last, step, fmin(steps, most_share * fw_length(last) / length)) : last;
}

void fw_predict_line(const fw_record *before, const fw_record *last, int64_t ahead_ns, fw_sample *sample)
{
    int64_t span_ms = last->time_ns / FW_MS(1) - before->time_ns / FW_MS(1);
    if (span_ms <= 0 || FW_MS(span_ms) > FW_LONGEST_STEP_NS || !fw_same_layout(before, last)) {
        fw_record_to_sample(last, sample);
        return;
    }
    double steps = (double)fw_min(ahead_ns, FW_TRUSTED_FOR_NS) * fw_trust(ahead_ns) / (double)FW_MS(span_ms);
    fw_record_to_sample(before, sample);
    fw_vec3 force_n = sample->force_n, torque_nm = sample->torque_nm, velocity = sample->velocity_m_per_s;
    fw_record_blend(before, last, 1 + steps, sample);
    sample->force_n = extend(force_n, sample->force_n, steps);
    sample->torque_nm = extend(torque_nm, sample->torque_nm, steps);
    sample->velocity_m_per_s = extend(velocity, sample->velocity_m_per_s, steps);
}
