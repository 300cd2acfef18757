/* A recorder on the simulator's time. It has no thread but the disk's, so one seed gives one file. */
#ifndef FW_RECORDER_RECORDER_H
#define FW_RECORDER_RECORDER_H

#include "recorder/scribe.h"

fw_status fw_recorder_open_simulated(const fw_recorder_def *def, fw_recorder **recorder, fw_error *error);

/* For either kind: whether the disk refuses now. A simulated one's status stands still with its time. */
bool fw_recorder_is_refused(const fw_recorder *recorder);

/* These accept NULL. The file's time so far: a run starts there, after those before it. */
int64_t fw_recorder_time(const fw_recorder *recorder);

/* For the site that was opened last. */
void fw_recorder_set_clock(fw_recorder *recorder, fw_site_clock clock);

/* Sets a marker, afterwards, at the time when that site's run started. */
void fw_recorder_mark_start(fw_recorder *recorder, uint32_t site, const char *name, const char *value);

/* After each step. If it is `patient` it waits for a slow disk, though not for one that refuses. */
void fw_recorder_advance(fw_recorder *recorder, int64_t log_ns, bool patient);

#endif
