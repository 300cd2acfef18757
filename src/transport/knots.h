/* Chooses the few samples, the knots, between which a reader's straight lines stay within the bound. */
#ifndef FW_TRANSPORT_KNOTS_H
#define FW_TRANSPORT_KNOTS_H

#include "base/history.h"
#include "transport/sample_frame.h"

typedef struct {
    unsigned count;
    int64_t numbers[1 + FW_MAX_EARLIER]; /* newest first */
    double error;                        /* the worst that is left, as a share of the bound */
} fw_knots;

/* Covers the samples after `from` up to `to` with at most `most` knots, always adding the worst sample next,
 * until the error is `enough` or less. `to` is always one, and so, beyond `most`, is each change of buttons.
 */
fw_knots fw_knots_choose(const fw_history *history, const fw_bound *bound, int64_t from, int64_t to,
                         unsigned most, double enough);

#endif
