#include "transport/outflow.h"

#include "playout/inflow.h"
#include "transport/draft.h"

static const int64_t STALE_AFTER_NS = FW_MS(100); /* behind the newest; such a backlog is not sent */
static const int64_t AGAIN_SOONEST_NS = FW_MS(10), AGAIN_LATEST_NS = FW_SECONDS(1);
static const int64_t REPORTED_FOR_NS = FW_MS(250);
static const double SHARE_DEPTH_S = 0.04;

bool fw_outflow_init(fw_outflow *outflow, const fw_writer_def *def, bool newest_only)
{
    outflow->layout = fw_layout_of(def);
    outflow->stream = def->stream;
    outflow->priority = def->priority;
    outflow->newest_only = newest_only;
    outflow->thin = def->thin;
    outflow->keys_at_pauses = def->keys.at_rest;
    outflow->bound = def->bound;
    outflow->marks = def->alphan;
    outflow->written_ns = outflow->sent_at_ns = FW_LONG_AGO;
    outflow->again_ns = outflow->pause_ns = FW_NEVER;
    atomic_init(&outflow->fidelity, def->thin ? FW_THIN : FW_EXACT);
    fw_key_marker_init(&outflow->marker, def);
    size_t values = outflow->repeats.values = fw_layout_values(outflow->layout);
    outflow->newest_bytes = 8 + 2.5 * (double)values;
    outflow->earlier_bytes = 1 + (double)values;
    return fw_history_init(&outflow->history, FW_OUTFLOW_SAMPLES, values) &&
           (!def->thin || fw_thinner_init(&outflow->thinner, values));
}

void fw_outflow_free(fw_outflow *outflow)
{
    fw_history_free(&outflow->history);
    fw_history_free(&outflow->thinner.knots);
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

static void drop_stale(fw_outflow *outflow, int64_t newest, fw_outflow_counts *counts)
{
    int64_t from = outflow->sent;
    fw_record last, next;
    if (newest - from < 2 || !fw_history_get(&outflow->history, newest, &last)) return;
    outflow->sent = fw_max(from, newest - (outflow->newest_only ? 1 : FW_OUTFLOW_SAMPLES / 2));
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

void fw_outflow_note_gone(fw_outflow *outflow, int64_t now_ns, int64_t newest)
{
    outflow->sent = newest;
    outflow->sent_at_ns = now_ns;
    if (outflow->keys_at_pauses)
        outflow->pause_ns = now_ns + fw_max(FW_REST_AFTER_NS, 3 * outflow->period_ns);
}

static void report_fidelity(fw_outflow *outflow, int64_t now_ns, fw_fidelity fidelity)
{
    outflow->until_ns[fidelity] = now_ns + REPORTED_FOR_NS;
    fidelity = now_ns < outflow->until_ns[FW_COARSE]                  ? FW_COARSE
               : now_ns < outflow->until_ns[FW_THIN] || outflow->thin ? FW_THIN
                                                                      : FW_EXACT;
    if (fidelity != atomic_load_explicit(&outflow->fidelity, memory_order_relaxed))
        atomic_store_explicit(&outflow->fidelity, fidelity, memory_order_relaxed);
}

static void note_sent(fw_outflow *outflow, int64_t now_ns, const fw_draft *made, fw_pace *pace)
{
    const fw_sample_frame *frame = &made->frame;
    const fw_record *newest = &frame->records[0];
    int64_t covered = newest->number - outflow->sent, left_out = covered - made->carried;
    outflow->newest_bytes += ((double)made->newest_size - outflow->newest_bytes) / 8;
    if (frame->earlier > 0)
        outflow->earlier_bytes +=
            ((double)(made->body.size + 1 - made->newest_size) / frame->earlier - outflow->earlier_bytes) / 8;
    if (outflow->thin)
        fw_thinner_note_sent(&outflow->thinner, frame, now_ns, &pace->outlook,
                             pace->plan.shedding == FW_SHED_NOTHING);
    else if (covered == 1) fw_repeats_pay(&outflow->repeats, &pace->outlook, made->body.size);

    outflow->period_ns = fw_follow_period(outflow->period_ns, newest->time_ns - outflow->sent_time_ns,
                                          newest->number - outflow->sent_number);
    outflow->sent_time_ns = newest->time_ns;
    outflow->sent_number = newest->number;
    fw_outflow_note_gone(outflow, now_ns, newest->number);
    pace->counts.sent += (uint64_t)made->carried;
    pace->counts.thinned += (uint64_t)left_out;
    if (left_out > 0) atomic_fetch_add_explicit(&outflow->thinned, (uint64_t)left_out, memory_order_relaxed);
    report_fidelity(outflow, now_ns, made->error > 1 ? FW_COARSE : left_out > 0 ? FW_THIN : FW_EXACT);
}

void fw_outflow_prepare(fw_outflow *outflow, int64_t now_ns, fw_outbox *outbox)
{
    int64_t newest = fw_history_newest(&outflow->history);
    if (newest != outflow->seen) outflow->seen = newest, outflow->seen_ns = now_ns;
    if (outflow->thin) fw_thinner_inspect(&outflow->thinner, &outflow->history, &outflow->bound, now_ns);
    fw_outflow_key_pause(outflow, now_ns, outbox);
}

void fw_outflow_key_pause(fw_outflow *outflow, int64_t now_ns, fw_outbox *outbox)
{
    if (now_ns < outflow->pause_ns) return;
    fw_record last;
    bool paused = fw_history_newest(&outflow->history) == outflow->sent &&
                  fw_history_get(&outflow->history, outflow->sent, &last);
    outflow->pause_ns = paused && !fw_outbox_post_last(outbox, (uint8_t)outflow->stream, &last)
                            ? now_ns + FW_REST_AFTER_NS
                            : FW_NEVER;
}

/* A thin stream's frame may go early in a packet that leaves anyway. */
static int64_t due_ns(const fw_outflow *outflow, const fw_pace *pace, bool riding)
{
    const fw_thinner *thinner = &outflow->thinner;
    int64_t wanted_ns = 0;
    if (fw_history_newest(&outflow->history) <= outflow->sent) wanted_ns = outflow->again_ns;
    else if (outflow->thin && thinner->urgent) return fw_bucket_when(&outflow->share, -outflow->share.depth);
    else if (outflow->thin)
        wanted_ns = riding ? thinner->sent_ns + (thinner->due_ns - thinner->sent_ns) / 3 : thinner->due_ns;
    return fw_max(fw_max(wanted_ns, pace->gate_ns), fw_bucket_when(&outflow->share, 0));
}

bool fw_outflow_fill(fw_outflow *outflow, int64_t now_ns, fw_pace *pace, const fw_key_base *base,
                     fw_packet *packet)
{
    if (now_ns < due_ns(outflow, pace, true)) return true;
    int64_t newest = fw_history_newest(&outflow->history);
    int64_t had = outflow->sent;
    drop_stale(outflow, newest, &pace->counts);
    if (outflow->sent > had && (outflow->thin || outflow->share.rate > 0))
        report_fidelity(outflow, now_ns, FW_COARSE);
    fw_draft made;
    do {
        int64_t unsent = newest - outflow->sent;
        if (!fw_draft_make(&made, outflow, now_ns, newest, pace, base)) return true;
        if (!fw_packet_add(packet, (uint8_t)(FW_FRAME_SAMPLES + outflow->stream), &made.body)) return false;
        fw_bucket_pay(&outflow->share, now_ns, (double)(made.body.size + FW_USUAL_FRAME_HEADER));
        outflow->used.counted += (double)(made.body.size + FW_USUAL_FRAME_HEADER);
        outflow->frames.counted++;
        if (unsent > 0) note_sent(outflow, now_ns, &made, pace);
        if (outflow->sent < newest)
            outflow->thinner.due_ns = now_ns; /* should the rest need another packet */
    } while (outflow->sent < newest);
    plan_again(outflow, now_ns, pace->outlook.loss > 0.03 && pace->plan.shedding == FW_SHED_NOTHING);
    return true;
}

uint64_t fw_outflow_skip(fw_outflow *outflow, int64_t now_ns)
{
    int64_t newest = fw_history_newest(&outflow->history), skipped = newest - outflow->sent;
    if (skipped == 0) return 0;
    fw_outflow_note_gone(outflow, now_ns, newest);
    plan_again(outflow, now_ns, true);
    return (uint64_t)skipped;
}

int64_t fw_outflow_deadline(const fw_outflow *outflow, const fw_pace *pace)
{
    bool unseen = fw_history_newest(&outflow->history) > outflow->seen;
    return unseen ? 0 : fw_min(due_ns(outflow, pace, false), outflow->pause_ns);
}

fw_claim fw_outflow_claim(fw_outflow *outflow, int64_t now_ns, double seconds, const fw_outlook *outlook)
{
    double used = fw_gauge_turn(&outflow->used, seconds), frames = fw_gauge_turn(&outflow->frames, seconds);
    double newest = outflow->newest_bytes + FW_USUAL_FRAME_HEADER,
           earlier = outflow->newest_only ? 0 : outflow->earlier_bytes;
    bool flowing =
        outflow->period_ns > 0 && now_ns - outflow->sent_at_ns < FW_LONGEST_STEP_NS + outflow->period_ns;
    fw_claim claim = {.priority = outflow->priority, .frame_bytes = newest - earlier};
    if (flowing && !outflow->thin) {
        claim.frames_per_s = 1 / fw_seconds(outflow->period_ns);
        claim.content = claim.frames_per_s * earlier;
        claim.repeats = claim.frames_per_s * fw_repeats_bytes(&outflow->repeats, outlook, newest, earlier);
        claim.thin = fmin(claim.content, 2 * earlier / fw_seconds(FW_LONGEST_WAIT_NS));
    } else {
        /* A stream that its share holds back asks for more than it has had. */
        claim.frames_per_s = fmax(frames, 1e-3);
        claim.content = claim.thin = fmax(used - frames * claim.frame_bytes, 0) +
                                     (now_ns < outflow->until_ns[FW_COARSE] ? used / 2 : 0);
    }
    return claim;
}

void fw_outflow_grant(fw_outflow *outflow, int64_t now_ns, double rate)
{
    fw_bucket_set(&outflow->share, now_ns, rate, rate * SHARE_DEPTH_S + outflow->newest_bytes);
}

const char *fw_fidelity_text(fw_fidelity fidelity)
{
    static const char *const WORDS[] = {"exact", "thin", "coarse"};
    return (size_t)fidelity < FW_COUNT(WORDS) ? WORDS[fidelity] : "unknown";
}
