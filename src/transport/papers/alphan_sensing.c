/* Control updates, and the delay, variation and local lag that come of them. */
#include "transport/papers/alphan.h"

#include <math.h>

enum { PROBE, ECHO };
static const int64_t PROBE_EVERY_NS = FW_MS(100), DISCONNECTED_AFTER_NS = FW_SECONDS(1);
/* The thesis leaves alpha open. A lag that follows each measure closely would be a jitter of its own. */
static const double ALPHA = 0.97;

static void send_control(fw_alphan *alphan, int64_t now_ns, uint8_t payload, uint16_t sequence)
{
    fw_alphan_header header = {.type = FW_ALPHAN_CONTROL,
                               .payload = payload,
                               .sequence = sequence,
                               .participant = (uint16_t)alphan->station.base.settings.participant,
                               .count = (uint16_t)alphan->lag_ms,
                               .timestamp = (uint32_t)(now_ns / FW_MS(1))};
    uint8_t bytes[FW_ALPHAN_HEADER_BYTES];
    fw_out packet = FW_OUT(bytes);
    fw_alphan_put_header(&header, sizeof bytes, &packet);
    fw_station_reply(&alphan->station, &packet);
}

static void conclude(fw_alphan *alphan)
{
    fw_station *station = &alphan->station;
    const fw_alphan_sensing *sensing = &alphan->sensing;
    alphan->lag_ms = fw_min(
        fw_round((double)fw_local_lag_ns(&station->base.settings, sensing->delay_ns, sensing->variation_ns) *
                 1e-6),
        station->base.settings.max_lag_ns / FW_MS(1));
    atomic_store_explicit(&station->base.ends->local_lag_ns, FW_MS(alphan->lag_ms), memory_order_relaxed);
    station->status.delay_ns = fw_round(sensing->delay_ns);
    station->status.delay_variation_ns = fw_round(sensing->variation_ns);
    station->status.timeout_ns = fw_round(station->base.settings.timer_multiplier * sensing->delay_ns);
}

int64_t fw_alphan_sense(fw_station *station, int64_t now_ns)
{
    fw_alphan *alphan = (fw_alphan *)station;
    fw_alphan_sensing *sensing = &alphan->sensing;
    if (sensing->heard_ns == 0) {
        sensing->heard_ns = now_ns;
        sensing->delay_ns = sensing->last_ns = station->base.path->in.delay_ns;
        conclude(alphan);
        sensing->far_lag_ms = alphan->lag_ms;
    }
    station->status.disconnected = now_ns - sensing->heard_ns >= DISCONNECTED_AFTER_NS;
    if (station->base.carrying) send_control(alphan, now_ns, PROBE, sensing->sequence++);
    return now_ns + PROBE_EVERY_NS;
}

/* Equations 3-4 and 3-5. The first measures count equally, so that the start is soon forgotten. */
static double smooth(double estimate, double measure, int64_t measures)
{
    double alpha = fmin(ALPHA, 1 - 1 / (double)measures);
    return alpha * estimate + (1 - alpha) * measure;
}

void fw_alphan_on_control(fw_alphan *alphan, int64_t now_ns, const fw_alphan_header *header)
{
    fw_station *station = &alphan->station;
    fw_alphan_sensing *sensing = &alphan->sensing;
    if (sensing->heard_ns == 0) return;
    /* Equations 3-1 and 3-2. A timestamp is half a millisecond early on average. */
    int64_t sent_ns = FW_MS(fw_station_far_ms(station, now_ns, header->timestamp)) + FW_US(500);
    double delay_ns = (double)fw_within(now_ns + station->offset_ns - sent_ns, 0, FW_SECONDS(60));
    sensing->measures++;
    sensing->delay_ns = smooth(sensing->delay_ns, delay_ns, sensing->measures);
    sensing->variation_ns =
        smooth(sensing->variation_ns, fabs(delay_ns - sensing->last_ns), sensing->measures);
    sensing->last_ns = delay_ns;
    sensing->heard_ns = now_ns;
    sensing->far_lag_ms = header->count;
    station->status.disconnected = false;
    conclude(alphan);
    if (header->payload == PROBE) send_control(alphan, now_ns, ECHO, header->sequence);
}
