/* Reads a recorded device's ticks ahead of an understudy, on another thread than the servo's. */
#ifndef FW_SIM_PROMPTER_H
#define FW_SIM_PROMPTER_H

#include "recorder/recording.h"
#include "sim/understudy.h"

typedef struct {
    /* Set by the caller, in one that is zeroed. */
    fw_recording *recording; /* nothing else may read it meanwhile */
    size_t site;
    int64_t from_ns, to_ns; /* log times; the first is played at the room's start */
    bool loops;

    bool reading;
    int64_t lap_ns, last_ns; /* as cues count: when this lap began, and the last cue */
    uint64_t cues;           /* in this lap */
} fw_prompter;

/* Gives the understudy as many cues as it has room for, which are good for seconds. A failure ends its part.
 * Returns FW_OK, or as fw_recording_next(). */
fw_status fw_prompter_feed(fw_prompter *prompter, fw_understudy *understudy, fw_error *error);

#endif
