/* How much of its recent past an exact stream repeats in each frame. */
#ifndef FW_TRANSPORT_REPEATS_H
#define FW_TRANSPORT_REPEATS_H

#include "link/path.h"
#include "transport/sample_frame.h"

/* Zero it, then set `values`. */
typedef struct {
    size_t values; /* in a sample */
    int64_t credit_bytes;
} fw_repeats;

/* Sets the frame's `earlier` and `spread`. */
void fw_repeats_plan(const fw_repeats *repeats, const fw_outlook *outlook, int64_t period_ns,
                     fw_sample_frame *frame);

/* Each frame earns its allowance and pays its size; what is left over decides the next one's repeats. */
void fw_repeats_pay(fw_repeats *repeats, const fw_outlook *outlook, size_t size);

/* What they add to a frame in the long run, if its first sample and each other one take these bytes. */
double fw_repeats_bytes(const fw_repeats *repeats, const fw_outlook *outlook, double newest_bytes,
                        double earlier_bytes);

#endif
