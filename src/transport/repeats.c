#include "transport/repeats.h"

enum { MOST_REPEATS = 8 };
static const double HARMLESS_LOSS = 1e-3, WANTED_LOSS = 1e-4;
/* A repeat from further back would need more lag than it is worth. */
static const int64_t FURTHEST_REPEAT_NS = FW_MS(10);

/* Repeats may swell a packet to these multiples of the yardstick for size: the same values as 32-bit floats
 * behind a small header, unencrypted. */
static const double USUAL_SWELL = 1.21, HEAVY_SWELL = 1.53;
enum { FLOAT_PACKET_HEADERS = FW_IP_UDP_HEADERS + 14, OUR_HEADERS = FW_ENVELOPE + 1, LEAST_VALUES = 6 };

static unsigned wanted(const fw_outlook *outlook)
{
    return outlook->loss < HARMLESS_LOSS ? 0 : fw_outlook_repeats(outlook, WANTED_LOSS, MOST_REPEATS);
}

static int64_t budget_values(const fw_repeats *repeats)
{
    return fw_max((int64_t)repeats->values, LEAST_VALUES);
}

static int64_t allowance(const fw_repeats *repeats, const fw_outlook *outlook)
{
    double by_share = fw_clamp((outlook->loss - 0.235) / 0.03, 0, 1);
    double by_bursts = outlook->loss > 0.02 ? fw_clamp((outlook->burst - 1.55) / 0.25, 0, 1) : 0;
    double swell = USUAL_SWELL + (HEAVY_SWELL - USUAL_SWELL) * (by_share > by_bursts ? by_share : by_bursts);
    return fw_round(swell * (double)(FLOAT_PACKET_HEADERS + 4 * budget_values(repeats))) - OUR_HEADERS;
}

void fw_repeats_pay(fw_repeats *repeats, const fw_outlook *outlook, size_t size)
{
    repeats->credit_bytes = fw_within(repeats->credit_bytes + allowance(repeats, outlook) - (int64_t)size, 0,
                                      2 * budget_values(repeats) * (MOST_REPEATS + 1));
}

void fw_repeats_plan(const fw_repeats *repeats, const fw_outlook *outlook, int64_t period_ns,
                     fw_sample_frame *frame)
{
    int64_t count = fw_min(wanted(outlook), repeats->credit_bytes / (2 * budget_values(repeats)));
    /* Neighbouring packets die together in a burst, so the repeats reach back across its likely length. */
    int64_t furthest = (FURTHEST_REPEAT_NS + period_ns / 2) / fw_max(period_ns, 1);
    int64_t reach = fw_min(fw_round(2.5 * fw_clamp(outlook->burst - 1, 0, 100)), furthest);
    frame->earlier = (unsigned)count;
    frame->spread = count ? (unsigned)fw_within(reach - count, 0, FW_MAX_SPREAD) : 0;
}

double fw_repeats_bytes(const fw_repeats *repeats, const fw_outlook *outlook, double newest_bytes,
                        double earlier_bytes)
{
    return fw_clamp((double)allowance(repeats, outlook) - newest_bytes, 0, wanted(outlook) * earlier_bytes);
}
