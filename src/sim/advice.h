/* What a measured path is good for, and the settings for it. docs/probe.md gives the ground of each
 * threshold. */
#ifndef FW_SIM_ADVICE_H
#define FW_SIM_ADVICE_H

#include "feelwire/hold.h"
#include "sim/findings.h"

typedef enum { FW_USE_COUPLING, FW_USE_CARRYING, FW_USE_STREAMING, FW_USE_WATCHING, FW_USES } fw_use;
typedef enum { FW_GOOD, FW_FAIR, FW_POOR } fw_fitness;
typedef enum { FW_BY_DELAY, FW_BY_SILENCE, FW_BY_LOSS, FW_BY_RATE, FW_CAUSES } fw_cause;

enum { FW_ADVICE_MOST_HOLD_MS = FW_MAX_HOLD_NS / FW_MS(1), FW_ADVICE_MOST_BUFFER_MS = 400 };

typedef struct {
    /* How bad the path is, by each cause: in ms, as shares, and in kbit/s, which is no more than the probe
     * sent.
     */
    double felt[FW_CAUSES];
    fw_fitness grades[FW_USES][FW_CAUSES];
    fw_fitness overall[FW_USES]; /* the worst of those */

    double stiffness_n_per_m; /* of a far wall; 0 if none is felt */
    fw_architecture architecture;
    bool any_architecture; /* even those that are not passive will do */
    bool limited;          /* the path did not carry all that the probe sent */
    bool thin;
    bool unbuffered;           /* playout can be off */
    double hold_ms, buffer_ms; /* whole; NAN under a rate limit, and they may pass the most that can be set */
    double in_gaps;            /* the share of ticks that no delay holds */
    double fitting_hz;         /* a rate of ticks that stays below the limit, or NAN */
} fw_advice;

fw_advice fw_advise(const fw_findings *findings);

#endif
