#ifndef FW_SIM_STATISTICS_H
#define FW_SIM_STATISTICS_H

#include <stddef.h>

/* Reorders the values, and interpolates between the two around a share of 0 to 1. NAN if there are none. */
double fw_quantile(double *values, size_t count, double share);

/* Of the values that are not NAN. What cannot be told from so few is NAN. */
typedef struct {
    size_t count;
    double mean, deviation;
    double margin; /* half of Student's 95 % confidence interval of the mean */
} fw_summary;

/* The values lie `stride` apart. */
fw_summary fw_summarise(const double *values, size_t count, size_t stride);

#endif
