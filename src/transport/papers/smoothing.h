/* Smoothed SCTP's bucket length and enforced delay. Where they adjust themselves, each site works out what it
 * needs and tells the other, and both take the longer delay and the shorter bucket. */
#ifndef FW_PAPERS_SMOOTHING_H
#define FW_PAPERS_SMOOTHING_H

#include "link/path.h"
#include "playout/tuner.h"

#define FW_SMOOTHING_EVERY_NS FW_MS(200)

/* 0 for no wish. */
typedef struct {
    int64_t bucket_ms, delay_ms;
} fw_smoothing_wish;

/* Zeroed, it has seen nothing. */
typedef struct {
    int64_t bucket_ms, delay_ms; /* in force; the delay is whole buckets */
    fw_smoothing_wish own, far;
    fw_tuner tuner;
    int64_t arrivals;  /* since the last adjustment */
    int64_t needed_ns; /* when the delay was last not too long */
} fw_smoothing;

/* For each update that is not a retransmission. */
void fw_smoothing_note(fw_smoothing *smoothing, int64_t now_ns, int64_t transit_ns);
void fw_smoothing_adjust(fw_smoothing *smoothing, int64_t now_ns, const fw_protocol_settings *settings,
                         const fw_path_model *path);

#endif
