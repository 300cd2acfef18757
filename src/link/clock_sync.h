/* The far clock's offset and skew, from NTP's four timestamps.
 * Queues only ever add delay, so each stretch of time keeps its fastest trip in each direction, and a
 * weighted line through those stretches gives the estimate. */
#ifndef FW_LINK_CLOCK_SYNC_H
#define FW_LINK_CLOCK_SYNC_H

#include "feelwire/types.h"

enum { FW_CLOCK_STRETCHES = 64 };

typedef struct {
    int64_t start_ns;
    int64_t packets;            /* each way, that its trips are the fastest of */
    double out_ns, in_ns;       /* the least arrival time minus sending time, less `base_ns` */
    double out_at_ns, in_at_ns; /* when those were seen, from start_ns */
} fw_clock_stretch;

/* Zeroed, it knows nothing. */
typedef struct {

    uint64_t leaps;  /* times that a clock turned out to have been suspended or set */
    int64_t base_ns; /* a first guess of the offset, so that doubles hold only the small rest */
    int64_t first_ns, updated_ns;
    double offset_ns, skew; /* at updated_ns, on top of base_ns */
    double slew;            /* the extra rate at which the offset makes for the latest fit... */
    int64_t slew_for_ns;    /* ...and for how long */
    double excess_ns;       /* by which a round trip usually exceeds the best */
    double doubt_ns;        /* the fit's standard error */
    int64_t exchanges;
    size_t stretches_used;
    fw_clock_stretch stretches[FW_CLOCK_STRETCHES];
} fw_clock_sync;

/* On a busy link, an exchange's trips were slower by so much than the fastest of the last few dozen packets.
 */
typedef struct {
    bool known;
    int64_t out_ns, in_ns;
} fw_clock_slack;

/* We sent at sent_ns; the far site heard that at far_heard_ns and answered at far_sent_ns. */
void fw_clock_exchange(fw_clock_sync *clock, int64_t sent_ns, int64_t far_heard_ns, int64_t far_sent_ns,
                       int64_t now_ns, fw_clock_slack slack);

/* Far clock minus ours. After the first second it slews, from the fourth on by at most 1 ms a second beyond
 * the skew. */
int64_t fw_clock_offset(const fw_clock_sync *clock, int64_t now_ns);

/* How far the offset may be from what a symmetric path would give: two standard errors, and what is left to
 * slew. */
double fw_clock_doubt_ns(const fw_clock_sync *clock, int64_t now_ns);

/* Whether that is well under a millisecond. */
bool fw_clock_is_sure(const fw_clock_sync *clock, int64_t now_ns);

#endif
