#include "runtime/rhythm.h"

#include "base/numbers.h"

static const int64_t SAME_TICK_NS = FW_US(80), CREEP_NS = FW_US(8);
enum { MISFITS_TO_RELEARN = 4 };

void fw_rhythm_note(fw_rhythm *rhythm, int64_t tick_ns, int64_t now_ns)
{
    int64_t step_ns = tick_ns - rhythm->tick_ns, period_ns = rhythm->period_ns;
    if (step_ns > -SAME_TICK_NS && step_ns < SAME_TICK_NS) return;
    rhythm->tick_ns = tick_ns;

    bool fits = step_ns > period_ns / 2 && step_ns < period_ns + period_ns / 2;
    rhythm->misfits = fits ? 0 : rhythm->misfits + 1;
    if (fits) rhythm->period_ns += (step_ns - period_ns) / 32;
    else if (rhythm->misfits >= MISFITS_TO_RELEARN) rhythm->period_ns = fw_within(step_ns, 0, FW_SECONDS(1));

    /* Ticks are late more often than early, so follow an early one at once and late ones slowly. */
    bool in_step = rhythm->expected_ns != 0 && now_ns - rhythm->expected_ns < period_ns / 2;
    int64_t phase_ns = in_step ? fw_min(now_ns, rhythm->expected_ns + CREEP_NS) : now_ns;
    rhythm->expected_ns = rhythm->misfits < MISFITS_TO_RELEARN ? phase_ns + rhythm->period_ns : 0;
}
