/* Whether an even stream of packets has met a bottleneck. */
#ifndef FW_SIM_RATE_LIMIT_H
#define FW_SIM_RATE_LIMIT_H

#include "files/transits.h"

/* Both are NAN if it has not. */
typedef struct {
    double carried; /* the share of the offered rate that came through */
    double queue_ns;
} fw_rate_limit;

fw_rate_limit fw_rate_limit_find(const fw_transit *rows, size_t count, int way);

#endif
