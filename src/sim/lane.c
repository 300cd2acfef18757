#include "sim/lane.h"

#include "base/numbers.h"
#include "link/frame.h"

#include <stdlib.h>

enum { MOST_BYTES_HELD = 64 << 20 };
/* Packets that a stall released together seem to overtake each other by less. */
static const int64_t LEAST_OVERTAKING_NS = FW_US(100);

void fw_lane_init(fw_lane *lane, const fw_lane_def *def, uint64_t seed)
{
    *lane = (fw_lane){.def = *def, .random = {seed}};
}

void fw_lane_free(fw_lane *lane)
{
    while (lane->count > 0) free(lane->flights[--lane->count]);
    free(lane->flights);
}

static bool sooner(const fw_flight *a, const fw_flight *b)
{
    return a->due_ns != b->due_ns ? a->due_ns < b->due_ns : a->order < b->order;
}

static bool hold(fw_lane *lane, const fw_flight *header, const uint8_t *bytes)
{
    size_t size = sizeof *header + header->size;
    if (lane->bytes_held + size > MOST_BYTES_HELD) return false;
    if (lane->count == lane->capacity) {
        size_t capacity = 2 * lane->capacity + 64;
        fw_flight **grown = realloc(lane->flights, capacity * sizeof(fw_flight *));
        if (!grown) return false;
        lane->flights = grown;
        lane->capacity = capacity;
    }
    fw_flight *flight = malloc(size);
    if (!flight) return false;
    *flight = *header;
    memcpy(flight->bytes, bytes, header->size);
    lane->bytes_held += size;

    size_t at = lane->count++;
    for (; at > 0 && sooner(flight, lane->flights[(at - 1) / 2]); at = (at - 1) / 2)
        lane->flights[at] = lane->flights[(at - 1) / 2];
    lane->flights[at] = flight;
    return true;
}

fw_flight *fw_lane_take(fw_lane *lane, int64_t now_ns)
{
    if (lane->count == 0 || lane->flights[0]->due_ns > now_ns) return NULL;
    fw_flight *taken = lane->flights[0], *last = lane->flights[--lane->count];
    size_t at = 0;
    for (size_t child = 1; child < lane->count; at = child, child = 2 * at + 1) {
        if (child + 1 < lane->count && sooner(lane->flights[child + 1], lane->flights[child])) child++;
        if (!sooner(lane->flights[child], last)) break;
        lane->flights[at] = lane->flights[child];
    }
    lane->flights[at] = last;
    lane->bytes_held -= sizeof *taken + taken->size;
    return taken;
}

static int64_t traced_delay(fw_lane *lane, int64_t run_ns, bool *overtakes)
{
    const fw_net_trace *trace = lane->def.trace;
    int64_t now_ns = lane->def.trace_from_ns + run_ns,
            at_ns = now_ns % trace->rows[trace->row_count - 1].time_ns;
    size_t low = 0, high = trace->row_count - 1;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(trace->rows[middle].time_ns <= at_ns ? &low : &high) = middle;
    }
    fw_net_trace_row row = trace->rows[low];
    int64_t due_ns = now_ns - at_ns + row.time_ns + row.delay_ns;
    *overtakes = lane->def.trace_overtakes && due_ns < lane->recorded_due_ns - LEAST_OVERTAKING_NS;
    lane->recorded_due_ns = fw_max(lane->recorded_due_ns, due_ns);
    return row.delay_ns;
}

int64_t fw_lane_pass_bottleneck(fw_lane *lane, int64_t now_ns, size_t size)
{
    if (lane->def.rate_kbit <= 0) return now_ns;
    if (lane->busy_until_ns - now_ns > lane->def.queue_ns) return -1;
    double bits = 8.0 * (double)(size + FW_IP_UDP_HEADERS);
    return lane->busy_until_ns =
               fw_max(lane->busy_until_ns, now_ns) + fw_round(bits / lane->def.rate_kbit * 1e6);
}

static bool chance(fw_lane *lane, double share)
{
    return share > 0 && fw_random_share(&lane->random) < share;
}

static int64_t arrival(fw_lane *lane, int64_t left_ns, bool overtakes)
{
    const fw_lane_def *def = &lane->def;
    int64_t jitter_ns = fw_round((double)def->jitter_ns * fw_random_between(&lane->random, -1, 1));
    int64_t due_ns =
        left_ns + fw_max(def->delay_ns + jitter_ns, 0) + (chance(lane, def->spike) ? def->spike_ns : 0);
    if (overtakes) return due_ns;
    return lane->last_due_ns = def->keep_order || def->trace ? fw_max(due_ns, lane->last_due_ns) : due_ns;
}

static bool carry(fw_lane *lane, int64_t now_ns, fw_flight *flight, const uint8_t *bytes)
{
    const fw_lane_def *def = &lane->def;
    if (now_ns >= def->outage_at_ns && now_ns - def->outage_at_ns < def->outage_ns) return false;
    int64_t left_ns =
        fw_lane_pass_bottleneck(lane->bottleneck ? lane->bottleneck : lane, now_ns, flight->size);
    bool overtakes = false;
    int64_t traced_ns = def->trace ? traced_delay(lane, now_ns, &overtakes) : 0;
    if (left_ns < 0 || traced_ns < 0) return false;
    lane->lost_last = chance(lane, lane->lost_last && def->bursts ? def->loss_after_loss : def->loss);
    if (lane->lost_last) return false;

    flight->due_ns = arrival(lane, left_ns + traced_ns, overtakes);
    if (!hold(lane, flight, bytes)) return false;
    if (chance(lane, def->duplicate)) {
        flight->due_ns = arrival(lane, left_ns + traced_ns, overtakes);
        lane->duplicated += hold(lane, flight, bytes);
    }
    return true;
}

void fw_lane_offer(fw_lane *lane, int64_t now_ns, const fw_address *from, const fw_address *to,
                   const uint8_t *bytes, size_t size)
{
    fw_flight flight = {.order = lane->offered++, .from = *from, .to = *to, .size = size};
    lane->offered_bytes += size + FW_IP_UDP_HEADERS;
    lane->dropped += !carry(lane, now_ns, &flight, bytes);
}
