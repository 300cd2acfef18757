#include "transport/congestion.h"

#include <math.h>

static const double OPENING_RATE = 32e3, LEAST_RATE = 2e3, MOST_RATE = 2e9;
static const double FIRST_HEADROOM = 1300, HEADROOM_GROWS_S = 0.65;
static const double RESUME_SHARE = 0.9, DRAIN_MOST = 0.85, DRAIN_LEAST = 0.5, DRAIN_WITHIN_S = 0.3;
static const double OVERRUN_SHARE = 0.85, EXCESS_LOSS = 0.1;
/* The first search for the path's rate is as fast as this much queue allows, in the time that news takes. */
static const double SEARCH_QUEUE_S = 0.008, NEWS_S = 0.06, SLOWEST_SEARCH = 1.2;
static const double BASE_CREEP = 0.5e-3; /* more than clocks drift */
/* A steady stream has little to gain by backing off early, and real paths wander, so it needs more proof. */
static const int64_t QUEUE_NS = FW_US(1500), STEADY_QUEUE_NS = FW_MS(12);
static const int64_t CHECK_EVERY_NS = FW_MS(250), MOVED_NS = FW_MS(5);
static const int64_t NEWS_LASTS_NS = FW_MS(400), LIMIT_LASTS_NS = FW_SECONDS(10),
                     LOSS_STRETCH_NS = FW_MS(200);
enum { LOSS_STRETCH_PACKETS = 100 };

/* What passes the bottleneck: random loss is not the bottleneck's doing. */
static double passing(const fw_congestion *congestion)
{
    return congestion->delivered.per_s / (1 - congestion->usual_loss);
}

/* The transit above the base that jitter, the path's unrest and a packet's own length cannot explain. */
static int64_t threshold_ns(const fw_congestion *congestion, double packet_gap_s)
{
    double gap_ns = fmin(packet_gap_s, 0.1) * 1e9;
    double jitters = fw_clamp(gap_ns / 3e6, 0.5, 2.5); /* fewer packets give a worse minimum */
    return QUEUE_NS +
           fw_round(gap_ns + jitters * (double)congestion->feedback.jitter_ns + 4 * congestion->unrest_ns);
}

static void note_transit(fw_congestion *congestion, const fw_feedback *feedback, double seconds)
{
    int64_t creep_ns = fw_round(BASE_CREEP * seconds * 1e9);
    int64_t fall_ns = fw_within(congestion->feedback.transit_ns - feedback->transit_ns, 0, FW_MS(10));
    if (!congestion->draining) congestion->unrest_ns += ((double)fall_ns - congestion->unrest_ns) / 24;
    congestion->base_ns = fw_min(congestion->base_ns + creep_ns, feedback->transit_ns);
    congestion->lowest_ns = fw_min(congestion->lowest_ns + creep_ns, feedback->transit_ns);
    congestion->queue_ns = feedback->transit_ns - congestion->base_ns;
}

/* True if a stretch has just ended with far more loss than usual. */
static bool note_loss(fw_congestion *congestion, int64_t now_ns, const fw_path_model *path, bool queued)
{
    int64_t packets = path->far_highest - congestion->judged_counter;
    if (packets < LOSS_STRETCH_PACKETS || now_ns - congestion->judged_ns < LOSS_STRETCH_NS) return false;
    double lost = (double)path->out.lost_ever - (double)congestion->judged_lost;
    double loss = fw_clamp(lost / (double)packets, 0, 0.6), usual = congestion->usual_loss;
    bool first = congestion->judged_counter == 0;
    congestion->usual_loss += (loss - usual) * (first && !queued ? 1 : queued ? 0.02 : 0.1);
    congestion->judged_counter = path->far_highest;
    congestion->judged_lost = path->out.lost_ever;
    congestion->judged_ns = now_ns;
    return !first && loss > usual + EXCESS_LOSS + 0.3 * usual;
}

/* The thin rate is given up only for a path that has shown itself unable to carry it. */
static void drain(fw_congestion *congestion, const fw_load *load)
{
    double share = fw_clamp(1 - fw_seconds(congestion->queue_ns) / DRAIN_WITHIN_S, DRAIN_LEAST, DRAIN_MOST);
    double rate = congestion->capacity * (congestion->overran ? share : DRAIN_MOST);
    double least = congestion->overran ? fmin(load->thin, 0.6 * congestion->capacity)
                                       : fmin(load->thin, congestion->capacity);
    congestion->allowed = (fw_allowance){true, fmax(fmax(rate, least), LEAST_RATE), FIRST_HEADROOM};
}

static void cut(fw_congestion *congestion, double sending, const fw_load *load)
{
    if (!congestion->draining) congestion->before = congestion->allowed;
    congestion->overran = passing(congestion) < OVERRUN_SHARE * sending;
    congestion->capacity = congestion->overran ? passing(congestion) : sending;
    congestion->draining = true;
    congestion->cut_counter = congestion->counter;
    congestion->checked_ns = 0;
    drain(congestion, load);
}

static void resume(fw_congestion *congestion, const fw_load *load)
{
    congestion->draining = false;
    congestion->allowed.rate = fmax(fmax(RESUME_SHARE * congestion->capacity,
                                         congestion->overran ? 0 : fmin(load->thin, congestion->capacity)),
                                    LEAST_RATE);
}

/* Sending less has not shortened the queue, so it is another flow's, or the route has changed. */
static void disown_queue(fw_congestion *congestion, const fw_load *load, bool restore)
{
    congestion->base_ns += congestion->queue_ns;
    congestion->queue_ns = 0;
    congestion->draining = false;
    if (restore) congestion->allowed = congestion->before;
    else congestion->allowed.rate = fmax(congestion->allowed.rate, load->thin);
}

static void check_drain(fw_congestion *congestion, int64_t now_ns, const fw_load *load, bool overflowing)
{
    if (congestion->checked_ns && now_ns - congestion->checked_ns < CHECK_EVERY_NS && !overflowing) return;
    int64_t risen_ns = congestion->queue_ns - congestion->checked_queue_ns;
    bool first = congestion->checked_ns == 0;
    congestion->checked_ns = now_ns;
    congestion->checked_queue_ns = congestion->queue_ns;
    if (first || risen_ns < -MOVED_NS) return;

    double sending = congestion->sent.per_s;
    bool rising = risen_ns > MOVED_NS || overflowing;
    if (passing(congestion) < OVERRUN_SHARE * sending || (rising && congestion->allowed.rate > load->thin))
        cut(congestion, sending, load);
    else disown_queue(congestion, load, !rising && !congestion->overran);
}

static void go_on_draining(fw_congestion *congestion, int64_t now_ns, const fw_path_model *path,
                           const fw_load *load, bool queued, bool overflowing)
{
    bool shows = path->far_highest > congestion->cut_counter + FW_METER_BLOCK_PACKETS;
    if (!shows && !queued && congestion->queued_reports > 0) {
        /* It went before the cut could have moved it. */
        congestion->draining = false;
        congestion->allowed = congestion->before;
    } else if (!shows) {
        if (passing(congestion) >= OVERRUN_SHARE * congestion->capacity && !congestion->overran) return;
        congestion->overran = true;
        congestion->capacity = fmin(congestion->capacity, passing(congestion));
        drain(congestion, load);
    } else if (queued) {
        check_drain(congestion, now_ns, load, overflowing);
    } else {
        resume(congestion, load);
    }
}

static void hear(fw_congestion *congestion, int64_t now_ns, const fw_path_model *path, const fw_load *load)
{
    const fw_feedback *feedback = &path->feedback;
    if (congestion->feedback.far_ns == 0) {
        congestion->base_ns = congestion->lowest_ns = feedback->transit_ns;
        congestion->feedback = *feedback;
        return;
    }
    double seconds = fw_seconds(feedback->far_ns - congestion->feedback.far_ns);
    double bytes = (double)(feedback->bytes - congestion->feedback.bytes);
    double gap_s = seconds / (double)fw_max(path->far_highest - congestion->heard_counter, 1);
    int64_t last_queue_ns = congestion->queue_ns;
    congestion->delivered.per_s = (congestion->delivered.per_s * 0.02 + bytes) / (0.02 + seconds);
    note_transit(congestion, feedback, seconds);
    congestion->feedback = *feedback;
    congestion->heard_counter = path->far_highest;
    congestion->heard_ns = now_ns;

    bool probing = load->shedding || load->waited;
    int64_t above_ns =
        threshold_ns(congestion, gap_s) + (probing || congestion->draining ? 0 : STEADY_QUEUE_NS);
    bool queued = congestion->queue_ns > above_ns,
         full = feedback->transit_ns - congestion->lowest_ns > above_ns;
    bool overflowing = note_loss(congestion, now_ns, path, full) && (full || load->backlogged);

    if (congestion->draining) {
        go_on_draining(congestion, now_ns, path, load, queued, overflowing);
    } else if (queued && (probing || (congestion->queued_reports > 0 &&
                                      congestion->queue_ns > last_queue_ns - MOVED_NS))) {
        cut(congestion, congestion->sent.per_s, load);
    } else if (overflowing) {
        cut(congestion, congestion->sent.per_s, load);
        /* With no queue to show for it, as behind a policer, loss slows only what can wait. */
        if (!full)
            congestion->allowed.rate = congestion->capacity =
                fmax(congestion->allowed.rate, load->wanted / RESUME_SHARE);
    }
    congestion->queued_reports = queued ? congestion->queued_reports + 1 : 0;
}

static void grow(fw_congestion *congestion, double seconds, const fw_path_model *path, const fw_load *load)
{
    fw_allowance *allowed = &congestion->allowed;
    /* Short bursts are too short for the meter to judge, so they earn only so much. */
    double earned = (load->backlogged ? 3 : load->waited ? 2 : 0) * congestion->sent.per_s;
    double most = fmin(fmax(earned, allowed->limited ? 1.5 * load->wanted : 0), MOST_RATE);
    double step;
    if (allowed->limited) {
        step = allowed->headroom * seconds / HEADROOM_GROWS_S;
        allowed->headroom = fmin(allowed->headroom + step, allowed->rate);
    } else {
        double news_s = NEWS_S + (path->out.delay_ns + path->in.delay_ns) * 1e-9;
        step = (allowed->rate + load->streams) * seconds *
               fmax(2 * SEARCH_QUEUE_S / (news_s * news_s), SLOWEST_SEARCH);
    }
    allowed->rate = fmax(allowed->rate, fmin(allowed->rate + step, most));
}

void fw_congestion_steer(fw_congestion *congestion, int64_t now_ns, double seconds, const fw_path_model *path,
                         const fw_load *load)
{
    fw_allowance *allowed = &congestion->allowed;
    fw_gauge_turn(&congestion->sent, seconds);
    if (fw_congestion_has_news(congestion, path)) hear(congestion, now_ns, path, load);
    if (!congestion->draining && congestion->queued_reports == 0 &&
        now_ns - congestion->heard_ns < NEWS_LASTS_NS)
        grow(congestion, fmin(seconds, 0.05), path, load);

    if (load->shedding || load->waited || congestion->draining) congestion->needed_ns = now_ns;
    if (allowed->rate == 0 || now_ns - fw_max(congestion->needed_ns, congestion->aged_ns) > LIMIT_LASTS_NS) {
        /* What is known of the path has grown old. */
        double others = fmax(congestion->sent.per_s - load->streams, 0);
        double known = allowed->rate - (allowed->limited ? load->streams : 0);
        *allowed = (fw_allowance){.rate = fmax(OPENING_RATE, fmin(known, fmax(known / 2, 4 * others)))};
        congestion->aged_ns = now_ns;
    }
}
