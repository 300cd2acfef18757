#include "sim/rate_limit.h"

#include <math.h>

enum { STRETCHES = 16, BLOCKS = 32, LEAST_BLOCK = 32, LEAST_TICKS = 10 * STRETCHES, MAY_DRAIN = 2 };
static const double RISING_NS = 3e6, STANDING_NS = 10e6, MOST_CARRIED = 0.99, OUTAGE_NS = 100e6;
static const double MOST_VARIANCE = 0.25; /* over that of losses by chance */

typedef struct {
    double came, least_ns, first_ns, last_ns; /* the last two are times of arrival */
} stretch;

static stretch look(const fw_transit *rows, size_t from, size_t to, int way)
{
    stretch seen = {0, INFINITY, INFINITY, -INFINITY};
    for (size_t i = from; i < to; i++) {
        double delay_ns = rows[i].delay_ns[way];
        if (isnan(delay_ns)) continue;
        seen.came++;
        seen.least_ns = fmin(seen.least_ns, delay_ns);
        seen.first_ns = fmin(seen.first_ns, rows[i].time_ns + delay_ns);
        seen.last_ns = fmax(seen.last_ns, rows[i].time_ns + delay_ns);
    }
    return seen;
}

/* The time for which nothing at all got through, between two ticks that did. */
static double outages_ns(const fw_transit *rows, size_t from, size_t to, int way)
{
    double sum_ns = 0, last_ns = NAN;
    for (size_t i = from; i < to; i++) {
        double came_ns = rows[i].time_ns + rows[i].delay_ns[way];
        if (isnan(came_ns)) continue;
        if (came_ns - last_ns > OUTAGE_NS && isnan(rows[i - 1].delay_ns[way])) sum_ns += came_ns - last_ns;
        last_ns = fmax(last_ns, came_ns);
    }
    return sum_ns;
}

/* The stream itself fills the queue, so the delay rises from the start, and only an outage brings it down. */
static bool queue_stands(const fw_transit *rows, size_t count, int way, double least_ns)
{
    int may_drain = outages_ns(rows, 0, count, way) > 0 ? MAY_DRAIN : 0;
    for (size_t i = 1; i < STRETCHES; i++) {
        double floor_ns = look(rows, count * i / STRETCHES, count * (i + 1) / STRETCHES, way).least_ns;
        if (floor_ns < least_ns + (i < STRETCHES / 4 ? RISING_NS : STANDING_NS) && may_drain-- == 0)
            return false;
    }
    return true;
}

/* Without a queue, a limit still shows: it lets the same number through in each block of the second half. */
static bool losses_are_even(const fw_transit *rows, size_t count, int way)
{
    size_t block = count / 2 / BLOCKS;
    if (block < LEAST_BLOCK) return false;
    double sum = 0, squares = 0;
    for (size_t i = 0; i < BLOCKS; i++) {
        double came = look(rows, count - (i + 1) * block, count - i * block, way).came;
        sum += came, squares += came * came;
    }
    double mean = sum / BLOCKS, variance = (squares - sum * mean) / (BLOCKS - 1);
    return variance < MOST_VARIANCE * mean * (1 - mean / (double)block);
}

fw_rate_limit fw_rate_limit_find(const fw_transit *rows, size_t count, int way)
{
    const fw_rate_limit none = {NAN, NAN};
    stretch late = look(rows, count / 2, count, way);
    if (count < LEAST_TICKS || late.came < 2) return none;
    double period_ns = rows[count - 1].time_ns / (double)(count - 1),
           least_ns = look(rows, 0, count, way).least_ns;
    double carried = (late.came - 1) * period_ns /
                     (late.last_ns - late.first_ns - outages_ns(rows, count / 2, count, way));
    bool met = carried < MOST_CARRIED &&
               (queue_stands(rows, count, way, least_ns) || losses_are_even(rows, count, way));
    double end_ns = look(rows, count - count / STRETCHES, count, way).least_ns;
    return met ? (fw_rate_limit){carried, (isfinite(end_ns) ? end_ns : late.least_ns) - least_ns} : none;
}
