#include "transport/shedding.h"

#include "base/numbers.h"
#include "link/frame.h"

#include <math.h>

static const double MOST_FOR_ENVELOPES = 0.55; /* of the rate */

static double need(const fw_claim *claim, double packets_per_s)
{
    return fmin(claim->frames_per_s, packets_per_s) * claim->frame_bytes + claim->content;
}

static double total_need(const fw_claim *claims, size_t count, double packets_per_s)
{
    double total = packets_per_s * FW_ENVELOPE;
    for (size_t i = 0; i < count; i++) total += need(&claims[i], packets_per_s);
    return total;
}

static double affordable_packets(const fw_claim *claims, size_t count, double rate, double low, double high)
{
    for (int halving = 0; halving < 10; halving++) {
        double middle = (low + high) / 2;
        *(total_need(claims, count, middle) <= rate ? &low : &high) = middle;
    }
    return low;
}

/* Weighted max-min fairness: the rate for each unit of priority, once those that need less have had it. */
static double fair_unit(const fw_claim *claims, size_t count, double rate, double packets_per_s)
{
    for (double unit = 0;;) {
        double left = rate, weight = 0;
        for (size_t i = 0; i < count; i++) {
            double wanted = need(&claims[i], packets_per_s);
            if (wanted <= unit * claims[i].priority) left -= wanted;
            else weight += claims[i].priority;
        }
        if (weight == 0 || left / weight <= unit) return unit;
        unit = left / weight;
    }
}

static fw_shedding share_out(fw_claim *claims, size_t count, double rate, double packets_per_s)
{
    double unit = fair_unit(claims, count, rate - packets_per_s * FW_ENVELOPE, packets_per_s);
    uint32_t top = 0, top_thinned = 0;
    for (size_t i = 0; i < count; i++) {
        fw_claim *claim = &claims[i];
        if (need(claim, packets_per_s) > unit * claim->priority) claim->granted = unit * claim->priority;
        if (claim->frames_per_s == 0) continue;
        top = (uint32_t)fw_max(top, claim->priority);
        if (claim->granted > 0) top_thinned = (uint32_t)fw_max(top_thinned, claim->priority);
    }
    return top > 0 && top_thinned == top ? FW_SHED_PRECISION : FW_SHED_PRIORITIES;
}

fw_plan fw_shed(fw_claim *claims, size_t count, double rate)
{
    fw_plan plan = {.shedding = FW_SHED_NOTHING};
    double most_packets = 0, repeats = 0, slowest = 1 / fw_seconds(FW_LONGEST_WAIT_NS);
    for (size_t i = 0; i < count; i++) {
        claims[i].granted = 0;
        most_packets = fmax(most_packets, claims[i].frames_per_s);
        repeats += claims[i].repeats;
        if (claims[i].frames_per_s == 0) plan.tables_wanted += claims[i].content;
        plan.thin += fmin(claims[i].frames_per_s, slowest) * claims[i].frame_bytes + claims[i].thin;
    }
    plan.thin += fmin(most_packets, slowest) * FW_ENVELOPE;
    plan.wanted = total_need(claims, count, most_packets) + repeats;

    if (rate > 0 && rate < plan.wanted) plan.shedding = FW_SHED_REPEATS;
    if (rate > 0 && rate < plan.wanted - repeats) {
        /* Full packets have nothing to gain by waiting. */
        double fewest = fmin(fmax(slowest, rate / FW_MAX_DATAGRAM), MOST_FOR_ENVELOPES * rate / FW_ENVELOPE);
        double packets = fewest = fmin(fewest, most_packets);
        plan.shedding = FW_SHED_PACKET_RATE;
        if (total_need(claims, count, fewest) > rate) plan.shedding = share_out(claims, count, rate, fewest);
        else packets = affordable_packets(claims, count, rate, fewest, most_packets);
        if (packets < most_packets) plan.gap_ns = fw_round(1e9 / packets);
    }
    for (size_t i = 0; i < count; i++)
        if (claims[i].frames_per_s == 0)
            plan.tables += claims[i].granted > 0 ? claims[i].granted : claims[i].content;
    return plan;
}

const char *fw_shedding_text(fw_shedding shedding)
{
    static const char *const WORDS[] = {"nothing", "repeats", "packet rate", "low priorities", "precision"};
    return (size_t)shedding < FW_COUNT(WORDS) ? WORDS[shedding] : "unknown";
}
