/* Requests and their replies, as both of irtt's forms give them. A lost one has no delay in either direction.
 */
#ifndef FW_FILES_ROUND_TRIPS_H
#define FW_FILES_ROUND_TRIPS_H

#include "files/lines.h"
#include "files/net_trace.h"
#include "files/transits.h"

typedef struct {
    size_t line;
    double round_trip_ns; /* NAN if it was lost... */
    int lost_way;         /* ...in this direction */
} fw_trip_note;

/* Zeroed, it is empty. */
typedef struct {
    fw_transit *transits;
    fw_trip_note *notes;
    size_t count;
    bool halve; /* some one-way time is missing or useless, so each direction gets half of the round trip */
} fw_round_trips;

/* Appends one that is lost on its way forward, from the present line. */
fw_status fw_round_trips_add(fw_round_trips *trips, const fw_lines *lines);

/* forward_ns is the time to the server on two clocks, or NAN. */
void fw_round_trips_answer(fw_round_trips *trips, size_t index, double round_trip_ns, double forward_ns);

/* If `status` is FW_OK, makes the two directions of a trace. Frees the trips either way. */
fw_status fw_round_trips_finish(fw_round_trips *trips, fw_status status, const fw_lines *lines,
                                fw_net_trace ways[2]);

#endif
