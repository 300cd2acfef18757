/* Reads the far site's reports for signs of a queue on the path. */
#ifndef FW_TRANSPORT_QUEUE_WATCH_H
#define FW_TRANSPORT_QUEUE_WATCH_H

#include "link/path.h"

#define FW_MOST_USUAL_LOSS 0.6

/* Zeroed, it knows nothing of the path. Rates are bytes a second. */
typedef struct {
    fw_feedback feedback;
    int64_t highest; /* of our counters, in that feedback */
    double delivered;

    int64_t lowest_ns; /* the transit with no queue at all */
    int64_t base_ns;   /* the transit with none of our making */
    int64_t queue_ns;
    /* How the transit falls by itself between reports, usually and at most. It may rise as much with no
     * queue. */
    double unrest_ns, leap_ns;

    int64_t judged_highest, judged_ns; /* loss is judged over stretches; the last one ended here */
    uint64_t judged_lost;
    double last_loss, usual_loss, calm_stretches;
    int64_t peak_ns; /* the highest transit since it last fell far */
    int64_t unstuck_ns;
    unsigned stuck_stretches;
} fw_queue_watch;

/* What the sender has been doing. */
typedef struct {
    double sent;
    bool limited;  /* it knows the path to be about full */
    bool draining; /* now or just before, so a fall is its own doing */
    bool steady;   /* it is not looking for more rate, so it has little to gain by backing off early */
} fw_conduct;

typedef struct {
    bool queued, clear; /* the queue is above the threshold; or under half of it */
    bool full;          /* it is above, counting queues that were disowned */
    bool rising;
    int64_t stuck_ns; /* how long it has stayed full and dropped packets; a loss-based flow soon backs off */
    bool lossy;       /* a stretch has just ended with far more loss than usual */
} fw_signs;

fw_signs fw_queue_watch_hear(fw_queue_watch *watch, int64_t now_ns, const fw_path_model *path,
                             const fw_conduct *conduct);

static inline bool fw_queue_watch_has_news(const fw_queue_watch *watch, const fw_path_model *path)
{
    return path->feedback.far_ns > watch->feedback.far_ns;
}

/* What passes the bottleneck if this much is delivered: random loss is not the bottleneck's doing. */
static inline double fw_queue_watch_passing(const fw_queue_watch *watch, double delivered)
{
    return delivered / (1 - watch->usual_loss);
}

/* The present queue is another flow's, or the route has changed. */
static inline void fw_queue_watch_disown(fw_queue_watch *watch)
{
    watch->base_ns += watch->queue_ns;
    watch->queue_ns = 0;
}

#endif
