#include "transport/thinner.h"

#include "base/silence.h"
#include "playout/inflow.h"
#include "transport/bound.h"
#include "transport/shedding.h"

/* A frame is doubted while the chance that it and all after it were lost is above the first share. The second
 * is the chance of a gap long enough to fade the far force. */
static const double DOUBT_SHARE = 0.012, FADE_SHARE = 3e-4, RARE_LOSS = 0.005;
/* A frame that corrected a guess by this many bounds is worth a packet to repeat. The rest ride with the
 * next. */
static const double GROSS_ERROR = 2.5;
/* The least time between frames, by how many are doubted. */
static const int64_t GAP_NS[1 + FW_MOST_DOUBTED] = {0, FW_US(10300), FW_US(6300), FW_US(4300)};

bool fw_thinner_init(fw_thinner *thinner, size_t values)
{
    return fw_history_init(&thinner->knots, FW_PREDICTION_REACH + 1, values);
}

static bool foreseen(const fw_thinner *thinner, const fw_bound *bound, const fw_record *record,
                     const fw_sample *truth)
{
    for (unsigned i = 0; i <= thinner->doubted && i <= 1; i++) {
        fw_record tip;
        fw_sample guess;
        if (!fw_history_get(&thinner->knots, thinner->tips[i], &tip)) return false;
        fw_predict(&thinner->knots, &tip, record->time_ns - tip.time_ns, &guess);
        if (fw_bound_error(bound, truth, &guess) > (i ? GROSS_ERROR : FW_THIN_MARGIN)) return false;
    }
    return true;
}

/* The reader plays a longest wait behind, counted from the last sample that it foresees, which is aged_ns
 * old. With no loss to fear, all that time can go to gathering samples. */
static int64_t due_after_surprise(const fw_thinner *thinner, int64_t now_ns, int64_t aged_ns)
{
    if (thinner->doubted == 0) return now_ns + FW_LONGEST_WAIT_NS - aged_ns;
    int64_t gap_ns = GAP_NS[thinner->doubted];
    return fw_max(thinner->sent_ns + gap_ns, now_ns + gap_ns * 3 / 5 - aged_ns);
}

void fw_thinner_inspect(fw_thinner *thinner, const fw_history *history, const fw_bound *bound, int64_t now_ns)
{
    fw_record record;
    fw_sample truth;
    int64_t newest = fw_history_newest(history);
    if (newest == thinner->inspected || !fw_history_get(history, newest, &record)) return;
    int64_t newest_ns = record.time_ns;
    thinner->stride_ns = fw_follow_period(thinner->stride_ns, newest_ns - thinner->inspected_ns, 1);
    for (int64_t number; (number = fw_history_after(history, thinner->inspected)) && number <= newest;) {
        thinner->inspected = number;
        if (!fw_history_get(history, number, &record)) continue;
        fw_record_to_sample(&record, &truth);
        thinner->urgent |= fw_contact_begins(&thinner->grazing, record.time_ns, truth.force_n, 0);
        thinner->urgent |=
            fw_contact_begins(&thinner->pressing, record.time_ns, truth.force_n, bound->force_n);
        thinner->urgent |= truth.buttons != thinner->buttons;
        thinner->buttons = truth.buttons;
        int64_t due_ns = due_after_surprise(thinner, now_ns, newest_ns - thinner->inspected_ns);
        thinner->inspected_ns = record.time_ns;
        if (number > thinner->tips[0] && due_ns < thinner->due_ns &&
            !foreseen(thinner, bound, &record, &truth))
            thinner->due_ns = due_ns;
    }
    /* With no other sample to come before the frame is due, waiting would only age this one. */
    if (thinner->due_ns < now_ns + thinner->stride_ns) thinner->due_ns = fw_min(thinner->due_ns, now_ns);
}

void fw_thinner_add_repeats(const fw_thinner *thinner, const fw_history *history, const fw_bound *bound,
                            fw_knots *knots)
{
    for (unsigned lost = 1; lost <= thinner->doubted; lost++) {
        int64_t had = thinner->tips[lost], oldest = knots->numbers[knots->count - 1];
        if (had == 0 || knots->numbers[0] - had > FW_PREDICTION_REACH) return;
        while (knots->count <= FW_MAX_EARLIER &&
               fw_knots_choose(history, bound, had, oldest, 1, 0).error > 1) {
            do oldest--;
            while (oldest > had && !fw_history_has(&thinner->knots, oldest));
            if (oldest <= had) break;
            knots->numbers[knots->count++] = oldest;
        }
    }
}

/* Silence fades the far force, so even a stream that is foreseen speaks often enough that the losses to be
 * expected, and the jitter, leave no gap that long. */
static int64_t heartbeat_ns(const fw_outlook *outlook)
{
    int64_t losses = fw_max(fw_outlook_repeats(outlook, FADE_SHARE, 5), outlook->loss < RARE_LOSS ? 1 : 2);
    return (FW_TRUSTED_FOR_NS + FW_THIN_GRACE_NS -
            fw_within(3 * outlook->jitter_ns / 2, FW_MS(3), FW_MS(20))) /
           (losses + 1);
}

void fw_thinner_note_sent(fw_thinner *thinner, const fw_sample_frame *frame, int64_t now_ns,
                          const fw_outlook *outlook, bool repeats)
{
    for (unsigned i = 0; i <= frame->earlier; i++) fw_history_put(&thinner->knots, &frame->records[i]);
    memmove(&thinner->tips[1], &thinner->tips[0], FW_MOST_DOUBTED * sizeof *thinner->tips);
    thinner->tips[0] = frame->records[0].number;
    thinner->doubted = repeats ? fw_outlook_repeats(outlook, DOUBT_SHARE, FW_MOST_DOUBTED) : 0;
    thinner->urgent = false;
    thinner->sent_ns = now_ns;
    thinner->due_ns = now_ns + heartbeat_ns(outlook);
}
