#include "transport/native.h"

#include "base/bits.h"
#include "base/numbers.h"
#include "transport/sample_frame.h"

/* Takes the highest stream out of *left, so that the coupling's wave goes first. */
static fw_outflow *next_outflow(const fw_native *native, uint64_t *left, unsigned *stream)
{
    uint32_t upper = (uint32_t)(*left >> 32);
    *stream = (upper ? 32 + fw_bit_width(upper) : fw_bit_width((uint32_t)*left)) - 1;
    *left ^= UINT64_C(1) << *stream % 64;
    return atomic_load_explicit(&native->outflows[*stream], memory_order_relaxed);
}

static fw_inflow *inflow_at(const fw_native *native, unsigned stream)
{
    return atomic_load_explicit(&native->inflows[stream], memory_order_acquire);
}

static void on_samples(fw_native *native, fw_inflow *inflow, int64_t now_ns, int64_t offset_ns, fw_in *body)
{
    fw_sample_frame frame;
    if (!fw_sample_frame_read(&frame, body)) return;
    const fw_record *newest = &frame.records[0];
    if (fw_layout_values(newest->layout) > inflow->history.max_values) {
        native->refused++;
        return;
    }
    int64_t arrived_ns = now_ns - FW_MS(frame.held_ms);
    int64_t far_us = (arrived_ns + offset_ns) / 1000;
    int64_t time_ns = FW_US(fw_unwrap((uint64_t)(newest->time_ns / 1000), FW_TIME_BITS, far_us));
    int64_t number = fw_inflow_number(inflow, (uint32_t)newest->number, FW_NUMBER_BITS, time_ns);
    if (number == 0) return;
    native->expected +=
        inflow->started ? (uint64_t)fw_max(number - fw_history_newest(&inflow->history), 0) : 1;

    int64_t number_shift = number - newest->number, time_shift_ns = time_ns - newest->time_ns;
    for (unsigned i = 0; i <= frame.earlier; i++) {
        fw_record *record = &frame.records[i];
        record->number += number_shift;
        record->time_ns += time_shift_ns;
        record->local_ns = record->time_ns - offset_ns;
        bool direct = i == 0 && (frame.held_ms == 0 || !inflow->started);
        if (!fw_inflow_admit(inflow, arrived_ns, record, direct)) continue;
        native->received++;
        native->repaired += i > 0 || frame.held_ms > 0;
    }
}

static void restart_inflows(fw_native *native)
{
    for (unsigned stream = 0; stream < FW_WIRE_STREAMS; stream++) {
        fw_inflow *inflow = inflow_at(native, stream);
        if (inflow) fw_inflow_restart(inflow);
    }
}

void fw_native_on_frame(fw_native *native, int64_t now_ns, const fw_path_model *path, uint8_t type,
                        fw_in *body)
{
    if (!path->timed) return;
    const fw_clock_sync *clock = &path->clock;
    if (clock->leaps != native->clock_leaps) restart_inflows(native); /* their samples were misdated */
    native->clock_leaps = clock->leaps;
    int64_t offset_ns = fw_clock_offset(clock, now_ns);
    if (type >= FW_FRAME_SAMPLES) {
        fw_inflow *inflow = inflow_at(native, type - FW_FRAME_SAMPLES);
        if (inflow) on_samples(native, inflow, now_ns, offset_ns, body);
    } else if (type == FW_FRAME_MESSAGE) {
        fw_inbox_on_message(&native->inbox, now_ns, offset_ns, body);
    } else if (type == FW_FRAME_ACK) {
        fw_outbox_on_ack(&native->outbox, body);
    }
}

void fw_native_fill(fw_native *native, int64_t now_ns, const fw_outlook *outlook, fw_packet *packet)
{
    unsigned stream;
    for (uint64_t left = atomic_load(&native->writing); left;) {
        fw_outflow *outflow = next_outflow(native, &left, &stream);
        fw_outflow_fill(outflow, stream, now_ns, outlook, packet, &native->counts);
    }
    fw_inbox_fill(&native->inbox, now_ns, packet);
    fw_outbox_fill(&native->outbox, now_ns, outlook, packet);
}

int64_t fw_native_deadline(const fw_native *native)
{
    int64_t deadline_ns = fw_min(fw_outbox_deadline(&native->outbox), fw_inbox_deadline(&native->inbox));
    unsigned stream;
    for (uint64_t left = atomic_load(&native->writing); left;)
        deadline_ns = fw_min(deadline_ns, fw_outflow_deadline(next_outflow(native, &left, &stream)));
    return deadline_ns;
}

void fw_native_skip(fw_native *native, int64_t now_ns)
{
    unsigned stream;
    for (uint64_t left = atomic_load(&native->writing); left;)
        fw_outflow_skip(next_outflow(native, &left, &stream), now_ns, &native->counts);
}

void fw_native_restart(fw_native *native)
{
    fw_outbox_restart(&native->outbox);
    fw_inbox_restart(&native->inbox);
    restart_inflows(native);
}

void fw_native_describe(const fw_native *native, fw_site_status *status)
{
    status->samples_sent = native->counts.sent;
    status->samples_dropped = native->counts.dropped;
    status->samples_received = native->received;
    status->samples_missing = native->expected > native->received ? native->expected - native->received : 0;
    status->samples_repaired = native->repaired;
    status->samples_refused = native->refused;
}
