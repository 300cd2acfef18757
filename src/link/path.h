/* The path model: delay, jitter, loss and throughput in each direction, and the far clock.
 * Each site measures what reaches it and tells the other in report frames. */
#ifndef FW_LINK_PATH_H
#define FW_LINK_PATH_H

#include "link/clock_sync.h"
#include "link/frame.h"
#include "link/meter.h"
#include "link/window.h"

typedef struct {
    double packets, lost, runs; /* recent counts, fading in two seconds, or up to eight if they are few */
    uint64_t lost_ever;
    double kbit_per_s;
    double delay_ns, jitter_ns, last_delay_ns;
    int64_t detour_ns; /* the most that packets have lately lost by being passed on by another member */
} fw_direction;

/* What the newest report says of our packets. */
typedef struct {
    int64_t far_ns;                /* when it was written, on the far clock */
    int64_t transit_ns, jitter_ns; /* the far meter's */
    uint64_t bytes;                /* all that have come */
} fw_feedback;

/* Zeroed, it is ready for a new far site. */
typedef struct {
    fw_direction out, in;
    fw_clock_sync clock;
    fw_meter meter;
    fw_feedback feedback;
    bool reported_to;      /* a far report has come */
    bool timed;            /* a round trip has completed */
    int64_t far_highest;   /* the highest of our counters that the far site has seen */
    int64_t far_report_ns; /* the newest far report's timestamp, and when it came */
    int64_t far_report_heard_ns;
    int64_t echoed_ns; /* the newest of our reports that came back */
    int64_t trip_ns;   /* the last round trip */

    int64_t counted_ns;        /* when loss and throughput were last counted */
    int64_t counted, settling; /* counters up to the first are judged; up to the second will be next */
    int64_t run;
    uint64_t bytes_counted;
} fw_path_model;

/* What a sender should plan for. While few packets have been counted it errs towards loss. */
typedef struct {
    double loss, loss_after_loss, burst;
    int64_t jitter_ns;
    int64_t answer_within_ns; /* a round trip, generously */
} fw_outlook;

void fw_path_on_packet(fw_path_model *path, const fw_window *window, int64_t now_ns, int64_t counter,
                       uint64_t stamp, size_t size);
/* For a packet that has come by way of another member. */
void fw_path_on_detour(fw_path_model *path, int64_t now_ns, uint64_t stamp);
void fw_path_write_report(fw_path_model *path, const fw_window *window, int64_t now_ns, fw_out *body);
void fw_path_read_report(fw_path_model *path, int64_t now_ns, fw_in *body);
/* Whether both directions have packets enough to time the far clock by their stamps. */
bool fw_path_is_busy(const fw_path_model *path);
fw_outlook fw_path_outlook(const fw_path_model *path);

/* How many repeats bring the loss down to `tolerated`, but no more than `most`. */
unsigned fw_outlook_repeats(const fw_outlook *outlook, double tolerated, unsigned most);
void fw_path_describe(const fw_path_model *path, int64_t now_ns, fw_site_status *status);

#endif
