/* What the plots show: for each slice of time, the least and the greatest of each signal. So a peak of one
 * tick is drawn, however long the recording. */
#ifndef CLI_EXPORT_TRACES_H
#define CLI_EXPORT_TRACES_H

#include "export/flow.h"
#include "export/tick.h"

enum { CLI_SLICES = 1000 };

/* Those of ticks, and then those of a site. */
typedef enum {
    CLI_ASKED,
    CLI_FORCE,
    CLI_X,
    CLI_Y,
    CLI_Z,
    CLI_HOLD,
    CLI_AGE,
    CLI_PATH_DELAY,
    CLI_HAND_AGE,
    CLI_LOSS_IN,
    CLI_LOSS_OUT,
    CLI_TRAFFIC_IN,
    CLI_TRAFFIC_OUT,
    CLI_SIGNALS
} cli_signal;

typedef struct {
    bool known;
    float low, high;
} cli_range;

typedef struct {
    cli_range ranges[CLI_SIGNALS];
    uint32_t ticks, origins[CLI_ORIGINS], holds_missed;
    bool in_gap;
} cli_slice;

/* One site's. Its own signals and gaps are in the first source's slices. */
typedef struct {
    cli_slice slices[CLI_TICK_SOURCES][CLI_SLICES];
} cli_trace;

typedef struct {
    const cli_inputs *inputs;
    cli_stretch span;
    double slices_per_ns;
    cli_trace *sites; /* the caller frees them */
} cli_traces;

fw_status cli_traces_open(cli_traces *traces, const cli_inputs *inputs, const cli_stretches *stretches,
                          fw_error *error);

/* `tick` is NULL if the row is none. */
void cli_traces_take(cli_traces *traces, const cli_row *row, const cli_tick *tick);

size_t cli_slice_at(const cli_traces *traces, int64_t at_ns);

static inline const cli_range *cli_range_of(const cli_trace *trace, cli_tick_source source, cli_signal signal,
                                            size_t slice)
{
    return &trace->slices[signal < CLI_PATH_DELAY ? source : 0][slice].ranges[signal];
}

#endif
