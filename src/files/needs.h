/* Collects what a file needs from the user, so that one message can list it all. */
#ifndef FW_FILES_NEEDS_H
#define FW_FILES_NEEDS_H

#include "files/lines.h"

typedef struct {
    size_t count;
    size_t line; /* of the first */
    char text[sizeof((fw_error *)0)->message];
} fw_needs;

void fw_need(fw_needs *needs, size_t line, const char *format, ...) FW_PRINTF(3, 4);

/* FW_OK if nothing is needed. */
fw_status fw_needs_report(const fw_needs *needs, const fw_lines *lines);

#endif
