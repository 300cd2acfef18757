/* What sites and rooms share of a held delay. */
#ifndef FW_BASE_HOLD_H
#define FW_BASE_HOLD_H

#include "base/ordered.h"
#include "base/silence.h"
#include "feelwire/hold.h"

/* A longer gap between two samples is bridged, but not called the motion of that time. */
#define FW_HELD_GAP_NS FW_TRUSTED_FOR_NS

/* Zeroed, it is off. */
typedef struct {
    _Atomic int64_t hold_ns;
    _Atomic bool missed;
    _Atomic uint64_t ticks, ticks_missed;
} fw_hold;

static inline bool fw_hold_valid(int64_t hold_ns)
{
    return hold_ns >= 0 && hold_ns <= FW_MAX_HOLD_NS;
}

/* On its way to a new delay, play runs at half or at one and a half times its speed, and so neither stops nor
 * leaps. */
static inline int64_t fw_hold_approach(int64_t present_ns, int64_t wanted_ns, int64_t passed_ns)
{
    return present_ns + fw_within(wanted_ns - present_ns, -passed_ns / 2, passed_ns / 2);
}

static inline void fw_hold_count(fw_hold *hold, bool missed)
{
    FW_STORE(&hold->missed, missed);
    atomic_fetch_add_explicit(&hold->ticks, 1, memory_order_relaxed);
    if (missed) atomic_fetch_add_explicit(&hold->ticks_missed, 1, memory_order_release);
}

static inline fw_hold_status fw_hold_describe(const fw_hold *hold)
{
    fw_hold_status status = {FW_LOAD(&hold->hold_ns), .ticks_missed = FW_LOAD(&hold->ticks_missed)};
    status.missed = FW_LOAD(&hold->missed);
    status.ticks = FW_LOAD(&hold->ticks);
    return status;
}

#endif
