/* Judges whether a recording, read as planned, can be the motion of an arm. A wrong unit shows here. */
#ifndef FW_FILES_MOTION_CHECK_H
#define FW_FILES_MOTION_CHECK_H

#include "files/motion_plan.h"

typedef struct {
    double size;
    size_t line;
} fw_peak;

/* What is noted while the rows are read. */
typedef struct {
    double *times; /* for each row, since the first, in the file's unit; NULL if no time column is read */
    size_t first_line, last_line;
    size_t repeat_line; /* the first row with the time of the row before it, or 0 */
    fw_peak position_m, force_n;
} fw_motion_notes;

/* Adds to needs whatever is implausible or past a limit. If nothing is needed, each row has its time_ns. */
void fw_motion_settle(fw_motion *motion, const fw_motion_plan *plan, const fw_motion_notes *notes,
                      fw_needs *needs);

#endif
