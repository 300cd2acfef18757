/* Turns what `irtt client` saved or printed into a network trace with both directions. */
#ifndef FW_FILES_IRTT_H
#define FW_FILES_IRTT_H

#include "files/lines.h"
#include "files/net_trace.h"

/* These leave lines where it is. */
bool fw_irtt_json_detect(const fw_lines *lines);
bool fw_irtt_text_detect(const fw_lines *lines);

/* These add to both ways, whose rows the caller frees whatever they return. */
fw_status fw_irtt_json_read(fw_lines *lines, fw_net_trace ways[2]);
fw_status fw_irtt_text_read(fw_lines *lines, fw_net_trace ways[2]);

#endif
