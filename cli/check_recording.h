#ifndef CLI_CHECK_RECORDING_H
#define CLI_CHECK_RECORDING_H

#include "cli.h"

/* Reads all of an MCAP recording and says what it holds; and, unless `out` is NULL, writes a finished copy.
 * Returns the exit code. */
int cli_check_recording(const char *path, const char *out, bool json);

#endif
