/* Predicts the servo loop's next tick, so that the network thread can be awake for it. Waking a sleeping
 * thread takes as long as the rest of a packet's way across loopback. */
#ifndef FW_RUNTIME_RHYTHM_H
#define FW_RUNTIME_RHYTHM_H

#include "feelwire/types.h"

/* Zeroed, it expects nothing. */
typedef struct {
    int64_t tick_ns, period_ns;
    int64_t expected_ns; /* the early edge of when the next tick's data should appear; 0 for unknown */
    int misfits;
} fw_rhythm;

/* The latest sample was dated tick_ns by the application, and noticed at now_ns. */
void fw_rhythm_note(fw_rhythm *rhythm, int64_t tick_ns, int64_t now_ns);

#endif
