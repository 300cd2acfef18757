#include "sim/tally.h"

#include "base/numbers.h"
#include "base/record.h"
#include "sim/random.h"
#include "sim/statistics.h"

#include <math.h>
#include <stdlib.h>

/* A message's own time of sending is wrong by less than this, even if the path is lopsided. */
static const int64_t DATED_WITHIN_NS = FW_SECONDS(2);

void fw_tally_free(fw_tally *tally)
{
    free(tally->entries);
}

bool fw_tally_send(fw_tally *tally, int64_t now_ns, uint32_t stream, uint64_t print)
{
    if (tally->count == tally->capacity) {
        fw_tally_entry *grown = realloc(tally->entries, (2 * tally->capacity + 256) * sizeof *grown);
        if (!grown) return false;
        tally->entries = grown;
        tally->capacity = 2 * tally->capacity + 256;
    }
    tally->entries[tally->count++] = (fw_tally_entry){now_ns, 0, stream, print};
    return true;
}

void fw_tally_receive(fw_tally *tally, int64_t now_ns, size_t number)
{
    tally->faults += number != tally->came++;
    if (number < tally->count && !tally->entries[number].came_ns) tally->entries[number].came_ns = now_ns;
}

uint64_t fw_tally_print(const fw_sample *sample, const fw_writer_def *def)
{
    fw_record record;
    record.layout = fw_layout_of(def);
    uint64_t print = 0;
    for (size_t i = 0, count = fw_record_from_sample(&record, sample) ? fw_layout_values(record.layout) : 0;
         i < count; i++)
        print = fw_random_bits(&(fw_random){print ^ (uint32_t)record.values[i]});
    return print;
}

size_t fw_tally_find(const fw_tally *tally, uint32_t stream, uint64_t print, int64_t about_ns)
{
    size_t found = tally->count;
    int64_t least_ns = DATED_WITHIN_NS;
    for (size_t i = tally->count; i-- > 0 && about_ns - tally->entries[i].sent_ns < least_ns;) {
        const fw_tally_entry *entry = &tally->entries[i];
        if (entry->stream == stream && entry->print == print && !entry->came_ns)
            found = i, least_ns = llabs(entry->sent_ns - about_ns);
    }
    return found;
}

bool fw_tally_delays(const fw_tally *tally, bool until_later, fw_delays *delays)
{
    double *delays_ms = malloc((tally->count + 1) * sizeof *delays_ms);
    if (!delays_ms) return false;
    int64_t later_ns[FW_MAX_STREAMS] = {0};
    size_t count = 0, lost = 0;
    for (size_t i = tally->count; i-- > 0;) {
        const fw_tally_entry *entry = &tally->entries[i];
        int64_t *soonest_ns = &later_ns[entry->stream], came_ns = entry->came_ns;
        lost += !came_ns;
        if (came_ns) *soonest_ns = *soonest_ns ? fw_min(*soonest_ns, came_ns) : came_ns;
        if (until_later) came_ns = *soonest_ns;
        if (came_ns) delays_ms[count++] = (double)(came_ns - entry->sent_ns) * 1e-6;
    }
    delays->p50_ms = fw_quantile(delays_ms, count, 0.5);
    delays->p99_ms = fw_quantile(delays_ms, count, 0.99);
    delays->lost_percent = tally->count ? 100 * (double)lost / (double)tally->count : NAN;
    free(delays_ms);
    return true;
}
