#include "sim/statistics.h"

#include "base/numbers.h"
#include "sim/random.h"

#include <math.h>

/* Hoare's selection: puts the value of that rank in its place, with none larger before it. */
static void select_rank(double *values, int64_t count, int64_t rank)
{
    for (int64_t low = 0, high = count - 1; low < high;) {
        double pivot = values[low + (int64_t)(fw_random_bits(&(fw_random){(uint64_t)(low ^ high << 32)}) %
                                              (uint64_t)(high - low + 1))];
        int64_t left = low, right = high;
        while (left <= right) {
            while (values[left] < pivot) left++;
            while (values[right] > pivot) right--;
            if (left > right) break;
            double swapped = values[left];
            values[left++] = values[right], values[right--] = swapped;
        }
        if (right < rank) low = left;
        if (rank < left) high = right;
    }
}

double fw_quantile(double *values, size_t count, double share)
{
    if (count == 0) return NAN;
    double place = share * (double)(count - 1);
    size_t below = (size_t)place;
    select_rank(values, (int64_t)count, (int64_t)below);
    double next = values[count - 1];
    for (size_t i = below + 1; i < count; i++) next = values[i] < next ? values[i] : next;
    return values[below] + (place - (double)below) * (next - values[below]);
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
