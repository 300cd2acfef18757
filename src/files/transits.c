#include "files/transits.h"

#include <math.h>
#include <stdlib.h>

/* Queues only add delay, so the fastest trip of each stretch of time follows the clocks. */
enum { STRETCHES = 24, LEAST_STRETCHES = 6 };
static const double MOST_SKEW = 1e-3;     /* a steeper line is a queue that grows */
static const double MOST_DOUBT = 100e-6;  /* few clocks are further apart, so a vaguer estimate does harm */
static const double LEAST_NOISE_NS = 1e3; /* the resolution of the times */
static const double DEVIATIONS_PER_MEDIAN = 1.48, STANDS_OUT = 3;

typedef struct {
    double time_ns, delay_ns;
} point;

typedef struct {
    double slope, weight; /* the weight is one over the slope's variance */
} line;

static int rising(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static double median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, rising);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

static size_t find_floors(const fw_transit *rows, size_t count, int way, point floors[STRETCHES])
{
    size_t found = 0;
    for (size_t stretch = 0; stretch < STRETCHES; stretch++) {
        point fastest = {0, INFINITY};
        for (size_t i = count * stretch / STRETCHES; i < count * (stretch + 1) / STRETCHES; i++)
            if (rows[i].delay_ns[way] < fastest.delay_ns)
                fastest = (point){rows[i].time_ns, rows[i].delay_ns[way]};
        if (isfinite(fastest.delay_ns) && (!found || fastest.time_ns > floors[found - 1].time_ns))
            floors[found++] = fastest;
    }
    return found;
}

/* Theil and Sen's line, which a few slow stretches do not tilt. */
static line fit(const point *floors, size_t count)
{
    if (count < LEAST_STRETCHES) return (line){0};
    double values[STRETCHES * STRETCHES / 2];
    size_t pairs = 0;
    for (size_t a = 0; a < count; a++)
        for (size_t b = a + 1; b < count; b++)
            values[pairs++] =
                (floors[b].delay_ns - floors[a].delay_ns) / (floors[b].time_ns - floors[a].time_ns);
    double slope = median(values, pairs);
    if (fabs(slope) > MOST_SKEW) return (line){0};

    for (size_t i = 0; i < count; i++) values[i] = floors[i].delay_ns - slope * floors[i].time_ns;
    double level_ns = median(values, count);
    for (size_t i = 0; i < count; i++) values[i] = fabs(values[i] - level_ns);
    double noise_ns = DEVIATIONS_PER_MEDIAN * median(values, count) + LEAST_NOISE_NS;
    double span = (floors[count - 1].time_ns - floors[0].time_ns) / noise_ns;
    return (line){slope, span * span * (double)count / 12};
}

static double find_skew(const fw_transit *rows, size_t count)
{
    point floors[STRETCHES];
    line forward = fit(floors, find_floors(rows, count, FW_FORWARD, floors));
    line back = fit(floors, find_floors(rows, count, FW_BACK, floors));
    double weight = forward.weight + back.weight;
    if (weight == 0) return 0;
    double skew = (forward.slope * forward.weight - back.slope * back.weight) / weight;
    /* Clocks tilt the two lines against each other. What tilts only one of them is the path. */
    bool shared = forward.weight > 0 && back.weight > 0;
    double doubt = shared ? fabs(forward.slope + back.slope) * fmin(forward.weight, back.weight) / weight : 0;
    doubt += STANDS_OUT / sqrt(weight);
    return doubt < fmin(fabs(skew), MOST_DOUBT) ? skew : 0;
}

double fw_transits_remove_clocks(fw_transit *rows, size_t count)
{
    double skew = find_skew(rows, count), least_ns[2] = {INFINITY, INFINITY};
    for (size_t i = 0; i < count; i++)
        for (int way = 0; way < 2; way++) {
            rows[i].delay_ns[way] -= (way == FW_FORWARD ? skew : -skew) * rows[i].time_ns;
            least_ns[way] = fmin(least_ns[way], rows[i].delay_ns[way]);
        }
    double fastest_ns = fmax((least_ns[FW_FORWARD] + least_ns[FW_BACK]) / 2, 0);
    for (size_t i = 0; i < count; i++)
        for (int way = 0; way < 2; way++)
            rows[i].delay_ns[way] = rows[i].delay_ns[way] - least_ns[way] + fastest_ns;
    return skew;
}
