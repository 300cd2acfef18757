#include "transport/draft.h"

#include "playout/tuner.h"

/* Loads the samples that the frame's numbers name, and writes it. False if one is gone or too far back, or
 * the frame is too large. */
static bool build(const fw_outflow *outflow, fw_draft *made)
{
    fw_sample_frame *frame = &made->frame;
    fw_record *records = frame->records;
    for (unsigned i = 0; i <= frame->earlier; i++)
        if (!fw_history_get(&outflow->history, records[0].number - fw_sample_distance(frame, i),
                            &records[i]) ||
            records[0].time_ns - records[i].time_ns > FW_MAX_BUFFER_NS)
            return false;
    const fw_key_base *base = made->base;
    frame->incremental = base && frame->held_ms == 0 && base->time_ns <= records[0].time_ns &&
                         fw_shorter_from(&records[0], base->values);
    frame->base = frame->incremental ? (uint8_t)(base->ordinal - 1) : 0;
    made->body = FW_OUT(made->bytes);
    made->newest_size = fw_sample_frame_write(frame, frame->incremental ? base->values : NULL, &made->body);
    return !made->body.failed;
}

static bool draft_exact(const fw_outflow *outflow, int64_t unsent, const fw_pace *pace, fw_draft *made)
{
    fw_sample_frame *frame = &made->frame;
    unsent = fw_min(unsent, 1 + FW_MAX_EARLIER);
    frame->thinned = false;
    frame->earlier = frame->spread = 0;
    if (!outflow->newest_only && !outflow->thin && pace->plan.shedding == FW_SHED_NOTHING)
        fw_repeats_plan(&outflow->repeats, &pace->outlook, outflow->period_ns, frame);
    if (unsent > 1) {
        frame->earlier = (unsigned)fw_min(frame->earlier + unsent - 1, FW_MAX_EARLIER);
        frame->spread = 0;
    }
    for (;; unsent = fw_min(unsent, frame->earlier + 1)) {
        frame->records[0].number = outflow->sent + unsent;
        made->carried = unsent;
        if (build(outflow, made)) return true;
        if (frame->earlier == 0) return false;
        frame->earlier /= 2;
        frame->spread = 0;
    }
}

static bool draft_knots(const fw_outflow *outflow, const fw_knots *knots, fw_draft *made)
{
    made->frame.thinned = true;
    made->frame.earlier = knots->count - 1;
    made->frame.spread = 0;
    for (unsigned i = 0; i <= made->frame.earlier; i++) made->frame.records[i].number = knots->numbers[i];
    return build(outflow, made);
}

/* A thin stream takes the knots that its bound needs. One that is only short of bandwidth takes all that it
 * can afford. */
static bool draft_thinned(const fw_outflow *outflow, int64_t now_ns, int64_t unsent, const fw_pace *pace,
                          fw_draft *made)
{
    double spare = fw_bucket_credit(&outflow->share, now_ns) - outflow->newest_bytes - FW_USUAL_FRAME_HEADER;
    int64_t affordable = 1 + (int64_t)fw_clamp(spare / outflow->earlier_bytes, 0, FW_OUTFLOW_SAMPLES);
    if (!outflow->thin && affordable >= unsent) return draft_exact(outflow, unsent, pace, made);

    bool rationed = affordable <= FW_MAX_EARLIER;
    for (; unsent > 0; unsent /= 2) {
        fw_knots knots =
            fw_knots_choose(&outflow->history, &outflow->bound, outflow->sent, outflow->sent + unsent,
                            (unsigned)affordable, outflow->thin ? FW_THIN_MARGIN : 0);
        made->carried = knots.count;
        made->error = knots.error;
        if (knots.error > FW_THIN_MARGIN && (!rationed || knots.error == INFINITY)) continue;
        fw_knots repeated = knots;
        if (outflow->thin)
            fw_thinner_add_repeats(&outflow->thinner, &outflow->history, &outflow->bound, &repeated);
        if (draft_knots(outflow, &repeated, made) || draft_knots(outflow, &knots, made)) return true;
    }
    return false;
}

/* The far site counts a stream's silence from its last sample, so it is told if that has been kept back. */
static uint32_t held_ms(const fw_outflow *outflow, int64_t now_ns, int64_t newest)
{
    int64_t held_ns = newest == outflow->seen ? now_ns - outflow->seen_ns : 0;
    if (newest > outflow->sent && held_ns <= outflow->period_ns + FW_MS(1)) return 0;
    return (uint32_t)fw_within(held_ns / FW_MS(1), 1, UINT32_MAX);
}

bool fw_draft_make(fw_draft *made, const fw_outflow *outflow, int64_t now_ns, int64_t newest,
                   const fw_pace *pace, const fw_key_base *base)
{
    int64_t unsent = newest - outflow->sent,
            wait_ns = fw_max(pace->plan.gap_ns,
                             outflow->thin ? fw_max(FW_LONGEST_WAIT_NS, outflow->thinner.stride_ns) : 0);
    made->base = base;
    made->error = 0;
    made->frame.wait_ms = (unsigned)fw_min((wait_ns + FW_MS(1) - 1) / FW_MS(1), FW_MAX_WAIT_MS);
    made->frame.held_ms = held_ms(outflow, now_ns, newest);
    bool thinned = unsent > 0 && !outflow->newest_only && (outflow->thin || outflow->share.rate > 0);
    return thinned ? draft_thinned(outflow, now_ns, unsent, pace, made)
                   : draft_exact(outflow, unsent, pace, made);
}
