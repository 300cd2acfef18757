#include "recording.h"

#include "base/numbers.h"

void cli_add_rate_option(cli_syntax *syntax, double *hz)
{
    *hz = 1000;
    cli_add(syntax, (cli_option){"hz", "N", "ticks a second", .number = hz, .low = 30, .high = 4000});
}

void cli_add_recording_options(cli_syntax *syntax, cli_recording *recording)
{
    fw_motion_options *to = &recording->options;
    const cli_option options[] = {
        {"columns", "LIST", "by name or number, such as time=2,px=3,py=4,pz=5", .text = &to->columns},
        {"time-unit", "UNIT", "s, ms, us or ns", .text = &to->time_unit},
        {"length-unit", "UNIT", "m, cm, mm, um, in, or metres per unit", .text = &to->length_unit},
        {"force-unit", "UNIT", "N, mN, kN, lbf, kgf, or newtons per unit", .text = &to->force_unit},
        {"decimal", "point|comma", "the file's decimal mark", .text = &to->decimal},
        {"input-hz", "N", "take rows as evenly spaced at this rate", .number = &to->input_hz, .low = 0.001,
         .high = 1e6},
    };
    syntax->operand = &recording->path;
    for (size_t i = 0; i < FW_COUNT(options); i++) cli_add(syntax, options[i]);
    cli_add_rate_option(syntax, &recording->hz);
}

int64_t cli_tick_ns(double hz, int64_t tick)
{
    return fw_round((double)tick * 1e9 / hz);
}

fw_status cli_recording_load(cli_recording *recording, fw_error *error)
{
    fw_motion *motion = &recording->motion;
    fw_status status = fw_motion_load(recording->path, &recording->options, motion, error);
    if (status != FW_OK) return status;
    /* The last tick is the first that reaches the last row, give or take a timestamp's rounding. */
    recording->ticks =
        (int64_t)(fw_seconds(motion->rows[motion->row_count - 1].time_ns) * recording->hz + 0.9) + 1;
    cli_say("%s: %s", recording->path, motion->summary);
    if ((double)motion->row_count > 1.1 * (double)recording->ticks)
        cli_say("its %zu rows are resampled to %lld ticks at %g Hz; raise --hz to keep more",
                motion->row_count, (long long)recording->ticks, recording->hz);
    return FW_OK;
}

size_t cli_recording_at(cli_recording *recording, int64_t tick, size_t events_due, fw_sample *sample)
{
    const fw_motion *motion = &recording->motion;
    fw_motion_row row = fw_motion_at(motion, cli_tick_ns(recording->hz, tick), &recording->cursor);
    sample->position_m = row.position_m;
    sample->force_n = row.force_n;
    int64_t halfway_ns = cli_tick_ns(2 * recording->hz, 2 * tick + 1);
    while (events_due < motion->event_count && motion->events[events_due].time_ns < halfway_ns) events_due++;
    return events_due;
}
