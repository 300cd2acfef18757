/* Reads a recording: whole, cut short by a kill, or damaged. Memory does not grow with its length, but for 40
 * bytes a chunk. */
#ifndef FW_RECORDER_RECORDING_H
#define FW_RECORDER_RECORDING_H

#include "feelwire/recorder.h"
#include "recorder/schema.h"

typedef struct fw_recording fw_recording;

typedef struct {
    fw_setting *items; /* UTF-8 */
    size_t count;
} fw_settings;

/* NULL if there is none of that name. */
const char *fw_settings_find(const fw_settings *settings, const char *name);

typedef struct {
    bool finished;            /* it was closed, and has its index */
    int64_t start_ns, end_ns; /* the first and last log_ns; both 0 if it has no message */
    uint64_t counts[FW_NOTE_KINDS];
    /* format_version, version, clock ("unix", or "simulated", where log_ns is the true time) and object_hz */
    fw_settings own;
    fw_settings application; /* the command line's: command, seed, and each option */
    /* Each has kind ("room", "link" or "proxy"), name, member (its id, in decimal), and its definition under
     * the names that C has: scene, architecture, protocol, max_objects, max_force_n and so on. */
    fw_settings *sites;
    size_t site_count; /* at least 1 */
} fw_recording_facts;

/* Whether a file starts as MCAP does. */
bool fw_is_recording(const char *path);

/* Returns FW_OK, FW_ERR_NO_MEMORY, or FW_ERR_FILE with "path: cause". It is then at its start, with all
 * kinds. One file may be opened many times, for as many threads. */
fw_status fw_recording_open(const char *path, fw_recording **recording, fw_error *error);
void fw_recording_close(fw_recording *recording);

const fw_recording_facts *fw_recording_about(const fw_recording *recording);

#define FW_ALL_NOTES UINT32_MAX

/* Goes to the last recap at or before log_ns, which is at most a few seconds earlier, or else to the start.
 * From there on it gives only the kinds whose bits are set, and gaps. Chunks without those kinds are not
 * read, so a pass over the markers is quick. */
void fw_recording_seek(fw_recording *recording, int64_t log_ns, uint32_t kinds);

/* The next note in the order of log_ns, good until the next call. What is damaged comes as a gap. Returns
 * FW_OK, FW_ERR_EMPTY at the end, FW_ERR_NO_MEMORY or FW_ERR_FILE. */
fw_status fw_recording_next(fw_recording *recording, const fw_note **note, fw_error *error);

#endif
