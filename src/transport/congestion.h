/* How much a site may send. A queue on the path says that it is too much; loss alone does not.
 *
 * Until a queue has been seen, streams are free and the rate paces only the rest. At a queue the rate falls
 * below what arrives until the queue has drained, and then climbs by a headroom that doubles every half
 * second. The headroom starts alike for every flow, which is what makes two of them converge. */
#ifndef FW_TRANSPORT_CONGESTION_H
#define FW_TRANSPORT_CONGESTION_H

#include "link/path.h"
#include "transport/bucket.h"

/* Rates are bytes a second, with all headers. */
typedef struct {
    double streams; /* what they send now */
    double wanted;  /* what would leave nothing to shed */
    double thin;    /* what keeps every stream within its bound */
    bool shedding;
    bool waited,
        backlogged; /* messages, tables or pipes have waited for the rate: at all, and without a break */
} fw_load;

typedef struct {
    bool limited; /* the rate covers the streams too */
    double rate, headroom;
} fw_allowance;

/* Zeroed, it knows nothing of the path. */
typedef struct {
    fw_allowance allowed;
    fw_gauge sent, delivered;
    int64_t counter;            /* of the last packet sent */
    int64_t needed_ns, aged_ns; /* when the rate last held anything back, and was last lowered for disuse */

    fw_feedback feedback;
    int64_t heard_ns, heard_counter;
    int64_t base_ns;   /* the transit with no queue of our making */
    int64_t lowest_ns; /* the transit with no queue at all */
    int64_t queue_ns;
    double unrest_ns; /* how much the transit falls by itself from one report to the next */
    unsigned queued_reports;

    int64_t judged_counter, judged_ns; /* loss is judged over stretches; the last one ended here */
    uint64_t judged_lost;
    double usual_loss;

    bool draining, overran; /* the second: less arrived than was sent, so the path is surely full */
    double capacity;
    fw_allowance before;                  /* for when the queue turns out not to be ours */
    int64_t cut_counter;                  /* the last packet before the cut */
    int64_t checked_ns, checked_queue_ns; /* from when the cut could show; 0 before that */
} fw_congestion;

/* `seconds` have passed since the last call. */
void fw_congestion_steer(fw_congestion *congestion, int64_t now_ns, double seconds, const fw_path_model *path,
                         const fw_load *load);

static inline bool fw_congestion_has_news(const fw_congestion *congestion, const fw_path_model *path)
{
    return path->feedback.far_ns > congestion->feedback.far_ns;
}

#endif
