/* Under a held delay, each member's reports wait here until they are old enough. */
#ifndef FW_WORLD_HOLD_H
#define FW_WORLD_HOLD_H

#include "world/world.h"

/* A ring, in the order of the reports' times. */
typedef struct {
    fw_report *reports;
    uint32_t capacity, first, count;
    fw_report last; /* that has been let through */
} fw_waiting_line;

enum { FW_WAITING_HANDS, FW_WAITING_FELT, FW_WAITING_ROWS, FW_WAITING_LINES };

struct fw_waiting_room {
    fw_waiting_line lines[FW_WAITING_LINES];
    int64_t overflowed_ns;
};

/* lifetime.c, on the network thread, since few rooms ever need it. False without memory. */
bool fw_world_prepare_hold(fw_world *world, unsigned seat);

/* False if the report is not to wait. */
bool fw_hold_admit(fw_world *world, const fw_report *report);

/* Once a tick: lets through what is due, and makes up the hands and waves for this very instant. */
void fw_hold_release(fw_world *world, int64_t elapsed_ns);

#endif
