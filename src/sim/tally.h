/* Follows the events and keys of a run from writing to reading. */
#ifndef FW_SIM_TALLY_H
#define FW_SIM_TALLY_H

#include "feelwire/stream.h"

typedef struct {
    int64_t sent_ns, came_ns; /* the second is 0 until it has */
    uint32_t stream;
    uint64_t print; /* of a key's values; or an event's size */
} fw_tally_entry;

/* Zeroed, it is empty. */
typedef struct {
    fw_tally_entry *entries;
    size_t count, capacity;
    size_t came, faults; /* the second counts those that came out of their place in line */
} fw_tally;

void fw_tally_free(fw_tally *tally);

/* Its number is the count so far. False if memory runs out. */
bool fw_tally_send(fw_tally *tally, int64_t now_ns, uint32_t stream, uint64_t print);
void fw_tally_receive(fw_tally *tally, int64_t now_ns, size_t number);

/* Tells samples apart as they are after rounding. */
uint64_t fw_tally_print(const fw_sample *sample, const fw_writer_def *def);

/* The number of the key with that print that was sent nearest to about_ns and has not come, or the count. */
size_t fw_tally_find(const fw_tally *tally, uint32_t stream, uint64_t print, int64_t about_ns);

/* NAN where there is nothing to judge by. */
typedef struct {
    double p50_ms, p99_ms, lost_percent;
} fw_delays;

/* With `until_later`, one that never came counts until a later one of its stream did. False if memory runs
 * out. */
bool fw_tally_delays(const fw_tally *tally, bool until_later, fw_delays *delays);

#endif
