/* Under a held delay, each member's reports wait here until they are old enough. */
#ifndef FW_WORLD_HOLD_H
#define FW_WORLD_HOLD_H

#include "world/world.h"

typedef struct fw_waiting {
    struct fw_waiting *before, *after;
    fw_report report;
} fw_waiting;

/* In the order of the reports' times. */
typedef struct {
    fw_waiting *first, *last;
    fw_report passed; /* the latest that has been let through */
} fw_waiting_line;

enum { FW_WAITING_HANDS, FW_WAITING_FELT, FW_WAITING_ROWS, FW_WAITING_LINES };
enum { FW_SLAB_PLACES = 1024, FW_MOST_SLABS = 1024 };

/* The network thread adds slabs of places ahead of the need, which only the traffic can tell. */
struct fw_waiting_room {
    fw_waiting *slabs[FW_MOST_SLABS];
    _Atomic size_t slab_count, count; /* the last is of the reports that wait */

    /* The servo thread's own. */
    size_t used; /* places that have ever been */
    fw_waiting *free;
    fw_waiting_line lines[FW_SEATS][FW_WAITING_LINES];
    int64_t overflowed_ns;
};

/* lifetime.c, on the network thread: makes sure of places for all that the servo thread can be given at once.
 */
void fw_world_prepare_hold(fw_world *world);

/* False if the report is not to wait. */
bool fw_hold_admit(fw_world *world, const fw_report *report);

/* Once a tick: lets through what is due, and makes up the hands and waves for this very instant. */
void fw_hold_release(fw_world *world, int64_t elapsed_ns);

#endif
