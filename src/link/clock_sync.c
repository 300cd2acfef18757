#include "link/clock_sync.h"

#include "base/numbers.h"

#include <math.h>

static const int64_t STRETCH_NS = FW_SECONDS(2);
enum { STRETCH_EXCHANGES = 12 };                  /* an idle link needs longer to see a fast trip */
static const int64_t SETTLING_NS = FW_SECONDS(1); /* the offset may step this long after first contact */
static const int64_t YOUNG_NS = FW_SECONDS(4);    /* and moves faster until then, by when traffic has begun */
static const double SLEW = 1e-3, YOUNG_SLEW = 1e-2;
static const double USUAL_SKEW = 300e-6, MOST_SKEW = 2000e-6;
static const double IMPOSSIBLE_BY_NS = 20e6;

static const int64_t SURE_SOONEST_NS = FW_MS(300);
static const double SELDOM = 8, SURE_WITHIN_NS = 700e3;
enum { BUSY_PACKETS = 40, LEAST_PACKETS = 8 };

static double offset_at(const fw_clock_sync *clock, int64_t now_ns)
{
    int64_t since_ns = now_ns - clock->updated_ns;
    return clock->offset_ns + clock->skew * (double)since_ns +
           clock->slew * (double)fw_within(since_ns, 0, clock->slew_for_ns);
}

int64_t fw_clock_offset(const fw_clock_sync *clock, int64_t now_ns)
{
    return clock->base_ns + fw_round(offset_at(clock, now_ns));
}

static void restart(fw_clock_sync *clock, int64_t now_ns, int64_t offset_ns)
{
    *clock = (fw_clock_sync){.leaps = clock->leaps + (clock->stretches_used > 0),
                             .base_ns = offset_ns,
                             .first_ns = now_ns,
                             .updated_ns = now_ns};
}

static void keep_fastest(fw_clock_sync *clock, int64_t sent_ns, int64_t now_ns, double out_ns, double in_ns)
{
    fw_clock_stretch *last = &clock->stretches[(clock->stretches_used - 1) % FW_CLOCK_STRETCHES];
    if (clock->stretches_used == 0 ||
        (now_ns - last->start_ns >= STRETCH_NS && last->exchanges >= STRETCH_EXCHANGES)) {
        last = &clock->stretches[clock->stretches_used++ % FW_CLOCK_STRETCHES];
        *last = (fw_clock_stretch){.start_ns = now_ns, .out_ns = INFINITY, .in_ns = INFINITY};
    }
    last->exchanges++;
    if (out_ns < last->out_ns) last->out_ns = out_ns, last->out_at_ns = (double)(sent_ns - last->start_ns);
    if (in_ns < last->in_ns) last->in_ns = in_ns, last->in_at_ns = (double)(now_ns - last->start_ns);
}

static void note_excess(fw_clock_sync *clock, double trip_ns, int64_t packets)
{
    const fw_clock_stretch *last = &clock->stretches[(clock->stretches_used - 1) % FW_CLOCK_STRETCHES];
    double gain = 1 / (double)(clock->stretches_used > 1 ? STRETCH_EXCHANGES : last->exchanges);
    clock->excess_ns += gain * (trip_ns - last->out_ns - last->in_ns - clock->excess_ns);
    clock->packets += packets;
}

/* Least squares. A stretch's offset is wrong by at most half of what its round trip exceeds the best one
 * by, which gives its weight; a prior on the skew keeps a short history from tilting the line. */
static double fit(const fw_clock_sync *clock, int64_t now_ns, double *skew)
{
    size_t count = (size_t)fw_min((int64_t)clock->stretches_used, FW_CLOCK_STRETCHES);
    double best_trip_ns = INFINITY;
    for (size_t i = 0; i < count; i++)
        best_trip_ns = fmin(best_trip_ns, clock->stretches[i].out_ns + clock->stretches[i].in_ns);

    double w = 0, wt = 0, wy = 0, wtt = 0, wty = 0;
    for (size_t i = 0; i < count; i++) {
        const fw_clock_stretch *s = &clock->stretches[i];
        double error_ns = (s->out_ns + s->in_ns - best_trip_ns) / 2 + 0.02 * fabs(best_trip_ns) + 50e3;
        double weight = 1 / (error_ns * error_ns), y = (s->out_ns - s->in_ns) / 2;
        double t = (double)(s->start_ns - now_ns) + (s->out_at_ns + s->in_at_ns) / 2;
        w += weight, wt += weight * t, wy += weight * y, wtt += weight * t * t, wty += weight * t * y;
    }
    double spread = fmax(wtt - wt * wt / w, 0) + 1 / (USUAL_SKEW * USUAL_SKEW);
    *skew = fw_clamp((wty - wt * wy / w) / spread, -MOST_SKEW, MOST_SKEW);
    return (wy - *skew * wt) / w;
}

void fw_clock_exchange(fw_clock_sync *clock, int64_t sent_ns, int64_t far_heard_ns, int64_t far_sent_ns,
                       int64_t now_ns, fw_clock_slack slack)
{
    /* No packet arrives before it left. If ours says that one did, a clock has been suspended or set. */
    double present_ns = offset_at(clock, now_ns);
    if (clock->stretches_used == 0 ||
        (double)(far_heard_ns - sent_ns - clock->base_ns) < present_ns - IMPOSSIBLE_BY_NS ||
        (double)(far_sent_ns - now_ns - clock->base_ns) > present_ns + IMPOSSIBLE_BY_NS)
        restart(clock, now_ns, far_sent_ns - now_ns);
    /* Packets from before a leap say nothing. */
    if (!slack.known || (clock->leaps > 0 && now_ns - clock->first_ns < SETTLING_NS))
        slack = (fw_clock_slack){0};
    double out_ns = (double)(far_heard_ns - sent_ns - clock->base_ns),
           in_ns = (double)(now_ns - far_sent_ns + clock->base_ns);
    keep_fastest(clock, sent_ns, now_ns, out_ns - (double)slack.out_ns, in_ns - (double)slack.in_ns);
    note_excess(clock, out_ns + in_ns, slack.known ? BUSY_PACKETS : 1);

    double fitted_ns = fw_clamp(fit(clock, now_ns, &clock->skew), -1e15, 1e15);
    clock->offset_ns = now_ns - clock->first_ns < SETTLING_NS ? fitted_ns : present_ns;
    double slew = now_ns - clock->first_ns < YOUNG_NS ? YOUNG_SLEW : SLEW;
    clock->slew = fitted_ns > clock->offset_ns ? slew : -slew;
    clock->slew_for_ns = fw_round(fabs(fitted_ns - clock->offset_ns) / slew);
    clock->updated_ns = now_ns;
}

bool fw_clock_is_sure(const fw_clock_sync *clock, int64_t now_ns)
{
    /* The fastest of n trips is seldom further than this from the fastest that can be. */
    double doubt_ns = SELDOM * clock->excess_ns / (double)fw_max(clock->packets, 1);
    double behind_ns =
        fabs(clock->slew) * (double)fw_max(clock->slew_for_ns - (now_ns - clock->updated_ns), 0);
    return now_ns - clock->first_ns >= SURE_SOONEST_NS && clock->packets >= LEAST_PACKETS &&
           doubt_ns + behind_ns <= SURE_WITHIN_NS;
}
