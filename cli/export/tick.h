/* What the report takes from a tick of a device or of a stream. */
#ifndef CLI_EXPORT_TICK_H
#define CLI_EXPORT_TICK_H

#include "base/vec.h"
#include "tape/note.h"

#define CLI_REPORT_KINDS                                                                                     \
    (1u << FW_NOTE_DEVICE | 1u << FW_NOTE_HAND | 1u << FW_NOTE_PLAYED | 1u << FW_NOTE_SENT |                 \
     1u << FW_NOTE_PATH | 1u << FW_NOTE_TRAFFIC)

typedef enum { CLI_OF_DEVICE, CLI_OF_PLAYED, CLI_OF_SENT, CLI_TICK_SOURCES } cli_tick_source;

enum { CLI_ORIGINS = FW_LOCAL + 1 };

/* What is not known is NAN. */
typedef struct {
    cli_tick_source source;
    fw_vec3 position_m;
    double asked_n, force_n, hold_ms;
    fw_standing_note far;
} cli_tick;

/* False if the note is no tick. */
static inline bool cli_tick_of(const fw_note *note, cli_tick *tick)
{
    const fw_device_note *device = &note->device;
    const fw_sample_note *sample = &note->sample;
    if (note->kind == FW_NOTE_DEVICE)
        *tick = (cli_tick){
            CLI_OF_DEVICE,   device->position_m, fw_length(device->asked_n), fw_length(device->force_n),
            device->hold_ms, device->far};
    else if (note->kind == FW_NOTE_PLAYED || note->kind == FW_NOTE_SENT)
        *tick = (cli_tick){note->kind == FW_NOTE_SENT ? CLI_OF_SENT : CLI_OF_PLAYED,
                           sample->position_m,
                           NAN,
                           fw_length(sample->force_n),
                           sample->hold_ms,
                           sample->far};
    else return false;
    if (note->kind == FW_NOTE_SENT) tick->far.age_ms = NAN;
    if (!(tick->hold_ms > 0)) tick->hold_ms = NAN;
    if (tick->far.origin >= CLI_ORIGINS) tick->far.origin = FW_LOCAL;
    return true;
}

#endif
