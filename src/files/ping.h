/* Turns the output of `ping -D` into a network trace. */
#ifndef FW_FILES_PING_H
#define FW_FILES_PING_H

#include "files/lines.h"
#include "files/net_trace.h"

/* Leaves lines where it is. */
bool fw_ping_detect(const fw_lines *lines);

/* Adds to *trace, which the caller frees whatever this returns. */
fw_status fw_ping_read(fw_lines *lines, fw_net_trace *trace);

#endif
