#include "sim/advice.h"

#include <math.h>

/* Up to the first a use is good, and up to the second fair. For the rate they are the least. */
static const double BOUNDS[FW_USES][FW_CAUSES][2] = {
    [FW_USE_COUPLING] = {{60, 160}, {0.001, 0.01}, {0.6, 0.8}, {600, 150}},
    [FW_USE_CARRYING] = {{160, 410}, {0.01, 0.05}, {0.6, 0.8}, {150, 75}},
    [FW_USE_STREAMING] = {{900, 1000}, {0.001, 0.05}, {0.32, 0.8}, {150, 75}},
    [FW_USE_WATCHING] = {{1000, 2000}, {0.05, 0.2}, {0.6, 0.8}, {150, 75}},
};

static const double KEPT_QUEUE_MS = 15; /* by congestion control, whatever queue the probe built */
static const double PASSIVITY_FREE_MS =
    2.5; /* half of the shortest loop that Buttolo et al. saw go unstable */
static const double CLOCK_MARGIN_MS = 1, UNBUFFERED_SPREAD_MS = 2, FITTING_SHARE = 0.8;

/* Measured on the far wall of docs/performance.md. */
static double stiffness_n_per_m(double delay_ms)
{
    static const struct {
        double delay_ms, n_per_m;
    } WALL[] = {{0, 1876},  {5, 1517},  {10, 1222}, {25, 767}, {50, 474},
                {100, 231}, {150, 125}, {200, 56},  {300, 0}};
    for (size_t i = 1; i < FW_COUNT(WALL); i++) {
        if (delay_ms >= WALL[i].delay_ms) continue;
        double share = (delay_ms - WALL[i - 1].delay_ms) / (WALL[i].delay_ms - WALL[i - 1].delay_ms);
        return WALL[i - 1].n_per_m + share * (WALL[i].n_per_m - WALL[i - 1].n_per_m);
    }
    return 0;
}

/* A force goes round the loop, so the delay is the mean of the two directions; the rest is the worse one's.
 */
static void feel(const fw_findings *findings, double felt[FW_CAUSES])
{
    felt[FW_BY_RATE] = findings->offered_kbit;
    for (int way = 0; way < 2; way++) {
        const fw_way_findings *own = &findings->ways[way];
        bool limited = !isnan(own->rate_kbit);
        felt[FW_BY_DELAY] += (limited ? own->least_ms + KEPT_QUEUE_MS : own->p90_ms) / 2;
        felt[FW_BY_SILENCE] = fmax(felt[FW_BY_SILENCE], own->faded);
        felt[FW_BY_LOSS] = fmax(felt[FW_BY_LOSS], limited ? 0 : own->loss);
        felt[FW_BY_RATE] = fmin(felt[FW_BY_RATE], own->rate_kbit);
    }
}

static void grade(fw_advice *advice)
{
    for (int use = 0; use < FW_USES; use++)
        for (int cause = 0; cause < FW_CAUSES; cause++) {
            const double *bounds = BOUNDS[use][cause];
            double sign = cause == FW_BY_RATE ? -1 : 1, value = sign * advice->felt[cause];
            fw_fitness own = value <= sign * bounds[0]   ? FW_GOOD
                             : value <= sign * bounds[1] ? FW_FAIR
                                                         : FW_POOR;
            advice->grades[use][cause] = own;
            if (own > advice->overall[use]) advice->overall[use] = own;
        }
}

fw_advice fw_advise(const fw_findings *findings)
{
    fw_advice advice = {.hold_ms = NAN, .buffer_ms = NAN, .fitting_hz = NAN};
    feel(findings, advice.felt);
    grade(&advice);
    advice.stiffness_n_per_m = stiffness_n_per_m(advice.felt[FW_BY_DELAY]);
    advice.architecture =
        advice.overall[FW_USE_CARRYING] == FW_POOR ? FW_ARCHITECTURE_TURNS : FW_ARCHITECTURE_SHARED;
    advice.limited = advice.felt[FW_BY_RATE] < findings->offered_kbit;
    advice.thin = advice.limited || advice.grades[FW_USE_STREAMING][FW_BY_RATE] != FW_GOOD;
    if (advice.limited) {
        advice.fitting_hz =
            floor(FITTING_SHARE * findings->hz * advice.felt[FW_BY_RATE] / findings->offered_kbit);
        return advice;
    }
    advice.any_architecture =
        advice.felt[FW_BY_DELAY] <= PASSIVITY_FREE_MS && advice.overall[FW_USE_COUPLING] == FW_GOOD;

    const fw_way_findings *ways = findings->ways;
    double period_ms = 1e3 / findings->hz, steady_ms = fmax(ways[0].steady_ms, ways[1].steady_ms);
    double spread_ms = steady_ms - fmin(ways[0].least_ms, ways[1].least_ms);
    /* Playing between two samples needs the later one. */
    advice.hold_ms = ceil(steady_ms + period_ms + CLOCK_MARGIN_MS);
    advice.in_gaps = fmax(ways[0].in_gaps, ways[1].in_gaps);
    advice.buffer_ms = ceil(spread_ms + period_ms);
    advice.unbuffered = spread_ms <= UNBUFFERED_SPREAD_MS;
    return advice;
}
