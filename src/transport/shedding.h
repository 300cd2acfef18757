/* Fits what streams and tables want into a rate, by giving things up in a fixed order. */
#ifndef FW_TRANSPORT_SHEDDING_H
#define FW_TRANSPORT_SHEDDING_H

#include "transport/sample_frame.h"

/* The longest that a sample waits for a packet, unless the link cannot carry even the packets' envelopes. */
#define FW_LONGEST_WAIT_NS FW_MS(FW_USUAL_WAIT_MS)

/* One stream or table. Rates are bytes a second. */
typedef struct {
    double frames_per_s; /* with nothing shed; 0 for a table, which fills whole packets */
    double frame_bytes;  /* what a frame costs however few samples share it */
    double content;      /* the rest */
    double repeats;
    double thin; /* the content that keeps a stream within its bound */
    uint32_t priority;
    double granted; /* set by fw_shed(): 0 for all that it wants */
} fw_claim;

typedef struct {
    fw_shedding shedding;
    int64_t gap_ns;               /* between packets of samples; 0 if none waits */
    double tables, tables_wanted; /* their part of the rate, and of what is wanted */
    double wanted, thin;          /* the rates that would leave nothing to shed, and that keep every bound */
} fw_plan;

/* A rate of 0 is no limit. */
fw_plan fw_shed(fw_claim *claims, size_t count, double rate);

#endif
