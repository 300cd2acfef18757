#include "transport/outflow.h"

#include "base/numbers.h"
#include "playout/inflow.h"
#include "transport/sample_frame.h"

enum { OUTFLOW_SAMPLES = 1024, MOST_REPEATS = 8 };
static const int64_t STALE_AFTER_NS = FW_MS(100); /* behind the newest; such a backlog is not sent */

static const double HARMLESS_LOSS = 1e-3;
/* A repeat from further back would need more lag than it is worth. */
static const int64_t FURTHEST_REPEAT_NS = FW_MS(10);

/* Repeats may swell a packet to these multiples of the yardstick for size: the same values as 32-bit floats
 * behind a small header, unencrypted. */
static const double USUAL_SWELL = 1.2, HEAVY_SWELL = 1.5;
enum {
    FLOAT_PACKET_HEADERS = FW_IP_UDP_HEADERS + 14,
    OUR_HEADERS = FW_IP_UDP_HEADERS + 19,
    LEAST_VALUES = 6
};

static const int64_t AGAIN_SOONEST_NS = FW_MS(10), AGAIN_LATEST_NS = FW_SECONDS(1);

bool fw_outflow_init(fw_outflow *outflow, fw_layout layout, bool newest_only)
{
    outflow->layout = layout;
    outflow->newest_only = newest_only;
    outflow->written_ns = FW_LONG_AGO;
    outflow->again_ns = FW_NEVER;
    return fw_history_init(&outflow->history, OUTFLOW_SAMPLES, fw_layout_values(layout));
}

void fw_outflow_free(fw_outflow *outflow)
{
    fw_history_free(&outflow->history);
}

bool fw_outflow_in_order(const fw_outflow *outflow, int64_t now_ns)
{
    return fw_time_fits(now_ns) && now_ns / 1000 > outflow->written_ns / 1000;
}

void fw_outflow_put(fw_outflow *outflow, int64_t now_ns, fw_record *record)
{
    outflow->written_ns = record->time_ns = record->local_ns = now_ns;
    record->number = outflow->history.written + 1;
    fw_history_put(&outflow->history, record);
}

static unsigned repeats_wanted(const fw_outlook *outlook)
{
    return outlook->loss < HARMLESS_LOSS ? 0 : fw_outlook_repeats(outlook, MOST_REPEATS);
}

static int64_t budget_values(const fw_outflow *outflow)
{
    return fw_max((int64_t)outflow->history.max_values, LEAST_VALUES);
}

/* Each frame earns its allowance and pays its size; what is left over decides the next one's repeats. */
static void pay(fw_outflow *outflow, const fw_outlook *outlook, size_t size)
{
    double by_share = fw_clamp((outlook->loss - 0.235) / 0.03, 0, 1);
    double by_bursts = outlook->loss > 0.02 ? fw_clamp((outlook->burst - 1.55) / 0.25, 0, 1) : 0;
    double swell = USUAL_SWELL + (HEAVY_SWELL - USUAL_SWELL) * (by_share > by_bursts ? by_share : by_bursts);
    int64_t values = budget_values(outflow);
    int64_t allowance = fw_round(swell * (double)(FLOAT_PACKET_HEADERS + 4 * values)) - OUR_HEADERS;
    outflow->credit_bytes =
        fw_within(outflow->credit_bytes + allowance - (int64_t)size, 0, 2 * values * (MOST_REPEATS + 1));
}

static void plan_repeats(const fw_outflow *outflow, const fw_outlook *outlook, fw_sample_frame *frame)
{
    int64_t affordable = outflow->credit_bytes / (2 * budget_values(outflow));
    int64_t repeats = outflow->newest_only ? 0 : fw_min(repeats_wanted(outlook), affordable);
    /* Neighbouring packets die together in a burst, so the repeats reach back across its likely length. */
    int64_t furthest = (FURTHEST_REPEAT_NS + outflow->period_ns / 2) / fw_max(outflow->period_ns, 1);
    int64_t reach = fw_min(fw_round(2.5 * fw_clamp(outlook->burst - 1, 0, 100)), furthest);
    frame->earlier = (unsigned)repeats;
    frame->spread = repeats ? (unsigned)fw_within(reach - repeats, 0, FW_MAX_SPREAD) : 0;
}

/* Loads and writes the frame. False if a sample is gone or too far back, or the frame is too large. */
static bool build(const fw_outflow *outflow, int64_t number, fw_sample_frame *frame, fw_out *body)
{
    if (!fw_history_get(&outflow->history, number, &frame->records[0])) return false;
    for (unsigned i = 1; i <= frame->earlier; i++)
        if (!fw_history_get(&outflow->history, number - fw_sample_distance(frame, i), &frame->records[i]) ||
            frame->records[0].time_ns - frame->records[i].time_ns > FW_MAX_BUFFER_NS)
            return false;
    body->size = 0;
    body->failed = false;
    fw_sample_frame_write(frame, body);
    return !body->failed;
}

static void drop_stale(fw_outflow *outflow, int64_t newest, fw_outflow_counts *counts)
{
    int64_t from = outflow->sent;
    fw_record last, next;
    if (newest - from < 2 || !fw_history_get(&outflow->history, newest, &last)) return;
    outflow->sent = fw_max(from, newest - (outflow->newest_only ? 1 : OUTFLOW_SAMPLES / 2));
    while (outflow->sent + 1 < newest && (!fw_history_get(&outflow->history, outflow->sent + 1, &next) ||
                                          last.time_ns - next.time_ns > STALE_AFTER_NS))
        outflow->sent++;
    counts->dropped += (uint64_t)(outflow->sent - from);
}

/* The last value before a rest must arrive, so it is sent again, ever more rarely. */
static void plan_again(fw_outflow *outflow, int64_t now_ns, bool lossy)
{
    int64_t soonest_ns = AGAIN_SOONEST_NS + (lossy ? 0 : 2 * outflow->period_ns);
    int64_t wait_ns = fw_within((now_ns - outflow->sent_at_ns) / 2, soonest_ns, AGAIN_LATEST_NS);
    outflow->again_ns = outflow->newest_only ? FW_NEVER : now_ns + wait_ns;
}

void fw_outflow_fill(fw_outflow *outflow, unsigned stream, int64_t now_ns, const fw_outlook *outlook,
                     fw_packet *packet, fw_outflow_counts *counts)
{
    if (now_ns < fw_outflow_deadline(outflow)) return;
    int64_t newest = fw_history_newest(&outflow->history);
    drop_stale(outflow, newest, counts);
    int64_t unsent = fw_min(newest - outflow->sent, 1 + FW_MAX_EARLIER);

    fw_sample_frame frame;
    frame.held_ms =
        unsent ? 0 : (uint32_t)fw_within((now_ns - outflow->sent_at_ns) / FW_MS(1), 1, UINT32_MAX);
    plan_repeats(outflow, outlook, &frame);
    if (unsent > 1) {
        frame.earlier = (unsigned)fw_min(frame.earlier + unsent - 1, FW_MAX_EARLIER);
        frame.spread = 0;
    }
    uint8_t bytes[FW_MAX_FRAME_BODY];
    fw_out body = FW_OUT(bytes);
    while (!build(outflow, outflow->sent + unsent, &frame, &body)) {
        if (frame.earlier == 0) return; /* overwritten just now; the next call skips it */
        frame.earlier /= 2;
        frame.spread = 0;
        unsent = fw_min(unsent, frame.earlier + 1);
    }
    if (!fw_packet_add(packet, (uint8_t)(FW_FRAME_SAMPLES + stream), &body)) return;

    if (unsent > 0) {
        if (unsent == 1) pay(outflow, outlook, body.size);
        int64_t time_ns = frame.records[0].time_ns;
        outflow->period_ns = fw_follow_period(outflow->period_ns, time_ns - outflow->sent_time_ns, unsent);
        outflow->sent += unsent;
        outflow->sent_time_ns = time_ns;
        outflow->sent_at_ns = now_ns;
        counts->sent += (uint64_t)unsent;
    }
    plan_again(outflow, now_ns, outlook->loss > 0.03);
}

void fw_outflow_skip(fw_outflow *outflow, int64_t now_ns, fw_outflow_counts *counts)
{
    int64_t newest = fw_history_newest(&outflow->history);
    if (newest == outflow->sent) return;
    counts->dropped += (uint64_t)(newest - outflow->sent);
    outflow->sent = newest;
    outflow->sent_at_ns = now_ns;
    plan_again(outflow, now_ns, true);
}

int64_t fw_outflow_deadline(const fw_outflow *outflow)
{
    return fw_history_newest(&outflow->history) > outflow->sent ? 0 : outflow->again_ns;
}
