#include "transport/pacer.h"

#include "base/numbers.h"

static const double LEAST_BYTES_PER_S = 32e3, MOST_BYTES_PER_S = 1e6, BURST_BYTES = 1500;
static const double GROWTH = 1.05, CUT = 0.6; /* for each measurement, ten times a second */
/* A delay this far above the base, and the jitter, is a queue. */
static const int64_t QUEUE_NS = FW_MS(5), BASE_CREEP_NS = FW_US(50);

static double rate(const fw_pacer *pacer)
{
    return LEAST_BYTES_PER_S + pacer->above_least;
}

static int64_t duration_ns(const fw_pacer *pacer, double bytes)
{
    return fw_round(bytes / rate(pacer) * 1e9);
}

void fw_pacer_steer(fw_pacer *pacer, int64_t now_ns, const fw_outlook *outlook)
{
    if (outlook->measured_ns == pacer->measured_ns) return;
    /* At the least rate a rise is not our doing, so the base follows it quickly. */
    int64_t above_ns = outlook->delay_ns - pacer->base_delay_ns;
    bool first = pacer->measured_ns == 0;
    pacer->base_delay_ns +=
        first ? above_ns : fw_min(above_ns, pacer->above_least > 0 ? BASE_CREEP_NS : QUEUE_NS);
    /* Our own queue shows as jitter too, so a rise is believed only while we are not pressing. */
    pacer->base_jitter_ns = pacer->pressed && pacer->above_least > 0
                                ? fw_min(pacer->base_jitter_ns, outlook->jitter_ns)
                                : outlook->jitter_ns;
    pacer->measured_ns = outlook->measured_ns;

    double factor = pacer->pressed ? GROWTH : 1;
    if (!first && above_ns > QUEUE_NS + 3 * pacer->base_jitter_ns) {
        factor = outlook->measured_ns > pacer->cut_ns ? CUT : 1; /* once, until the cut has had its effect */
        if (factor < 1) pacer->cut_ns = now_ns;
    }
    pacer->above_least =
        fw_clamp(factor * rate(pacer), LEAST_BYTES_PER_S, MOST_BYTES_PER_S) - LEAST_BYTES_PER_S;
    pacer->pressed = false;
}

void fw_pacer_pay(fw_pacer *pacer, int64_t now_ns, size_t bytes)
{
    pacer->paid_until_ns = fw_max(pacer->paid_until_ns, now_ns) + duration_ns(pacer, (double)bytes);
    pacer->pressed |= !fw_pacer_has_spare(pacer, now_ns);
}

int64_t fw_pacer_free_ns(const fw_pacer *pacer)
{
    return pacer->paid_until_ns - duration_ns(pacer, BURST_BYTES);
}

bool fw_pacer_has_spare(const fw_pacer *pacer, int64_t now_ns)
{
    return pacer->paid_until_ns - now_ns < duration_ns(pacer, 0.75 * BURST_BYTES);
}
