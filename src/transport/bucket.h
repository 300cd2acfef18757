/* Pacing, and measuring, a flow of bytes. */
#ifndef FW_TRANSPORT_BUCKET_H
#define FW_TRANSPORT_BUCKET_H

#include "base/numbers.h"

/* Credit grows at `rate` up to `depth`, and may be overdrawn. Zeroed, it sets no limit. */
typedef struct {
    double rate; /* bytes a second */
    double depth, credit;
    int64_t at_ns;
} fw_bucket;

static inline double fw_bucket_credit(const fw_bucket *bucket, int64_t now_ns)
{
    if (bucket->rate <= 0) return 1e9;
    double credit = bucket->credit + bucket->rate * fw_seconds(fw_max(now_ns - bucket->at_ns, 0));
    return credit < bucket->depth ? credit : bucket->depth;
}

static inline void fw_bucket_pay(fw_bucket *bucket, int64_t now_ns, double bytes)
{
    bucket->credit = fw_bucket_credit(bucket, now_ns) - bytes;
    bucket->at_ns = now_ns;
}

static inline void fw_bucket_set(fw_bucket *bucket, int64_t now_ns, double rate, double depth)
{
    fw_bucket_pay(bucket, now_ns, 0);
    bucket->rate = rate;
    bucket->depth = depth;
}

/* When there will be this much credit, which is at most the depth. */
static inline int64_t fw_bucket_when(const fw_bucket *bucket, double credit)
{
    if (bucket->rate <= 0 || bucket->credit >= credit) return 0;
    return bucket->at_ns + 1 + fw_round((credit - bucket->credit) / bucket->rate * 1e9);
}

/* Add to `counted` at any time, and turn it now and then. */
typedef struct {
    double counted, per_s;
} fw_gauge;

static inline double fw_gauge_turn(fw_gauge *gauge, double seconds)
{
    const double memory_s = 0.15;
    gauge->per_s = (gauge->per_s * memory_s + gauge->counted) / (memory_s + seconds);
    gauge->counted = 0;
    return gauge->per_s;
}

#endif
