/* Turns transit times, which were read on two clocks, into one-way delays. */
#ifndef FW_FILES_TRANSITS_H
#define FW_FILES_TRANSITS_H

#include "feelwire/types.h"

enum { FW_FORWARD, FW_BACK };

/* A packet in each direction, sent at about the same time. */
typedef struct {
    double time_ns;     /* never falling */
    double delay_ns[2]; /* arrival on one clock minus sending on the other; NAN if it is not known */
} fw_transit;

/* Takes the clocks' skew out of the delays, and then their offset, as if the fastest trips in the two
 * directions took equally long. Returns the skew: the share by which the clock at the forward end runs fast,
 * or 0 if that does not stand out from the noise. Both directions need a delay. */
double fw_transits_remove_clocks(fw_transit *rows, size_t count);

#endif
