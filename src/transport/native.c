#include "transport/native.h"

#include <math.h>

static const int64_t PLAN_EVERY_NS = FW_MS(20), BACKLOG_NS = FW_MS(25), SHORT_PATH_NS = FW_MS(5);
/* Of the rate, these are kept from the streams: at most for messages and for control, and at least for pipes.
 */
static const double FOR_MESSAGES = 0.25, FOR_PIPES = 0.06;
static const double TABLE_PACKING = 1.05, THIN_ALLOWANCE = 1.2, STREAMS_BURST_S = 0.005;

/* Takes the highest stream out of *left, so that the coupling's wave goes first. */
static fw_outflow *next_outflow(const fw_native *native, uint64_t *left)
{
    uint32_t upper = (uint32_t)(*left >> 32);
    unsigned stream = (upper ? 32 + fw_bit_width(upper) : fw_bit_width((uint32_t)*left)) - 1;
    *left ^= UINT64_C(1) << stream % 64;
    return atomic_load_explicit(&native->outflows[stream % 64], memory_order_relaxed);
}

void fw_native_on_frame(fw_native *native, int64_t now_ns, const fw_path_model *path, uint8_t type,
                        fw_in *body)
{
    if (!path->timed) return;
    const fw_clock_sync *clock = &path->clock;
    if (clock->leaps != native->clock_leaps)
        fw_intake_restart(&native->intake); /* its samples were misdated */
    native->clock_leaps = clock->leaps;
    int64_t offset_ns = fw_clock_offset(clock, now_ns);
    if (type >= FW_FRAME_SAMPLES)
        fw_intake_on_samples(&native->intake, type - FW_FRAME_SAMPLES, &native->inbox, now_ns, offset_ns,
                             body);
    else if (type == FW_FRAME_MESSAGE) fw_inbox_on_message(&native->inbox, now_ns, offset_ns, body);
    else if (type == FW_FRAME_ACK) fw_outbox_on_ack(&native->bulk.outbox, body);
    else fw_parcels_on_frame(&native->bulk.parcels, now_ns, offset_ns, type, body);
}

static void steer(fw_native *native, int64_t now_ns, double seconds, const fw_path_model *path,
                  double messages)
{
    fw_bulk *bulk = &native->bulk;
    const fw_plan *plan = &native->pace.plan;
    fw_load load = {
        .streams = fw_gauge_turn(&native->streams_bytes, seconds),
        .wanted = (plan->wanted + fmin(messages, FOR_MESSAGES * plan->wanted)) / (1 - FOR_PIPES),
        .for_streams = (plan->wanted - plan->tables_wanted) / (1 - FOR_PIPES),
        .thin = THIN_ALLOWANCE * plan->thin + fmin(messages, FOR_MESSAGES * plan->thin),
        .shedding = plan->shedding != FW_SHED_NOTHING,
        .waited = bulk->waited,
        .backlogged = bulk->waiting_since_ns && now_ns - bulk->waiting_since_ns >= BACKLOG_NS,
    };
    bulk->waited = false;
    fw_congestion_steer(&native->congestion, now_ns, seconds, path, &load);
    fw_bulk_set_rate(bulk, now_ns, native->congestion.allowed.rate);
    bulk->parcels.short_path = native->pace.outlook.answer_within_ns < SHORT_PATH_NS;
    bulk->parcels.overdue_after_ns =
        native->pace.outlook.answer_within_ns + native->congestion.watch.queue_ns + 2 * FW_RECEIPT_DELAY_NS;
}

static void plan(fw_native *native, int64_t now_ns, const fw_path_model *path)
{
    double seconds = fw_seconds(fw_within(now_ns - native->planned_ns, 0, FW_SECONDS(1)));
    native->planned_ns = now_ns;
    native->pace.outlook = fw_congestion_outlook(&native->congestion, path);
    double messages = 1.2 * fw_gauge_turn(&native->bulk.message_bytes, seconds) +
                      fw_gauge_turn(&native->control_bytes, seconds);
    steer(native, now_ns, seconds, path, messages);

    fw_claim claims[FW_WIRE_STREAMS + FW_MAX_TABLES];
    size_t count = 0;
    uint64_t streams = atomic_load(&native->writing);
    for (uint64_t left = streams; left;)
        claims[count++] =
            fw_outflow_claim(next_outflow(native, &left), now_ns, seconds, &native->pace.outlook);
    fw_parcels *parcels = &native->bulk.parcels;
    for (uint64_t left = fw_low_bits(atomic_load(&parcels->writing), FW_MAX_TABLES); left;) {
        unsigned table = fw_take_lowest(&left);
        claims[count++] =
            (fw_claim){.content = TABLE_PACKING * fw_table_demand(parcels->writers[table], seconds),
                       .priority = parcels->priorities[table]};
    }

    double rate = native->congestion.allowed.limited ? native->congestion.allowed.rate : 0;
    rate -=
        rate * (fw_bulk_piping(&native->bulk, now_ns) ? FOR_PIPES : 0) + fmin(messages, FOR_MESSAGES * rate);
    native->pace.plan = fw_shed(claims, count, rate);
    rate = fmax(rate - native->pace.plan.tables, rate / 1000);
    fw_bucket_set(&native->streams_bucket, now_ns, rate, rate * STREAMS_BURST_S);
    for (size_t i = 0; streams; i++)
        fw_outflow_grant(next_outflow(native, &streams), now_ns, claims[i].granted);
}

void fw_native_prepare(fw_native *native, int64_t now_ns, const fw_path_model *path)
{
    if (now_ns - native->planned_ns >= PLAN_EVERY_NS || now_ns < native->planned_ns ||
        fw_queue_watch_has_news(&native->congestion.watch, path))
        plan(native, now_ns, path);
    native->pace.gate_ns = native->samples_left ? 0 : fw_bucket_when(&native->streams_bucket, 0);
    for (uint64_t left = atomic_load(&native->writing); left;)
        fw_outflow_prepare(next_outflow(native, &left), now_ns, &native->bulk.outbox);
    fw_bulk_prepare(&native->bulk, now_ns);
}

int64_t fw_native_deadline(const fw_native *native)
{
    /* While packets are rationed, messages wait for the samples' next one. */
    int64_t gate_ns = native->pace.plan.gap_ns > 0 ? native->pace.gate_ns : 0;
    int64_t deadline_ns = fw_min(fw_bulk_deadline(&native->bulk, gate_ns), fw_inbox_deadline(&native->inbox));
    for (uint64_t left = atomic_load(&native->writing); left;)
        deadline_ns = fw_min(deadline_ns, fw_outflow_deadline(next_outflow(native, &left), &native->pace));
    return deadline_ns;
}

void fw_native_fill(fw_native *native, int64_t now_ns, fw_packet *packet)
{
    size_t before = packet->size;
    native->samples_left = false;
    for (uint64_t left = atomic_load(&native->writing); left;) {
        fw_outflow *outflow = next_outflow(native, &left);
        native->samples_left |= !fw_outflow_fill(
            outflow, now_ns, &native->pace, fw_outbox_base(&native->bulk.outbox, outflow->stream), packet);
    }
    native->streams_size = packet->size > before ? FW_ENVELOPE + packet->size - before : 0;
    fw_inbox_fill(&native->inbox, now_ns, packet);
    fw_parcels_sign(&native->bulk.parcels, now_ns, packet);
    size_t before_bulk = packet->size, unpaid = native->congestion.allowed.limited ? 0 : native->streams_size;
    fw_bulk_fill(&native->bulk, now_ns, &native->pace.outlook, native->pace.plan.shedding == FW_SHED_NOTHING,
                 (double)(FW_ENVELOPE + packet->size - unpaid), packet);
    if (packet->size > before_bulk)
        native->bulk_size = packet->size - before_bulk + (native->streams_size ? 0 : FW_ENVELOPE);
}

void fw_native_pay(fw_native *native, int64_t now_ns, int64_t counter, size_t size)
{
    double bytes = (double)(size + FW_IP_UDP_HEADERS), streams = (double)native->streams_size;
    native->control_bytes.counted += fmax(bytes - streams - (double)native->bulk_size, 0);
    native->streams_size = native->bulk_size = 0;
    native->congestion.counter = counter;
    native->congestion.sent.counted += bytes;
    native->streams_bytes.counted += streams;
    fw_bucket_pay(&native->streams_bucket, now_ns, streams);
    fw_bulk_pay(&native->bulk, now_ns, native->congestion.allowed.limited ? bytes : bytes - streams);
}

void fw_native_skip(fw_native *native, int64_t now_ns)
{
    for (uint64_t left = atomic_load(&native->writing); left;) {
        fw_outflow *outflow = next_outflow(native, &left);
        fw_outflow_skip(outflow, now_ns, &native->pace);
        fw_outflow_prepare(outflow, now_ns, &native->bulk.outbox);
    }
}

void fw_native_restart(fw_native *native)
{
    fw_outbox_restart(&native->bulk.outbox);
    fw_parcels_restart(&native->bulk.parcels);
    fw_inbox_restart(&native->inbox);
    fw_intake_restart(&native->intake);
    native->congestion = (fw_congestion){0};
    native->planned_ns = FW_LONG_AGO;
}

void fw_native_describe(const fw_native *native, fw_site_status *status)
{
    const fw_allowance *allowed = &native->congestion.allowed;
    status->shedding = native->pace.plan.shedding;
    status->allowed_kbit_per_s = allowed->limited ? allowed->rate * 8e-3 : 0;
    status->states_pending = fw_parcels_objects_pending(&native->bulk.parcels);
    for (uint64_t left = atomic_load(&native->writing); left;) {
        const fw_outflow *outflow = next_outflow(native, &left);
        status->states_pending |= outflow->seen > outflow->sent;
    }
    status->samples_sent = native->pace.counts.sent;
    status->samples_dropped = native->pace.counts.dropped;
    status->samples_thinned = native->pace.counts.thinned;
    fw_intake_describe(&native->intake, status);
}
