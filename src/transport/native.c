#include "transport/native.h"

#include "transport/bulk.h"
#include "transport/congestion.h"

#include <math.h>

static const int64_t PLAN_EVERY_NS = FW_MS(20), BACKLOG_NS = FW_MS(25), SHORT_PATH_NS = FW_MS(5);
/* Of the rate, these are kept from the streams: at most for messages and for control, and at least for pipes.
 */
static const double FOR_MESSAGES = 0.25, FOR_PIPES = 0.06;
static const double TABLE_PACKING = 1.05, THIN_ALLOWANCE = 1.2, STREAMS_BURST_S = 0.005;

typedef struct {
    fw_transport base;
    fw_bulk bulk;
    uint64_t clock_leaps;
    fw_congestion congestion;
    fw_pace pace;
    fw_bucket streams_bucket;
    fw_gauge streams_bytes, control_bytes;
    int64_t planned_ns;
    /* What each costs in the packet being made; one of them pays the envelope. */
    size_t streams_size, bulk_size;
    bool samples_left; /* that were due and did not fit, so the gate stays open */
} fw_native;

static void init(fw_transport *transport)
{
    fw_bulk *bulk = &((fw_native *)transport)->bulk;
    bulk->outbox = &transport->ends->outbox;
    bulk->parcels = &transport->ends->parcels;
    bulk->mtu_bytes = transport->settings.mtu_bytes;
}

static void on_frame(fw_transport *transport, int64_t now_ns, uint8_t type, fw_in *body)
{
    fw_native *native = (fw_native *)transport;
    fw_ends *ends = transport->ends;
    const fw_clock_sync *clock = &transport->path->clock;
    if (clock->leaps != native->clock_leaps) fw_intake_restart(&ends->intake); /* its samples were misdated */
    native->clock_leaps = clock->leaps;
    int64_t offset_ns = fw_clock_offset(clock, now_ns);
    if (type >= FW_FRAME_SAMPLES)
        fw_intake_on_samples(&ends->intake, type - FW_FRAME_SAMPLES, &ends->inbox, now_ns, offset_ns, body);
    else if (type == FW_FRAME_MESSAGE) fw_inbox_on_message(&ends->inbox, now_ns, offset_ns, body);
    else if (type == FW_FRAME_ACK) fw_outbox_on_ack(&ends->outbox, body);
    else fw_parcels_on_frame(&ends->parcels, now_ns, offset_ns, type, body);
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
    bulk->parcels->short_path = native->pace.outlook.answer_within_ns < SHORT_PATH_NS;
    bulk->parcels->overdue_after_ns =
        native->pace.outlook.answer_within_ns + native->congestion.watch.queue_ns + 2 * FW_RECEIPT_DELAY_NS;
}

static void plan(fw_native *native, int64_t now_ns, const fw_path_model *path)
{
    double seconds = fw_seconds(fw_within(now_ns - native->planned_ns, 0, FW_SECONDS(1)));
    fw_ends *ends = native->base.ends;
    native->planned_ns = now_ns;
    atomic_store_explicit(&ends->local_lag_ns,
                          fw_local_lag_ns(&native->base.settings, path->out.delay_ns, path->out.jitter_ns),
                          memory_order_relaxed);
    native->pace.outlook = fw_congestion_outlook(&native->congestion, path);
    double messages = 1.2 * fw_gauge_turn(&native->bulk.message_bytes, seconds) +
                      fw_gauge_turn(&native->control_bytes, seconds);
    steer(native, now_ns, seconds, path, messages);

    fw_claim claims[FW_WIRE_STREAMS + FW_MAX_TABLES];
    size_t count = 0;
    uint64_t streams = atomic_load(&ends->writing);
    for (uint64_t left = streams; left;)
        claims[count++] =
            fw_outflow_claim(fw_next_outflow(ends, &left), now_ns, seconds, &native->pace.outlook);
    fw_parcels *parcels = &ends->parcels;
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
        fw_outflow_grant(fw_next_outflow(ends, &streams), now_ns, claims[i].granted);
}

static void skip(fw_native *native, int64_t now_ns)
{
    fw_ends *ends = native->base.ends;
    for (uint64_t left = atomic_load(&ends->writing); left;) {
        fw_outflow *outflow = fw_next_outflow(ends, &left);
        native->pace.counts.dropped += fw_outflow_skip(outflow, now_ns);
        fw_outflow_prepare(outflow, now_ns, &ends->outbox);
    }
}

static void prepare(fw_transport *transport, int64_t now_ns)
{
    fw_native *native = (fw_native *)transport;
    fw_ends *ends = transport->ends;
    const fw_path_model *path = transport->path;
    if (!transport->carrying) {
        skip(native, now_ns);
        return;
    }
    if (now_ns - native->planned_ns >= PLAN_EVERY_NS || now_ns < native->planned_ns ||
        fw_queue_watch_has_news(&native->congestion.watch, path))
        plan(native, now_ns, path);
    native->pace.gate_ns = native->samples_left ? 0 : fw_bucket_when(&native->streams_bucket, 0);
    for (uint64_t left = atomic_load(&ends->writing); left;)
        fw_outflow_prepare(fw_next_outflow(ends, &left), now_ns, &ends->outbox);
    fw_bulk_prepare(&native->bulk, now_ns);
    transport->wants_brisk = fw_congestion_alert(&native->congestion, now_ns);
}

static int64_t deadline(const fw_transport *transport)
{
    const fw_native *native = (const fw_native *)transport;
    const fw_ends *ends = transport->ends;
    if (!transport->carrying) return FW_NEVER;
    /* While packets are rationed, messages wait for the samples' next one. */
    int64_t gate_ns = native->pace.plan.gap_ns > 0 ? native->pace.gate_ns : 0;
    int64_t deadline_ns = fw_min(fw_bulk_deadline(&native->bulk, gate_ns), fw_inbox_deadline(&ends->inbox));
    for (uint64_t left = atomic_load(&ends->writing); left;)
        deadline_ns = fw_min(deadline_ns, fw_outflow_deadline(fw_next_outflow(ends, &left), &native->pace));
    return deadline_ns;
}

static void fill(fw_transport *transport, int64_t now_ns, fw_packet *packet)
{
    fw_native *native = (fw_native *)transport;
    fw_ends *ends = transport->ends;
    size_t before = packet->size;
    native->samples_left = false;
    for (uint64_t left = atomic_load(&ends->writing); left;) {
        fw_outflow *outflow = fw_next_outflow(ends, &left);
        native->samples_left |= !fw_outflow_fill(outflow, now_ns, &native->pace,
                                                 fw_outbox_base(&ends->outbox, outflow->stream), packet);
    }
    native->streams_size = packet->size > before ? FW_ENVELOPE + packet->size - before : 0;
    fw_inbox_fill(&ends->inbox, now_ns, packet);
    fw_parcels_sign(&ends->parcels, now_ns, packet);
    size_t before_bulk = packet->size, unpaid = native->congestion.allowed.limited ? 0 : native->streams_size;
    fw_bulk_fill(&native->bulk, now_ns, &native->pace.outlook, native->pace.plan.shedding == FW_SHED_NOTHING,
                 (double)(FW_ENVELOPE + packet->size - unpaid), packet);
    if (packet->size > before_bulk)
        native->bulk_size = packet->size - before_bulk + (native->streams_size ? 0 : FW_ENVELOPE);
}

static void pay(fw_transport *transport, int64_t now_ns, int64_t counter, size_t size)
{
    fw_native *native = (fw_native *)transport;
    double bytes = (double)(size + FW_IP_UDP_HEADERS), streams = (double)native->streams_size;
    native->control_bytes.counted += fmax(bytes - streams - (double)native->bulk_size, 0);
    native->streams_size = native->bulk_size = 0;
    native->congestion.counter = counter;
    native->congestion.sent.counted += bytes;
    fw_bucket_pay(&native->streams_bucket, now_ns, streams);
    /* Keys are samples, so they are free while the streams are. */
    streams += (double)native->bulk.outbox->key_bytes;
    native->bulk.outbox->key_bytes = 0;
    native->streams_bytes.counted += streams;
    fw_bulk_pay(&native->bulk, now_ns, native->congestion.allowed.limited ? bytes : bytes - streams);
}

static void restart(fw_transport *transport, int64_t now_ns)
{
    fw_native *native = (fw_native *)transport;
    fw_ends *ends = transport->ends;
    (void)now_ns;
    fw_outbox_restart(&ends->outbox);
    fw_parcels_restart(&ends->parcels);
    fw_inbox_restart(&ends->inbox);
    fw_intake_restart(&ends->intake);
    native->congestion = (fw_congestion){0};
    native->planned_ns = FW_LONG_AGO;
}

static void describe(fw_transport *transport, fw_site_status *status)
{
    fw_native *native = (fw_native *)transport;
    fw_ends *ends = transport->ends;
    const fw_allowance *allowed = &native->congestion.allowed;
    status->shedding = native->pace.plan.shedding;
    status->allowed_kbit_per_s = allowed->limited ? allowed->rate * 8e-3 : 0;
    status->states_pending = fw_parcels_objects_pending(&ends->parcels);
    for (uint64_t left = atomic_load(&ends->writing); left;) {
        const fw_outflow *outflow = fw_next_outflow(ends, &left);
        status->states_pending |= outflow->seen > outflow->sent;
    }
    status->samples_sent = native->pace.counts.sent;
    status->samples_dropped = native->pace.counts.dropped;
    status->samples_thinned = native->pace.counts.thinned;
}

const fw_transport_calls FW_NATIVE = {sizeof(fw_native), 0,    init, on_frame, prepare,
                                      deadline,          fill, pay,  restart,  describe};
