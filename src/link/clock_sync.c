#include "link/clock_sync.h"

#include "base/numbers.h"

#include <math.h>

static const int64_t STRETCH_NS = FW_SECONDS(2), SHORTEST_STRETCH_NS = FW_MS(150);
enum { STRETCHES_IN_AGE = 8, STRETCH_PACKETS = 12 }; /* an idle link needs longer to see a fast trip */
static const int64_t SETTLING_NS = FW_SECONDS(1);    /* the offset may step this long after first contact */
static const int64_t YOUNG_NS = FW_SECONDS(4); /* and moves faster until then, by when traffic has begun */
static const double SLEW = 1e-3, YOUNG_SLEW = 1e-2;
static const double USUAL_SKEW = 300e-6, MOST_SKEW = 2000e-6;
static const double IMPOSSIBLE_BY_NS = 20e6;

static const int64_t SURE_SOONEST_NS = FW_MS(300);
static const double SURE_WITHIN_NS = 700e3;
enum { BUSY_PACKETS = 20, GOOD_ONE_IN = 4, ROUNDS = 3, FEW = 2 };
/* Neighbouring stretches err alike, so their scatter counts double. */
static const double FIRST_SCATTER_NS = 500e3, OUTLYING = 2, WIDER = 2;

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

/* The first stretches of a busy link are short, so that they soon outnumber what was seen before its traffic
 * began. */
static bool is_over(const fw_clock_sync *clock, const fw_clock_stretch *last, int64_t now_ns)
{
    int64_t length_ns =
        fw_within((now_ns - clock->first_ns) / STRETCHES_IN_AGE, SHORTEST_STRETCH_NS, STRETCH_NS);
    return now_ns - last->start_ns >= length_ns && last->packets >= STRETCH_PACKETS;
}

static void keep_fastest(fw_clock_sync *clock, int64_t sent_ns, int64_t now_ns, double out_ns, double in_ns,
                         int64_t packets)
{
    fw_clock_stretch *last = &clock->stretches[(clock->stretches_used - 1) % FW_CLOCK_STRETCHES];
    if (clock->stretches_used == 0 || is_over(clock, last, now_ns)) {
        last = &clock->stretches[clock->stretches_used++ % FW_CLOCK_STRETCHES];
        *last = (fw_clock_stretch){.start_ns = now_ns, .out_ns = INFINITY, .in_ns = INFINITY};
    }
    last->packets += packets;
    if (out_ns < last->out_ns) last->out_ns = out_ns, last->out_at_ns = (double)(sent_ns - last->start_ns);
    if (in_ns < last->in_ns) last->in_ns = in_ns, last->in_at_ns = (double)(now_ns - last->start_ns);
}

typedef struct {
    double t, y, doubt; /* the last is a variance */
} point;

/* A stretch's offset is wrong by at most half of what its round trip exceeds a good one by; and the fastest
 * of few trips is a matter of luck, however good it looks. */
static size_t list_points(fw_clock_sync *clock, int64_t now_ns, double trip_ns, point *points)
{
    size_t count = (size_t)fw_min((int64_t)clock->stretches_used, FW_CLOCK_STRETCHES),
           kept = count / GOOD_ONE_IN + 1;
    double best_ns[FW_CLOCK_STRETCHES / GOOD_ONE_IN + 2] = {0};
    for (size_t i = 0; i < count; i++) {
        double own_ns = clock->stretches[i].out_ns + clock->stretches[i].in_ns;
        size_t at = i < kept ? i : kept;
        for (; at > 0 && best_ns[at - 1] > own_ns; at--) best_ns[at] = best_ns[at - 1];
        best_ns[at] = own_ns;
    }
    clock->excess_ns += (fmax(trip_ns - best_ns[0], 0) - clock->excess_ns) /
                        (double)fw_min(++clock->exchanges, STRETCH_PACKETS);
    for (size_t i = 0; i < count; i++) {
        const fw_clock_stretch *s = &clock->stretches[i];
        double error_ns =
            fabs(s->out_ns + s->in_ns - best_ns[kept - 1]) / 2 + clock->excess_ns / (double)s->packets;
        points[i] = (point){(double)(s->start_ns - now_ns) + (s->out_at_ns + s->in_at_ns) / 2,
                            (s->out_ns - s->in_ns) / 2, error_ns * error_ns};
    }
    return count;
}

/* Least squares, several times over: each round measures the scatter that is left, and mistrusts what lies
 * far outside it. A prior on the skew keeps a short history from tilting the line. */
static double fit(fw_clock_sync *clock, const point *points, size_t count)
{
    double offset_ns = 0, scatter = FIRST_SCATTER_NS * FIRST_SCATTER_NS;
    for (int round = 0; round < ROUNDS; round++) {
        double w = 0, wt = 0, wy = 0, wtt = 0, wty = 0, weights[FW_CLOCK_STRETCHES];
        for (size_t i = 0; i < count; i++) {
            const point *p = &points[i];
            double off = round ? p->y - offset_ns - clock->skew * p->t : 0,
                   weight = 1 / (p->doubt + scatter + off * off / OUTLYING);
            w += weights[i] = weight, wt += weight * p->t, wy += weight * p->y;
            wtt += weight * p->t * p->t, wty += weight * p->t * p->y;
        }
        double spread = fmax(wtt - wt * wt / w, 0) + 1 / (USUAL_SKEW * USUAL_SKEW);
        clock->skew = fw_clamp((wty - wt * wy / w) / spread, -MOST_SKEW, MOST_SKEW);
        offset_ns = (wy - clock->skew * wt) / w;
        double left = 0;
        for (size_t i = 0; i < count; i++) {
            double off = points[i].y - offset_ns - clock->skew * points[i].t;
            left += weights[i] * off * off / w;
        }
        /* Once there are many, how well they agree says more than what was feared of each. */
        double agreement = (w * left + FEW) / (double)(count + FEW - 1);
        clock->doubt_ns = sqrt(agreement * (1 / w + wt * wt / (w * w * spread)));
        scatter = WIDER * left + FIRST_SCATTER_NS * FIRST_SCATTER_NS / (double)(count * count);
    }
    return offset_ns;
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
    keep_fastest(clock, sent_ns, now_ns, out_ns - (double)slack.out_ns, in_ns - (double)slack.in_ns,
                 slack.known ? BUSY_PACKETS : 1);

    point points[FW_CLOCK_STRETCHES];
    size_t count = list_points(clock, now_ns, out_ns + in_ns, points);
    double fitted_ns = fw_clamp(fit(clock, points, count), -1e15, 1e15);
    clock->offset_ns = now_ns - clock->first_ns < SETTLING_NS ? fitted_ns : present_ns;
    double slew = now_ns - clock->first_ns < YOUNG_NS ? YOUNG_SLEW : SLEW;
    clock->slew = fitted_ns > clock->offset_ns ? slew : -slew;
    clock->slew_for_ns = fw_round(fabs(fitted_ns - clock->offset_ns) / slew);
    clock->updated_ns = now_ns;
}

double fw_clock_doubt_ns(const fw_clock_sync *clock, int64_t now_ns)
{
    return 2 * clock->doubt_ns +
           fabs(clock->slew) * (double)fw_max(clock->slew_for_ns - (now_ns - clock->updated_ns), 0);
}

bool fw_clock_is_sure(const fw_clock_sync *clock, int64_t now_ns)
{
    return now_ns - clock->first_ns >= SURE_SOONEST_NS && clock->exchanges >= STRETCH_PACKETS &&
           fw_clock_doubt_ns(clock, now_ns) <= SURE_WITHIN_NS;
}
