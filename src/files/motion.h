/* Reads a recording of motion from CSV as labs save it. docs/files.md describes what is accepted. */
#ifndef FW_FILES_MOTION_H
#define FW_FILES_MOTION_H

#include "feelwire/types.h"

/* A spreadsheet would run a cell that starts with one of these, so our logs put an apostrophe before it. */
#define FW_FORMULA_STARTS "=+-@'\t\r"

/* Each string is the text of the command-line option of the same name, or NULL if it was not given. */
typedef struct {
    const char *columns;     /* --columns */
    const char *time_unit;   /* --time-unit */
    const char *length_unit; /* --length-unit */
    const char *force_unit;  /* --force-unit */
    const char *decimal;     /* --decimal */
    double input_hz;         /* --input-hz: rows are evenly spaced, whatever the time column says; or 0 */
} fw_motion_options;

typedef struct {
    int64_t time_ns; /* from the first row; strictly rising */
    fw_vec3 position_m, force_n;
} fw_motion_row;

typedef struct {
    int64_t time_ns;
    char *text; /* not empty, no '|', at most FW_MAX_EVENT_BYTES */
} fw_motion_event;

typedef struct {
    fw_motion_row *rows; /* at least one */
    size_t row_count;
    fw_motion_event *events; /* in order */
    size_t event_count;
    char summary[512]; /* how the file was understood: columns, units and rate, for the user to see */
} fw_motion;

/* options may be NULL. Returns FW_OK, FW_ERR_NO_MEMORY, FW_ERR_INVALID for a bad option, or FW_ERR_FILE
 * with "path:line: cause". On failure there is nothing to free. */
fw_status fw_motion_load(const char *path, const fw_motion_options *options, fw_motion *motion,
                         fw_error *error);
void fw_motion_free(fw_motion *motion);

/* The recording at any time, interpolated between rows and held outside them. *cursor starts at 0 and
 * makes a walk through rising times linear. */
fw_motion_row fw_motion_at(const fw_motion *motion, int64_t time_ns, size_t *cursor);

#endif
