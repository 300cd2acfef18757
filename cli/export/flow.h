/* One pass over all inputs, which gives the rows of the chosen stretches in time order. */
#ifndef CLI_EXPORT_FLOW_H
#define CLI_EXPORT_FLOW_H

#include "export/markers.h"

typedef struct {
    const fw_note *note;
    size_t site, input;
    int64_t at_ns;
    bool after_gap;
    const cli_marks *marks;
    /* Of traffic: what was added since the site's last such note, and in how long. NULL if that is not known.
     */
    const fw_traffic_note *added;
    int64_t added_in_ns;
    cli_stretch missing; /* of a gap: the part that no earlier one covers */
} cli_row;

typedef struct {
    cli_inputs *inputs;
    const cli_markers *markers;
    const cli_stretches *stretches;
    uint32_t kinds; /* markers and gaps come anyway */
    fw_status (*take)(void *user, const cli_row *row, fw_error *error);
    void *user;
} cli_flow_def;

fw_status cli_flow_run(const cli_flow_def *def, fw_error *error);

#endif
