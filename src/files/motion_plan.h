/* Decides, from the options and the header, which columns of a motion file to read and in what units. */
#ifndef FW_FILES_MOTION_PLAN_H
#define FW_FILES_MOTION_PLAN_H

#include "files/motion.h"
#include "files/needs.h"
#include "files/roles.h"
#include "files/table.h"

#define FW_MAX_INPUT_HZ 1e6

typedef struct {
    double option_scale[FW_QUANTITIES]; /* 0 without the option */
    char decimal_mark;
    double input_hz;

    size_t column[FW_ROLES];        /* FW_NO_COLUMN for a role that is not read */
    double scale[FW_ROLES];         /* nanoseconds, metres or newtons per unit */
    bool stated[FW_QUANTITIES];     /* by an option or the header, rather than assumed */
    fw_phrase units[FW_QUANTITIES]; /* for the summary */
} fw_motion_plan;

/* The first step, which needs no file. Returns FW_OK or FW_ERR_INVALID. */
fw_status fw_plan_options(fw_motion_plan *plan, const fw_motion_options *options, fw_error *error);

/* The second step. What it cannot settle goes to needs, and the plan then covers the rest. */
fw_status fw_plan_columns(fw_motion_plan *plan, const char *option, const fw_table *table, fw_needs *needs);

#endif
