/* A recording as `send` and `check` see it: a file's rows, put on even ticks. */
#ifndef CLI_RECORDING_H
#define CLI_RECORDING_H

#include "files/motion.h"
#include "options.h"

typedef struct {
    const char *path;
    fw_motion_options options;
    double hz;

    fw_motion motion;
    int64_t ticks;
    size_t cursor;
} cli_recording;

void cli_add_rate_option(cli_syntax *syntax, double *hz);
void cli_add_recording_options(cli_syntax *syntax, cli_recording *recording);

/* After success, fw_motion_free() is due. */
fw_status cli_recording_load(cli_recording *recording, fw_error *error);

int64_t cli_tick_ns(double hz, int64_t tick);

/* Call with rising ticks. Gives the values, and how many events are due by the end of that tick. */
size_t cli_recording_at(cli_recording *recording, int64_t tick, size_t events_due, fw_sample *sample);

#endif
