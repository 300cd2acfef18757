#include "transport/queue_watch.h"

#include <math.h>

static const int64_t QUEUE_NS = FW_MS(1), STEADY_QUEUE_NS = FW_MS(12);
static const double BASE_CREEP = 0.5e-3; /* more than clocks drift */
static const int64_t LEAST_LEAP_NS = FW_MS(8), MOST_LEAP_NS = FW_MS(50);
static const double LEAP_MEMORY_S = 10, UNREST_GAIN = 1.0 / 24;
static const double RISING_SHARE = 0.05, STARVED_SHARE = 0.6, EXCESS_LOSS = 0.1, STUCK_LOSS = 0.015;
static const int64_t LOSS_STRETCH_NS = FW_MS(200);
enum { LOSS_STRETCH_PACKETS = 100, FULL_STRETCH_PACKETS = 40 };

/* The transit above the base that a packet's own length, jitter and the path's unrest cannot explain. On a
 * full path, a packet takes as long to pass as the gap before it. */
static int64_t threshold_ns(const fw_queue_watch *watch, double gap_ns)
{
    double jitters = fw_clamp(gap_ns / 5e6, 0.5, 2.5); /* fewer packets give a worse minimum */
    double noise_ns =
        fmax(jitters * (double)watch->feedback.jitter_ns, fmax(4 * watch->unrest_ns, watch->leap_ns));
    return QUEUE_NS + fw_round(gap_ns + noise_ns);
}

static void note_unrest(fw_queue_watch *watch, const fw_feedback *feedback)
{
    int64_t fall_ns = fw_within(watch->feedback.transit_ns - feedback->transit_ns, 0, MOST_LEAP_NS);
    if (fall_ns > LEAST_LEAP_NS + 2 * feedback->jitter_ns)
        watch->leap_ns = fmax(watch->leap_ns, (double)fall_ns);
    else watch->unrest_ns += UNREST_GAIN * ((double)fall_ns - watch->unrest_ns);
}

/* The base creeps up, but not so far as to absorb `length_ns`, a packet's own time. */
static void note_transit(fw_queue_watch *watch, int64_t transit_ns, double seconds, int64_t length_ns)
{
    int64_t creep_ns = transit_ns - watch->base_ns > length_ns ? fw_round(BASE_CREEP * seconds * 1e9) : 0;
    watch->base_ns = fw_min(watch->base_ns + creep_ns, transit_ns);
    watch->lowest_ns = fw_min(watch->lowest_ns + creep_ns, transit_ns);
    watch->queue_ns = transit_ns - watch->base_ns;
}

static bool note_loss(fw_queue_watch *watch, int64_t now_ns, const fw_path_model *path, bool full)
{
    int64_t packets = path->far_highest - watch->judged_highest;
    if (packets < (full ? FULL_STRETCH_PACKETS : LOSS_STRETCH_PACKETS) ||
        now_ns - watch->judged_ns < LOSS_STRETCH_NS)
        return false;
    double lost = (double)path->out.lost_ever - (double)watch->judged_lost;
    double loss = fw_clamp(lost / (double)packets, 0, FW_MOST_USUAL_LOSS), usual = watch->usual_loss;
    bool known = watch->calm_stretches > 1;
    if (!full) watch->usual_loss += (loss - usual) * fmax(0.2, 1 / ++watch->calm_stretches);
    else if (loss < usual + STUCK_LOSS) watch->usual_loss += (loss - usual) * 0.05;
    watch->stuck_stretches = full && loss > 1.3 * usual + STUCK_LOSS ? watch->stuck_stretches + 1 : 0;
    watch->last_loss = loss;
    watch->judged_highest = path->far_highest;
    watch->judged_lost = path->out.lost_ever;
    watch->judged_ns = now_ns;
    return (known || full) && loss > 1.3 * usual + EXCESS_LOSS;
}

fw_signs fw_queue_watch_hear(fw_queue_watch *watch, int64_t now_ns, const fw_path_model *path,
                             const fw_conduct *conduct)
{
    const fw_feedback *feedback = &path->feedback;
    if (watch->feedback.far_ns == 0) {
        *watch = (fw_queue_watch){.feedback = *feedback,
                                  .highest = path->far_highest,
                                  .judged_highest = path->far_highest,
                                  .peak_ns = feedback->transit_ns,
                                  .base_ns = feedback->transit_ns,
                                  .lowest_ns = feedback->transit_ns};
        return (fw_signs){.clear = true};
    }
    double seconds = fw_seconds(feedback->far_ns - watch->feedback.far_ns);
    double bytes = (double)(feedback->bytes - watch->feedback.bytes);
    double gap_s = fmin(seconds / (double)fw_max(path->far_highest - watch->highest, 1), 0.1);
    double memory_s = 0.02 + 10 * fw_seconds(feedback->jitter_ns) + 4 * gap_s;
    watch->delivered = (watch->delivered * memory_s + bytes) / (memory_s + seconds);
    watch->leap_ns *= LEAP_MEMORY_S / (LEAP_MEMORY_S + seconds);
    if (!conduct->draining) note_unrest(watch, feedback);
    int64_t last_queue_ns = watch->queue_ns;
    note_transit(watch, feedback->transit_ns, seconds, conduct->limited ? fw_round(0.7e9 * gap_s) : 0);
    watch->feedback = *feedback;
    watch->highest = path->far_highest;

    int64_t above_ns = threshold_ns(watch, gap_s * 1e9) + (conduct->steady ? STEADY_QUEUE_NS : 0);
    fw_signs signs = {
        .queued = watch->queue_ns > above_ns,
        .full = feedback->transit_ns - watch->lowest_ns > above_ns,
        .clear = watch->queue_ns<above_ns / 2,
                                 /* A queue that has reached its top shows by what does not come. */
                                 .rising = fw_seconds(watch->queue_ns - last_queue_ns)>
                         RISING_SHARE *
                     seconds ||
                 fw_queue_watch_passing(watch, bytes / seconds) < STARVED_SHARE * conduct->sent,
    };
    signs.lossy = note_loss(watch, now_ns, path, signs.full);
    watch->peak_ns = fw_max(watch->peak_ns, feedback->transit_ns);
    if (feedback->transit_ns - watch->lowest_ns < (watch->peak_ns - watch->lowest_ns) * 3 / 4)
        watch->peak_ns = feedback->transit_ns, watch->stuck_stretches = 0;
    if (watch->stuck_stretches == 0) watch->unstuck_ns = now_ns;
    signs.stuck_ns = watch->stuck_stretches >= 2 ? now_ns - watch->unstuck_ns : 0;
    return signs;
}
