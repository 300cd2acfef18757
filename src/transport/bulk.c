#include "transport/bulk.h"

#include <math.h>

enum { MESSAGES = FW_SENDERS, NOBODY, LEAST_RIDER_BYTES = 80, LEAST_PACKET_BYTES = 200 };
/* Messages are in a hurry, so they may run this far ahead of the credit, and of their turn. */
static const double BORROWED_BYTES = 1500;
/* The path's time that one packet may take; that a burst may; and that is worth waking up for. */
static const double PACKET_S = 0.002, BURST_S = 0.002, WAKE_S = 0.00025;

void fw_bulk_set_rate(fw_bulk *bulk, int64_t now_ns, double rate)
{
    bulk->packet_bytes = (size_t)fmin(fw_clamp(rate * PACKET_S, LEAST_PACKET_BYTES, FW_MAX_PLAIN),
                                      fmax(bulk->mtu_bytes, LEAST_RIDER_BYTES));
    fw_bucket_set(&bulk->bucket, now_ns, rate,
                  fmax(2.0 * (double)(bulk->packet_bytes + FW_ENVELOPE), rate * BURST_S));
}

/* Streams that outrun their plan must not put the rest in debt for good. */
void fw_bulk_pay(fw_bulk *bulk, int64_t now_ns, double bytes)
{
    fw_bucket_pay(&bulk->bucket, now_ns, bytes);
    bulk->bucket.credit = fmax(bulk->bucket.credit, -2 * BORROWED_BYTES);
}

static int64_t ready_ns(const fw_bulk *bulk, unsigned who, bool riding)
{
    return who == MESSAGES ? fw_outbox_deadline(bulk->outbox, riding)
                           : fw_parcels_ready_ns(bulk->parcels, who);
}

/* One that has been idle does not get to make up for it. */
static double standing(const fw_bulk *bulk, unsigned who)
{
    return fmax(bulk->served[who],
                bulk->least_served - (who == MESSAGES ? BORROWED_BYTES / FW_MAX_PRIORITY : 0));
}

static uint64_t everybody(const fw_bulk *bulk)
{
    return atomic_load(&bulk->parcels->writing) | UINT64_C(1) << MESSAGES;
}

static unsigned whose_turn(const fw_bulk *bulk, uint64_t among, int64_t now_ns, bool riding)
{
    unsigned next = NOBODY;
    while (among) {
        unsigned who = fw_take_lowest(&among);
        if (ready_ns(bulk, who, riding) <= now_ns &&
            (next == NOBODY || standing(bulk, who) < standing(bulk, next)))
            next = who;
    }
    return next;
}

static double credit_to_start(const fw_bulk *bulk, unsigned who)
{
    return who == MESSAGES ? -BORROWED_BYTES : (double)(bulk->packet_bytes + FW_ENVELOPE);
}

void fw_bulk_prepare(fw_bulk *bulk, int64_t now_ns)
{
    fw_outbox_admit(bulk->outbox);
    fw_parcels_expire(bulk->parcels, now_ns);
    unsigned who = whose_turn(bulk, everybody(bulk), now_ns, false);
    bulk->prepared_ns = now_ns;
    if (who == NOBODY) bulk->waiting_since_ns = 0;
    if (who == NOBODY || fw_bucket_credit(&bulk->bucket, now_ns) >= credit_to_start(bulk, who)) return;
    bulk->waited = true;
    if (!bulk->waiting_since_ns) bulk->waiting_since_ns = now_ns;
}

void fw_bulk_fill(fw_bulk *bulk, int64_t now_ns, const fw_outlook *outlook, bool repeats, double owed,
                  fw_packet *packet)
{
    /* The packet's size at which the credit runs out. */
    double affordable = fw_bucket_credit(&bulk->bucket, now_ns) - owed + (double)packet->size;
    uint64_t among = everybody(bulk);
    for (unsigned who; (who = whose_turn(bulk, among, now_ns, packet->size > 0)) != NOBODY;
         among ^= UINT64_C(1) << who) {
        size_t before = packet->size, most = before + bulk->packet_bytes;
        if (who == MESSAGES) {
            if (affordable - (double)before + FW_ENVELOPE < -BORROWED_BYTES) return;
            bool poor = affordable <= -BORROWED_BYTES / 2;
            bulk->waited |= repeats && poor; /* or the rate would never grow to pay for the copies */
            fw_outbox_fill(bulk->outbox, now_ns, outlook, repeats && !poor, most, packet);
            bulk->message_bytes.counted += (double)(packet->size - before);
        } else {
            if (affordable < (double)(before + LEAST_RIDER_BYTES) ||
                before + LEAST_RIDER_BYTES > FW_MAX_PLAIN)
                return;
            fw_parcels_fill(bulk->parcels, who, now_ns, (size_t)fmin(affordable, (double)most), packet);
        }
        double had = standing(bulk, who);
        bulk->least_served = fmax(bulk->least_served, had);
        bulk->served[who] = had + (double)(packet->size - before) /
                                      (who == MESSAGES ? FW_MAX_PRIORITY : bulk->parcels->priorities[who]);
    }
}

int64_t fw_bulk_deadline(const fw_bulk *bulk, int64_t gate_ns)
{
    int64_t deadline_ns = fw_parcels_deadline(bulk->parcels);
    if (everybody(bulk) == UINT64_C(1) << MESSAGES && ready_ns(bulk, MESSAGES, false) == FW_NEVER)
        return deadline_ns;
    unsigned next = whose_turn(bulk, everybody(bulk), bulk->prepared_ns, false);
    for (uint64_t among = everybody(bulk); among;) {
        unsigned who = fw_take_lowest(&among);
        int64_t at_ns = ready_ns(bulk, who, false);
        if (at_ns == FW_NEVER || (at_ns <= bulk->prepared_ns && who != next)) continue;
        double credit = credit_to_start(bulk, who);
        if (who == MESSAGES) at_ns = fw_max(at_ns, gate_ns);
        else if (fw_bucket_credit(&bulk->bucket, bulk->prepared_ns) < credit)
            credit = fmax(credit, bulk->bucket.rate * WAKE_S);
        deadline_ns = fw_min(deadline_ns, fw_max(at_ns, fw_bucket_when(&bulk->bucket, credit)));
    }
    return deadline_ns;
}

bool fw_bulk_piping(const fw_bulk *bulk, int64_t now_ns)
{
    return whose_turn(bulk, atomic_load(&bulk->parcels->writing) >> FW_MAX_TABLES << FW_MAX_TABLES, now_ns,
                      false) != NOBODY;
}
