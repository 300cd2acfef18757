#include "transport/knots.h"

#include "transport/bound.h"

#include <math.h>

typedef struct {
    int64_t from, to;
    int64_t worst;
    double error; /* below 0 if no sample lies between */
} line;

static line measure(const fw_history *history, const fw_bound *bound, int64_t from, int64_t to)
{
    line result = {from, to, from + 1, -1};
    if (to - from < 2) return result;
    fw_record a, b, between;
    if (!fw_history_get(history, from, &a) || !fw_history_get(history, to, &b))
        return (line){from, to, from + 1, INFINITY};
    fw_sample truth, played;
    for (int64_t number = from + 1; number < to; number++) {
        if (!fw_history_get(history, number, &between)) continue;
        fw_record_to_sample(&between, &truth);
        fw_record_blend(&a, &b, (double)(between.time_ns - a.time_ns) / (double)(b.time_ns - a.time_ns),
                        &played);
        double error = fw_bound_error(bound, &truth, &played);
        if (error > result.error) result.worst = number, result.error = error;
    }
    return result;
}

fw_knots fw_knots_choose(const fw_history *history, const fw_bound *bound, int64_t from, int64_t to,
                         unsigned most, double enough)
{
    line lines[1 + FW_MAX_EARLIER] = {measure(history, bound, from, to)}; /* newest first */
    fw_knots knots = {.count = 1};
    for (;; knots.count++) {
        unsigned worst = 0;
        for (unsigned i = 1; i < knots.count; i++)
            if (lines[i].error > lines[worst].error) worst = i;
        line split = lines[worst];
        knots.error = split.error;
        if (split.error <= enough || split.error < 0 || (knots.count >= most && split.error < INFINITY) ||
            knots.count > FW_MAX_EARLIER)
            break;
        memmove(&lines[worst + 1], &lines[worst], (knots.count - worst) * sizeof *lines);
        lines[worst] = measure(history, bound, split.worst, split.to);
        lines[worst + 1] = measure(history, bound, split.from, split.worst);
    }
    for (unsigned i = 0; i < knots.count; i++) knots.numbers[i] = lines[i].to;
    return knots;
}
