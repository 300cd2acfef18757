/* One direction of a bad network. The simulator and `feelwire impair` share it.
 * A packet meets, in this order: an outage, the rate limit's queue, loss, delay, duplication. */
#ifndef FW_SIM_LANE_H
#define FW_SIM_LANE_H

#include "base/bytes.h"
#include "base/numbers.h"
#include "feelwire/site.h"
#include "files/net_trace.h"
#include "sim/random.h"

/* Zeroed, it is a perfect network. It may be changed at any time. */
typedef struct {
    int64_t delay_ns;
    int64_t jitter_ns; /* uniform, to either side, so packets overtake each other */
    bool keep_order;   /* ...unless this holds them in line */
    double loss;
    bool bursts; /* a packet right after a lost one is lost with the next share instead */
    double loss_after_loss;
    double duplicate;
    double spike; /* the share of packets that take spike_ns longer */
    int64_t spike_ns;
    double rate_kbit; /* 0: unlimited. IP and UDP headers count. */
    int64_t queue_ns; /* how long a packet may wait for the rate limit before it is dropped */
    int64_t outage_at_ns, outage_ns;
    const fw_net_trace *trace; /* adds its delays and losses, over and over, and keeps order */
    int64_t trace_from_ns;     /* where in it the run starts */
    bool trace_overtakes;      /* a packet leaves that order where the recorded one did */
} fw_lane_def;

typedef struct {
    int64_t due_ns;
    uint64_t order;
    fw_address from, to;
    size_t size;
    uint8_t bytes[];
} fw_flight;

typedef struct fw_lane {
    fw_lane_def def;
    struct fw_lane *bottleneck; /* if set, packets queue for that lane's rate limit instead, among its own */
    fw_random random;
    bool lost_last;
    int64_t busy_until_ns, last_due_ns;
    int64_t recorded_due_ns; /* the latest arrival of the rows that have been played, in the trace's time */
    fw_flight **flights;     /* a heap, soonest first */
    size_t count, capacity, bytes_held;
    uint64_t offered, offered_bytes, dropped, duplicated;
} fw_lane;

/* Times count from the start of the run. A lane drops what would take it past 64 MiB in flight. */
void fw_lane_init(fw_lane *lane, const fw_lane_def *def, uint64_t seed);
void fw_lane_free(fw_lane *lane);

void fw_lane_offer(fw_lane *lane, int64_t now_ns, const fw_address *from, const fw_address *to,
                   const uint8_t *bytes, size_t size);

/* Only the rate limit: when a packet offered now has passed it, or -1 if its queue is full. */
int64_t fw_lane_pass_bottleneck(fw_lane *lane, int64_t now_ns, size_t size);

static inline int64_t fw_lane_deadline(const fw_lane *lane)
{
    return lane->count ? lane->flights[0]->due_ns : FW_NEVER;
}

/* The next packet that has arrived by now_ns, for the caller to free(), or NULL. */
fw_flight *fw_lane_take(fw_lane *lane, int64_t now_ns);

static inline void fw_flight_open(const fw_flight *flight, fw_datagram *datagram)
{
    datagram->address = flight->from;
    datagram->size = flight->size;
    memcpy(datagram->bytes, flight->bytes, flight->size);
}

/* Adds a datagram to the hash of a run. Its last bytes are its tag, which depends on all the others. */
static inline uint64_t fw_hash_datagram(uint64_t hash, int64_t now_ns, const fw_datagram *datagram)
{
    uint64_t tail = fw_get_uint(&(fw_in){datagram->bytes + datagram->size - 8, 8, false}, 8);
    return fw_random_bits(&(fw_random){hash ^ tail ^ (uint64_t)now_ns});
}

#endif
