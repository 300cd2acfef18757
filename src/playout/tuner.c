#include "playout/tuner.h"

#include "base/numbers.h"

/* Lateness is judged in two steps: a high quantile within each block, then one across the blocks. A spike
 * that is over before a buffer could grow to meet it thus changes nothing. */
static const int64_t BLOCK_NS = FW_MS(100);
enum { LATE_ONE_IN = 50, BLOCKS_OVER_ONE_IN = 20, OFTEN_ONE_IN = 4, FLOORS_UNDER_ONE_IN = 3 };
/* The slow blocks count for at most this many times the usual spread, so a quiet path stays quick;
 * but a path that stalls often gets a share of its stalls as well. */
enum { MOST_SPREADS = 2 };
static const int64_t MOST_UNREST_NS = FW_MS(35), STALL_NS = FW_MS(20);
static const double STALL_SHARE = 0.42;
/* A path whose blocks differ will soon show a slower one; it gets a margin in proportion. */
static const double MARGIN_OF_SPREAD = 0.01, MARGIN_OF_UNREST = 0.4;
static const int64_t MOST_MARGIN_NS = FW_MS(4), DRIFT_NS = FW_US(500); /* clocks alone explain that much */
/* A sample this much quicker than most blocks' quickest shows that a standing queue has drained. */
static const int64_t DRAINED_NS = FW_MS(60);
/* Waiting for repeats is worth at most this much more lag, and not worth a change below the least. */
static const int64_t MOST_REPAIR_NS = FW_MS(10), LEAST_REPAIR_NS = FW_MS(3);

static void insert_falling(int64_t *values, size_t used, size_t capacity, int64_t value)
{
    size_t at = used;
    for (; at > 0 && values[at - 1] < value; at--)
        if (at < capacity) values[at] = values[at - 1];
    if (at < capacity) values[at] = value;
}

static void tail_add(fw_tail *tail, int64_t transit_ns)
{
    insert_falling(tail->slowest_ns, (size_t)fw_min(tail->count++, FW_TUNER_KEPT), FW_TUNER_KEPT, transit_ns);
}

static int64_t tail_quantile(const fw_tail *tail)
{
    return tail->count ? tail->slowest_ns[fw_min(tail->count / LATE_ONE_IN, FW_TUNER_KEPT - 1)] : FW_LONG_AGO;
}

static void close_block(fw_tuner *tuner)
{
    tuner->blocks[tuner->blocks_used++ % FW_TUNER_BLOCKS] = (fw_tuner_block){
        tuner->block_fastest_ns, tail_quantile(&tuner->direct), tail_quantile(&tuner->first)};
    tuner->direct.count = tuner->first.count = 0;

    size_t count = (size_t)fw_min((int64_t)tuner->blocks_used, FW_TUNER_BLOCKS);
    int64_t direct[FW_TUNER_BLOCKS] = {0}, repaired[FW_TUNER_BLOCKS] = {0}, floors[FW_TUNER_BLOCKS] = {0};
    tuner->fastest_ns = FW_NEVER;
    tuner->recent_ns = tuner->block_fastest_ns;
    for (size_t i = 0; i < count; i++) {
        tuner->fastest_ns = fw_min(tuner->fastest_ns, tuner->blocks[i].fastest_ns);
        insert_falling(floors, i, count, tuner->blocks[i].fastest_ns);
        insert_falling(direct, i, count, tuner->blocks[i].direct_ns);
        insert_falling(repaired, i, count, tuner->blocks[i].repaired_ns);
    }
    tuner->floor_ns = floors[count - 1 - count / FLOORS_UNDER_ONE_IN];
    int64_t usual_ns = direct[count / 2], spread_ns = fw_min(usual_ns - tuner->fastest_ns, FW_MAX_BUFFER_NS);
    int64_t often_ns = fw_min(direct[count / OFTEN_ONE_IN] - usual_ns, FW_MAX_BUFFER_NS);
    int64_t most_ns = fw_min(MOST_SPREADS * spread_ns, MOST_UNREST_NS) +
                      fw_round(STALL_SHARE * (double)fw_max(often_ns - STALL_NS, 0));
    int64_t unrest_ns = fw_min(direct[count / BLOCKS_OVER_ONE_IN] - usual_ns, most_ns);
    int64_t margin_ns = fw_round(MARGIN_OF_SPREAD * (double)spread_ns +
                                 MARGIN_OF_UNREST * (double)fw_max(unrest_ns - DRIFT_NS, 0));
    int64_t repair_ns = repaired[count / OFTEN_ONE_IN] - direct[count / OFTEN_ONE_IN];
    tuner->calm_ns = fw_min(usual_ns, tuner->blocks[(tuner->blocks_used - 1) % FW_TUNER_BLOCKS].direct_ns);
    tuner->enough_ns = usual_ns + fw_max(unrest_ns + fw_min(margin_ns, MOST_MARGIN_NS),
                                         repair_ns < LEAST_REPAIR_NS ? 0 : fw_min(repair_ns, MOST_REPAIR_NS));
}

void fw_tuner_forget_unrest(fw_tuner *tuner)
{
    for (size_t i = 0; i < FW_TUNER_BLOCKS; i++) {
        tuner->blocks[i].direct_ns = fw_min(tuner->blocks[i].direct_ns, tuner->calm_ns);
        tuner->blocks[i].repaired_ns = fw_min(tuner->blocks[i].repaired_ns, tuner->calm_ns);
    }
    tuner->enough_ns = tuner->calm_ns;
}

void fw_tuner_note(fw_tuner *tuner, int64_t now_ns, int64_t transit_ns, bool direct, bool first)
{
    int64_t taken_ns = now_ns - transit_ns;
    if (tuner->blocks_used > 0 && transit_ns < tuner->floor_ns - DRAINED_NS && direct)
        *tuner = (fw_tuner){.since_ns = taken_ns};
    if (tuner->since_ns && taken_ns < tuner->since_ns) return;
    if (tuner->direct.count > 0 && now_ns >= tuner->block_end_ns && direct) close_block(tuner);
    if (direct) {
        if (tuner->direct.count == 0) {
            tuner->block_end_ns = now_ns + BLOCK_NS;
            tuner->block_fastest_ns = transit_ns;
        }
        tuner->block_fastest_ns = fw_min(tuner->block_fastest_ns, transit_ns);
        tail_add(&tuner->direct, transit_ns);
    }
    if (first) tail_add(&tuner->first, transit_ns);
    if (tuner->blocks_used == 0 && direct) {
        tuner->fastest_ns = tuner->recent_ns = tuner->block_fastest_ns;
        tuner->calm_ns = tuner->enough_ns = tail_quantile(&tuner->direct);
    }
}
