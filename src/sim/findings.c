#include "sim/findings.h"

#include "base/error.h"
#include "base/hold.h"
#include "sim/rate_limit.h"
#include "sim/statistics.h"

#include <math.h>
#include <stdlib.h>

/* A run of losses is an outage, and no burst, if it is this long, and so many times longer than any other. */
static const double LEAST_OUTAGE_S = 0.1;
enum { OUTAGE_STANDS_OUT = 5 };

static const double DEVIATIONS = 2; /* of chance, that a steady delay allows for */
static const double FINE_ENOUGH_MS = 0.05;

static bool came(const fw_findings *all, int way, size_t tick)
{
    return !isnan(all->rows[tick].delay_ns[way]);
}

static void find_delays(fw_findings *all, int way, double *scratch)
{
    fw_way_findings *own = &all->ways[way];
    size_t count = 0;
    for (size_t i = 0; i < all->ticks; i++)
        if (came(all, way, i)) scratch[count++] = all->rows[i].delay_ns[way] * 1e-6;
    own->least_ms = fw_quantile(scratch, count, 0);
    own->median_ms = fw_quantile(scratch, count, 0.5);
    own->p90_ms = fw_quantile(scratch, count, 0.9);
    own->p99_ms = fw_quantile(scratch, count, 0.99);
    own->p999_ms = fw_quantile(scratch, count, 0.999);
    own->most_ms = fw_quantile(scratch, count, 1);
    /* The even spread that has the same middle 90 %, so that a few stalls do not count. */
    own->jitter_ms = (fw_quantile(scratch, count, 0.95) - fw_quantile(scratch, count, 0.05)) / 0.9 / 2;
    own->likeness.delay_ns = FW_MS(own->median_ms);
    own->likeness.jitter_ns = FW_MS(fmin(own->jitter_ms, own->median_ms));
}

typedef struct {
    double lost, runs;
    size_t longest, next_longest, longest_end;
} losses;

static losses count_losses(const fw_findings *all, int way)
{
    losses found = {0};
    for (size_t i = 0, run = 0; i < all->ticks; i++) {
        run = came(all, way, i) ? 0 : run + 1;
        if (!run || (i + 1 < all->ticks && !came(all, way, i + 1))) continue;
        found.lost += (double)run, found.runs++;
        size_t shorter = run < found.longest ? run : found.longest;
        if (shorter > found.next_longest) found.next_longest = shorter;
        if (run > found.longest) found.longest = run, found.longest_end = i + 1;
    }
    return found;
}

static void find_losses(fw_findings *all, int way)
{
    fw_way_findings *own = &all->ways[way];
    fw_lane_def *lane = &own->likeness;
    losses found = count_losses(all, way);
    double ticks = (double)all->ticks, longest = (double)found.longest;
    own->loss = found.lost / ticks;
    own->loss_after_loss = found.lost > 0 ? 1 - found.runs / found.lost : (double)NAN;

    if (longest >= LEAST_OUTAGE_S * all->hz && found.longest >= OUTAGE_STANDS_OUT * found.next_longest) {
        lane->outage_ns = FW_SECONDS(longest / all->hz);
        lane->outage_at_ns = FW_SECONDS((double)(found.longest_end - found.longest) / all->hz);
        ticks -= longest, found.lost -= longest, found.runs--;
    }
    if (found.lost == 0) return;
    lane->loss = found.lost / ticks;
    lane->loss_after_loss = 1 - found.runs / found.lost;
    lane->bursts =
        fabs(lane->loss_after_loss - lane->loss) > 4 * sqrt(lane->loss * (1 - lane->loss) / found.lost);
    if (lane->bursts)
        lane->loss = fmin(found.runs / (ticks - found.lost), 1); /* now after a packet that came */
}

static void find_disorder(fw_findings *all, int way, const uint32_t *notes)
{
    fw_way_findings *own = &all->ways[way];
    double arrived = 0, overtaken = 0, duplicated = 0;
    for (size_t i = 0; i < all->ticks; i++) {
        arrived += notes[i] & FW_NOTE_ARRIVED ? 1 : 0;
        overtaken += notes[i] & FW_NOTE_OVERTAKEN ? 1 : 0;
        duplicated += notes[i] & FW_NOTE_DUPLICATED ? 1 : 0;
    }
    own->reordered = overtaken / arrived;
    own->likeness.duplicate = own->duplicated = duplicated / arrived;
}

/* Backwards, since a tick waits for its own packet or the next that came, and a silence for any later one. */
static void find_waits(fw_findings *all, int way, double *waits_ms)
{
    fw_way_findings *own = &all->ways[way];
    double end_ns = (double)all->ticks / all->hz * 1e9, usual_ns = own->median_ms * 1e6;
    double next_ns = end_ns + usual_ns, soonest_ns = next_ns, faded_ns = 0;
    for (size_t i = all->ticks; i-- > 0;) {
        const fw_transit *row = &all->rows[i];
        if (came(all, way, i)) next_ns = row->time_ns + row->delay_ns[way];
        waits_ms[i] = (next_ns - row->time_ns) * 1e-6;
        double heard_ns = i > 0 || came(all, way, i) ? next_ns : usual_ns;
        double silence_ns = fmax(soonest_ns - heard_ns, 0);
        own->longest_silence_ms = fmax(own->longest_silence_ms, silence_ns * 1e-6);
        faded_ns += fmax(silence_ns - (double)FW_TRUSTED_FOR_NS, 0);
        soonest_ns -= silence_ns;
    }
    own->faded = fmin(faded_ns / end_ns, 1);
}

/* How many ticks another run of this length may have late. They come in spells, one for each stall or burst,
 * so their number is as unsure as that of the spells. */
static double late_at_worst(const fw_findings *all, const double *waits_ms, double delay_ms)
{
    size_t apart = (size_t)(fw_seconds(FW_HELD_GAP_NS) * all->hz), last = 0;
    double late = 0, spell = 0, variance = 0;
    for (size_t i = 0; i < all->ticks; i++) {
        if (waits_ms[i] <= delay_ms) continue;
        if (i - last > apart) variance += spell * spell, spell = 0;
        late++, spell++, last = i;
    }
    return late + DEVIATIONS * sqrt(variance + spell * spell);
}

static double delay_for_waits(const fw_findings *all, const double *waits_ms, double may_miss)
{
    double low_ms = 0, high_ms = 0, needed_ms = 0;
    for (size_t i = 0; i < all->ticks; i++) high_ms = fmax(high_ms, waits_ms[i]);
    while (high_ms - low_ms > FINE_ENOUGH_MS) {
        double middle_ms = (low_ms + high_ms) / 2;
        *(late_at_worst(all, waits_ms, middle_ms) <= may_miss * (double)all->ticks ? &high_ms : &low_ms) =
            middle_ms;
    }
    for (size_t i = 0; i < all->ticks; i++)
        if (waits_ms[i] <= high_ms) needed_ms = fmax(needed_ms, waits_ms[i]);
    return needed_ms;
}

/* A short probe seldom meets the longest bursts that matter, but the shorter ones tell how rare those are. */
static double delay_for_bursts(const fw_findings *all, const fw_way_findings *own, double may_miss)
{
    const fw_lane_def *lane = &own->likeness;
    if (!lane->bursts) return 0;
    double goes_on = lane->loss_after_loss, waiting = lane->loss / (lane->loss + 1 - goes_on), wait_ms = 0;
    /* One deviation and half the share, since an error in the first is raised to a high power. */
    goes_on += sqrt(goes_on * (1 - goes_on) / (waiting * (double)all->ticks));
    while (waiting > may_miss / 2 && wait_ms < fw_milliseconds(FW_HELD_GAP_NS))
        waiting *= goes_on, wait_ms += 1e3 / all->hz;
    return own->median_ms + wait_ms;
}

/* No delay holds the ticks of a long gap, so they use up some of those that may miss. */
static void find_steady_delay(fw_findings *all, int way, double *waits_ms)
{
    fw_way_findings *own = &all->ways[way];
    size_t in_gaps = 0;
    for (size_t i = 0, run = 0; i <= all->ticks; i++) {
        bool ends = i == all->ticks || came(all, way, i);
        if (ends && run > 0 && (double)(run + 1) > fw_seconds(FW_HELD_GAP_NS) * all->hz) {
            memset(waits_ms + i - run, 0, run * sizeof *waits_ms);
            in_gaps += run;
        }
        run = ends ? 0 : run + 1;
    }
    own->in_gaps = (double)in_gaps / (double)all->ticks;
    double may_miss = FW_MAY_MISS - (own->in_gaps < FW_MAY_MISS ? own->in_gaps : 0);
    own->steady_ms = fmax(delay_for_waits(all, waits_ms, may_miss), delay_for_bursts(all, own, may_miss));
}

static void find_limit(fw_findings *all, int way)
{
    fw_way_findings *own = &all->ways[way];
    fw_rate_limit limit = fw_rate_limit_find(all->rows, all->ticks, way);
    own->rate_kbit = limit.carried * all->offered_kbit;
    own->queue_ms = limit.queue_ns * 1e-6;
    if (isnan(limit.carried)) return;
    own->likeness = (fw_lane_def){.delay_ns = FW_MS(own->least_ms),
                                  .duplicate = own->duplicated,
                                  .rate_kbit = own->rate_kbit,
                                  .queue_ns = fw_round(limit.queue_ns)};
}

fw_status fw_findings_draw(const fw_sounding *sounding, fw_findings *findings, fw_error *error)
{
    size_t ticks = fw_sounding_ticks(sounding);
    *findings = (fw_findings){.rows = calloc(ticks + 1, sizeof *findings->rows),
                              .ticks = ticks,
                              .hz = sounding->hz,
                              .offered_kbit = sounding->hz * FW_SOUNDING_PACKET_BYTES * 8e-3};
    if (!findings->rows) return FW_FAIL(error, FW_ERR_NO_MEMORY, "no memory for the figures");
    for (size_t i = 0; i < ticks; i++) findings->rows[i] = fw_sounding_transit(sounding, i);
    for (int way = 0; way < 2; way++)
        if ((double)ticks - count_losses(findings, way).lost < 2)
            return FW_FAIL(error, FW_ERR_EMPTY, "the probe ended before it had measured both directions");

    double *scratch = malloc((ticks + 1) * sizeof *scratch);
    if (!scratch) return FW_FAIL(error, FW_ERR_NO_MEMORY, "no memory for the figures");
    findings->skew_ppm = 1e6 * fw_transits_remove_clocks(findings->rows, ticks);
    for (int way = 0; way < 2; way++) {
        find_delays(findings, way, scratch);
        find_losses(findings, way);
        find_disorder(findings, way, sounding->notes[way]);
        find_waits(findings, way, scratch);
        find_steady_delay(findings, way, scratch);
        find_limit(findings, way);
    }
    free(scratch);
    return FW_OK;
}
