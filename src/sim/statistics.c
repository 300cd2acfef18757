#include "sim/statistics.h"

#include "base/numbers.h"

#include <math.h>
#include <stdlib.h>

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double fw_quantile(double *values, size_t count, double share)
{
    if (count == 0) return NAN;
    qsort(values, count, sizeof *values, compare);
    double place = share * (double)(count - 1);
    size_t below = (size_t)place;
    return below + 1 < count ? values[below] + (place - (double)below) * (values[below + 1] - values[below])
                             : values[below];
}

/* The 97.5 % point. Past the table, Fisher's expansion is good to three decimals. */
static double student(size_t freedom)
{
    static const double POINTS[] = {12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228};
    double n = (double)freedom;
    return freedom <= FW_COUNT(POINTS) ? POINTS[freedom - 1]
                                       : 1.95996 + (2.3723 + (2.8225 + 2.5558 / n) / n) / n;
}

fw_summary fw_summarise(const double *values, size_t count, size_t stride)
{
    fw_summary summary = {0, NAN, NAN, NAN};
    double mean = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        double value = values[i * stride], step = value - mean;
        if (isnan(value)) continue;
        mean += step / (double)++summary.count;
        squares += step * (value - mean);
    }
    if (summary.count > 0) summary.mean = mean;
    if (summary.count < 2) return summary;
    summary.deviation = sqrt(squares / (double)(summary.count - 1));
    summary.margin = student(summary.count - 1) * summary.deviation / sqrt((double)summary.count);
    return summary;
}
