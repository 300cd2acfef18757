/* Two real sites, with clocks of their own, joined by a simulated network. One seed fixes every byte. */
#ifndef FW_SIM_PAIR_H
#define FW_SIM_PAIR_H

#include "base/numbers.h"
#include "sim/lane.h"

enum { FW_CALLER, FW_LISTENER };

typedef struct {
    fw_site_def site;
    fw_lane_def lane; /* from this side to the other */
    int64_t clock_start_ns;
    double clock_skew_ppm;
} fw_side_def;

typedef struct {
    uint64_t seed;
    fw_side_def sides[2];
} fw_pair_def;

typedef struct {
    fw_side_def def;
    fw_site *site;
    fw_lane lane;
    fw_address address; /* change it to roam; packets for the old one are lost */
    bool frozen;        /* its process is stopped: it sends nothing, and what comes is lost */
} fw_side;

typedef struct {
    int64_t now_ns; /* true time, from 0 */
    fw_random random;
    fw_side sides[2];
    int64_t log_ns; /* a recorder's time at its start */
    uint64_t hash;  /* of every datagram sent, and when */
    bool unwatched; /* saves the time of keeping the sites' statuses up to date */
} fw_pair;

/* The same network both ways, one key, and unrelated clocks. */
fw_pair_def fw_pair_def_default(uint64_t seed, const fw_lane_def *network);

/* For both sides. NULL settings leave the defaults. */
void fw_pair_def_choose(fw_pair_def *def, fw_protocol protocol, const fw_protocol_settings *settings);

/* On failure fw_pair_free() is still due. */
fw_status fw_pair_init(fw_pair *pair, const fw_pair_def *def, fw_error *error);
void fw_pair_free(fw_pair *pair);

/* Replaces a side's site with a new one, as if its process had been killed and started again. */
fw_status fw_pair_restart(fw_pair *pair, int side, fw_error *error);

/* What that side's clock shows: the now_ns for its servo calls. */
static inline int64_t fw_pair_clock(const fw_pair *pair, int side)
{
    const fw_side_def *def = &pair->sides[side].def;
    return def->clock_start_ns + pair->now_ns + fw_round((double)pair->now_ns * def->clock_skew_ppm * 1e-6);
}

/* Ends `unwatched`, and brings the statuses up to date. */
void fw_pair_watch(fw_pair *pair);

/* Runs both network threads, and the network, for a while. */
void fw_pair_run(fw_pair *pair, int64_t duration_ns);

#endif
