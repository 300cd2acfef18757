#include "touch/safety.h"

#include "base/bytes.h"
#include "base/silence.h"
#include "base/vec.h"

static const double RAMP_S = 0.5; /* from nothing to the device's limit */
static const double RAMP_N_PER_S = 40;
/* A tick that comes late may not make up for it with a larger step. */
static const double LONGEST_STEP_TICKS = 1.2;

bool fw_safety_begin(fw_safety *safety, const fw_gains *gains, int64_t now_ns, int64_t silence_ns)
{
    int64_t step_ns = fw_time_fits(now_ns) ? now_ns - safety->tick_ns : 0;
    bool steady = step_ns > 0 && step_ns <= FW_TRUSTED_FOR_NS;
    /* An earlier time is believed only once the force is down, or the way back would look like a stall. */
    if (step_ns > 0 || fw_length(safety->force_n) == 0) safety->tick_ns += step_ns;
    safety->step_s = steady ? fw_seconds(step_ns) : gains->period_s;
    /* After a stall of our own, a vendor's watchdog may have cut the force; we must not bring it back at
     * once. */
    if (step_ns > FW_FADED_AFTER_NS) safety->force_n = (fw_vec3){0};

    double trust = fw_trust(silence_ns), present_n = fw_length(safety->force_n);
    if (!steady) {
        safety->ceiling_n = 0;
    } else if (trust >= 1) {
        double ramp_n_per_s = fmin(gains->max_force_n / RAMP_S, fmax(RAMP_N_PER_S, gains->max_force_n / 4));
        safety->ceiling_n = fmin(safety->ceiling_n + ramp_n_per_s * safety->step_s, gains->max_force_n);
    } else {
        /* Straight from the present force to nothing, by the time that trust runs out. */
        double kept = trust < safety->trust ? trust / safety->trust : trust > 0;
        safety->ceiling_n = fmin(safety->ceiling_n, present_n) * kept;
    }
    safety->trust = trust;
    return steady;
}

fw_vec3 fw_safety_limit(fw_safety *safety, const fw_gains *gains, fw_vec3 wanted_n)
{
    safety->asked_n = wanted_n;
    if (!isfinite(fw_length(wanted_n))) wanted_n = (fw_vec3){0};
    wanted_n = fw_limit(wanted_n, safety->ceiling_n);
    fw_vec3 change_n = fw_sub(wanted_n, safety->force_n);
    /* While fading, though, the deadline comes first. */
    double step_s =
        safety->trust < 1 ? safety->step_s : fmin(safety->step_s, LONGEST_STEP_TICKS * gains->period_s);
    safety->force_n = fw_add(safety->force_n, fw_limit(change_n, gains->max_slew_n_per_s * step_s));
    safety->lagging_n = fw_sub(safety->force_n, wanted_n);
    return safety->force_n;
}
