/* What becomes of far data that has stopped coming. Playout, coupling and safety share one schedule. */
#ifndef FW_BASE_SILENCE_H
#define FW_BASE_SILENCE_H

#include "base/numbers.h"

#define FW_TRUSTED_FOR_NS FW_MS(55)
#define FW_FADED_AFTER_NS FW_MS(90)
/* A thinned stream is silent between its frames by design, so its silence counts from this much later. */
#define FW_THIN_GRACE_NS FW_MS(6)
/* Data older than this moves no device, however steadily it arrives. */
#define FW_TOO_OLD_NS FW_SECONDS(1)

/* 1 while the last data is trusted, then straight down to 0. */
static inline double fw_trust(int64_t silence_ns)
{
    return fw_clamp((double)(FW_FADED_AFTER_NS - silence_ns) / (FW_FADED_AFTER_NS - FW_TRUSTED_FOR_NS), 0, 1);
}

#endif
