#ifndef BENCH_PERCENTILE_H
#define BENCH_PERCENTILE_H

#include <stdint.h>
#include <stdlib.h>

static inline int rising(const void *a, const void *b)
{
    return (*(const int64_t *)a > *(const int64_t *)b) - (*(const int64_t *)a < *(const int64_t *)b);
}

/* Sorts the times. */
static inline double percentile_us(int64_t *times_ns, size_t count, double percent)
{
    qsort(times_ns, count, sizeof *times_ns, rising);
    return (double)times_ns[(size_t)((double)(count - 1) * percent / 100)] * 1e-3;
}

#endif
