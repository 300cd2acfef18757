#include "playout/inflow.h"

#include "base/silence.h"

/* For the two threads' own timing. */
static const int64_t MARGIN_NS = FW_US(150);
enum { REORDER_ROOM = 512, SETTLING_BLOCKS = 10 };

bool fw_inflow_init(fw_inflow *inflow, size_t max_values)
{
    return fw_history_init(&inflow->history, FW_INFLOW_SAMPLES, max_values);
}

void fw_inflow_free(fw_inflow *inflow)
{
    fw_history_free(&inflow->history);
}

void fw_inflow_restart(fw_inflow *inflow)
{
    inflow->started = false;
    inflow->tuner = (fw_tuner){0};
    inflow->period_ns = 0;
    inflow->shedding = false;
}

int64_t fw_inflow_number(const fw_inflow *inflow, uint32_t low, unsigned bits, int64_t time_ns)
{
    /* The timestamp says which way to count. After a long outage whole laps may be missed, which does no
     * harm. A new far site's numbers stay clear of the last one's. */
    int64_t newest = fw_history_newest(&inflow->history), half = INT64_C(1) << (bits - 1);
    int64_t later_ns = time_ns - inflow->newest_time_ns;
    if (!inflow->started) return fw_unwrap(low, bits, newest + 1 + REORDER_ROOM + half);
    if (later_ns > 0) return fw_unwrap(low, bits, newest + 1 + half);
    return later_ns < -FW_MAX_BUFFER_NS ? 0 : fw_max(fw_unwrap(low, bits, newest + 1 - half), 0);
}

int64_t fw_inflow_next_number(const fw_inflow *inflow)
{
    return fw_history_newest(&inflow->history) + 1 + (inflow->started ? 0 : REORDER_ROOM + 1);
}

int64_t fw_follow_period(int64_t period_ns, int64_t elapsed_ns, int64_t samples)
{
    if (elapsed_ns <= 0 || elapsed_ns > FW_LONGEST_STEP_NS) return period_ns;
    return period_ns ? period_ns + (elapsed_ns / samples - period_ns) / 32 : elapsed_ns / samples;
}

/* Playing between two samples needs the later one, which is sent a period later, or after its wait. */
static int64_t playable(const fw_inflow *inflow, int64_t transit_ns)
{
    return transit_ns + fw_max(inflow->period_ns + MARGIN_NS, inflow->wait_ns);
}

void fw_inflow_note_wait(fw_inflow *inflow, int64_t wait_ns, bool thinned)
{
    bool was = atomic_load_explicit(&inflow->shedding, memory_order_relaxed),
         is = wait_ns > 0 && (was || !thinned);
    inflow->wait_ns = wait_ns;
    if (is == was) return;
    atomic_store_explicit(&inflow->shedding, is, memory_order_relaxed);
    if (was) fw_tuner_forget_unrest(&inflow->tuner);
}

bool fw_inflow_admit(fw_inflow *inflow, int64_t arrived_ns, const fw_record *record, bool direct)
{
    int64_t newest = fw_history_newest(&inflow->history);
    bool starts = !inflow->started;
    if (!starts && (record->number < atomic_load_explicit(&inflow->first, memory_order_relaxed) ||
                    record->number <= newest - FW_INFLOW_SAMPLES))
        return false;

    bool first = !fw_history_has(&inflow->history, record->number);
    fw_tuner_note(&inflow->tuner, arrived_ns, arrived_ns - record->time_ns, direct,
                  first && (direct || inflow->wait_ns == 0));
    if (record->number > newest) {
        if (!starts)
            inflow->period_ns = fw_follow_period(inflow->period_ns, record->time_ns - inflow->newest_time_ns,
                                                 record->number - newest);
        inflow->newest_time_ns = record->time_ns;
        atomic_store_explicit(&inflow->arrived_ns, arrived_ns, memory_order_release);
        atomic_store_explicit(&inflow->latest_ns, playable(inflow, arrived_ns - record->time_ns),
                              memory_order_release);
    }
    atomic_store_explicit(
        &inflow->wanted_ns,
        playable(inflow, inflow->shedding ? inflow->tuner.calm_ns : inflow->tuner.enough_ns),
        memory_order_release);
    atomic_store_explicit(&inflow->recent_ns, inflow->tuner.recent_ns, memory_order_release);
    atomic_store_explicit(&inflow->fastest_ns, inflow->tuner.fastest_ns, memory_order_release);
    atomic_store_explicit(&inflow->settling, inflow->tuner.blocks_used < SETTLING_BLOCKS,
                          memory_order_release);
    if (starts) atomic_store_explicit(&inflow->first, record->number - REORDER_ROOM, memory_order_release);
    inflow->started = true;
    if (first) fw_history_put(&inflow->history, record);
    return first;
}

int64_t fw_inflow_silence(const fw_inflow *inflow, fw_watch *watch, int64_t now_ns, const fw_record *newest)
{
    int64_t number = fw_history_newest(&inflow->history);
    if (number != watch->number) *watch = (fw_watch){number, now_ns};
    if (now_ns - newest->local_ns > FW_TOO_OLD_NS) return FW_NEVER;
    int64_t arrived_ns = atomic_load_explicit(&inflow->arrived_ns, memory_order_acquire);
    return fw_max(now_ns - fw_min(arrived_ns, watch->since_ns), 0);
}
