#ifndef FW_RECORDER_MEND_H
#define FW_RECORDER_MEND_H

#include "recorder/recording.h"

/* Copies all that can be read of a recording into a new, finished file, with its damage marked as gaps. */
fw_status fw_recording_mend(fw_recording *recording, const char *path, fw_error *error);

#endif
