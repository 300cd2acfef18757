#include "transport/papers/smoothing.h"

/* The delay falls only after it has been too long for a while, or its changes would be a jitter of their own.
 */
static const int64_t PATIENCE_NS = FW_SECONDS(2);
enum { CLOSE_ENOUGH_MS = 1, LONGEST_BUCKET_MS = 10, BUCKETS_PER_UPDATE = 4, FIRST_MARGIN_MS = 5 };

static int64_t divide_up(int64_t value, int64_t by)
{
    return (value + by - 1) / by;
}

void fw_smoothing_note(fw_smoothing *smoothing, int64_t now_ns, int64_t transit_ns)
{
    fw_tuner_note(&smoothing->tuner, now_ns, fw_within(transit_ns, 0, FW_MAX_LAG_NS), true, true);
    smoothing->arrivals++;
}

static void make_wish(fw_smoothing *smoothing)
{
    if (smoothing->arrivals == 0) return;
    int64_t spacing_ms = FW_SMOOTHING_EVERY_NS / FW_MS(1) / smoothing->arrivals;
    smoothing->own.bucket_ms = fw_within(spacing_ms / BUCKETS_PER_UPDATE, 1, LONGEST_BUCKET_MS);
    smoothing->own.delay_ms = fw_max(divide_up(smoothing->tuner.enough_ns, FW_MS(1)), 1);
    smoothing->arrivals = 0;
}

static int64_t wanted_delay_ms(const fw_smoothing *smoothing, const fw_path_model *path)
{
    int64_t wished_ms = fw_max(smoothing->own.delay_ms, smoothing->far.delay_ms);
    return wished_ms ? wished_ms : fw_round(1.3e-6 * path->in.delay_ns) + FIRST_MARGIN_MS;
}

void fw_smoothing_adjust(fw_smoothing *smoothing, int64_t now_ns, const fw_protocol_settings *settings,
                         const fw_path_model *path)
{
    make_wish(smoothing);
    int64_t own_ms = smoothing->own.bucket_ms, far_ms = smoothing->far.bucket_ms;
    int64_t bucket_ms = settings->bucket_ns ? settings->bucket_ns / FW_MS(1)
                        : own_ms && far_ms  ? fw_min(own_ms, far_ms)
                                            : fw_max(own_ms + far_ms, 1);
    int64_t delay_ms = (settings->enforced_delay_ns
                            ? settings->enforced_delay_ns
                            : fw_min(FW_MS(wanted_delay_ms(smoothing, path)), settings->max_lag_ns)) /
                       FW_MS(1);
    delay_ms = divide_up(delay_ms, bucket_ms) * bucket_ms;
    if (delay_ms >= smoothing->delay_ms - CLOSE_ENOUGH_MS) smoothing->needed_ns = now_ns;
    if (delay_ms > smoothing->delay_ms || bucket_ms != smoothing->bucket_ms ||
        now_ns - smoothing->needed_ns > PATIENCE_NS)
        smoothing->delay_ms = delay_ms;
    smoothing->bucket_ms = bucket_ms;
}
