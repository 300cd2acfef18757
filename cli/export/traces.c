#include "export/traces.h"

#include "export/list.h"

fw_status cli_traces_open(cli_traces *traces, const cli_inputs *inputs, const cli_stretches *stretches,
                          fw_error *error)
{
    cli_stretch span = {stretches->items[0].from_ns, stretches->items[stretches->count - 1].to_ns};
    span = cli_overlap(span, (cli_stretch){0, inputs->length_ns});
    span.to_ns = fw_max(span.to_ns, span.from_ns + FW_MS(1));
    *traces = (cli_traces){inputs, span, CLI_SLICES / (double)cli_length_ns(span),
                           calloc(inputs->site_count, sizeof *traces->sites)};
    return traces->sites ? FW_OK : CLI_NO_MEMORY(error);
}

size_t cli_slice_at(const cli_traces *traces, int64_t at_ns)
{
    return (size_t)(int)fw_clamp((double)(at_ns - traces->span.from_ns) * traces->slices_per_ns, 0,
                                 CLI_SLICES - 1);
}

static void widen(cli_slice *slice, cli_signal signal, double value)
{
    if (!isfinite(value)) return;
    cli_range *range = &slice->ranges[signal];
    float near = (float)fw_clamp(value, -1e12, 1e12);
    if (!range->known) *range = (cli_range){true, near, near};
    range->low = near < range->low ? near : range->low;
    range->high = near > range->high ? near : range->high;
}

static void take_tick(cli_slice *slice, const cli_tick *tick)
{
    widen(slice, CLI_ASKED, tick->asked_n);
    widen(slice, CLI_FORCE, tick->force_n);
    widen(slice, CLI_X, 1e3 * tick->position_m.x);
    widen(slice, CLI_Y, 1e3 * tick->position_m.y);
    widen(slice, CLI_Z, 1e3 * tick->position_m.z);
    widen(slice, CLI_HOLD, tick->hold_ms);
    widen(slice, CLI_AGE, tick->far.age_ms);
    slice->ticks++;
    slice->origins[tick->far.origin]++;
    slice->holds_missed += tick->far.hold_missed;
}

static void take_gap(cli_traces *traces, const cli_row *row)
{
    size_t first = cli_slice_at(traces, row->missing.from_ns),
           last = cli_slice_at(traces, row->missing.to_ns);
    for (size_t site = 0; site < traces->inputs->site_count; site++)
        for (size_t i = first; i <= last && traces->inputs->sites[site].input == row->input; i++)
            traces->sites[site].slices[0][i].in_gap = true;
}

void cli_traces_take(cli_traces *traces, const cli_row *row, const cli_tick *tick)
{
    const fw_note *note = row->note;
    cli_slice *slice =
        &traces->sites[row->site].slices[tick ? tick->source : 0][cli_slice_at(traces, row->at_ns)];
    if (tick) take_tick(slice, tick);
    else if (note->kind == FW_NOTE_HAND) widen(slice, CLI_HAND_AGE, note->hand.far.age_ms);
    else if (note->kind == FW_NOTE_GAP) take_gap(traces, row);
    else if (note->kind == FW_NOTE_PATH && note->path.way != FW_WAY_NONE) {
        widen(slice, CLI_PATH_DELAY, note->path.in.delay_ms);
        widen(slice, CLI_LOSS_IN, 100 * note->path.in.loss);
        widen(slice, CLI_LOSS_OUT, 100 * note->path.out.loss);
    } else if (row->added && row->added_in_ns >= FW_MS(50)) {
        double kbit_per_s = 8e-3 / fw_seconds(row->added_in_ns); /* for each byte */
        widen(slice, CLI_TRAFFIC_IN, kbit_per_s * (double)row->added->bytes_received);
        widen(slice, CLI_TRAFFIC_OUT, kbit_per_s * (double)row->added->bytes_sent);
    }
}
