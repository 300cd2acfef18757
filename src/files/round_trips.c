#include "files/round_trips.h"

#include "files/trace_rows.h"

#include <math.h>
#include <stdlib.h>

fw_status fw_round_trips_add(fw_round_trips *trips, const fw_lines *lines)
{
    fw_status status = FW_OK;
    fw_transit *transits = fw_lines_grow(lines, trips->transits, trips->count, sizeof *transits, &status);
    if (!transits) return status;
    trips->transits = transits;
    fw_trip_note *notes = fw_lines_grow(lines, trips->notes, trips->count, sizeof *notes, &status);
    if (!notes) return status;
    trips->notes = notes;
    transits[trips->count] = (fw_transit){0, {NAN, NAN}};
    notes[trips->count++] = (fw_trip_note){lines->number, NAN, FW_FORWARD};
    return FW_OK;
}

void fw_round_trips_answer(fw_round_trips *trips, size_t index, double round_trip_ns, double forward_ns)
{
    trips->notes[index].round_trip_ns = round_trip_ns;
    trips->transits[index].delay_ns[FW_FORWARD] = forward_ns;
    trips->transits[index].delay_ns[FW_BACK] = round_trip_ns - forward_ns;
    trips->halve |= isnan(forward_ns);
}

static fw_status add_rows(fw_round_trips *trips, const fw_lines *lines, fw_net_trace ways[2])
{
    size_t answered = 0;
    while (answered < trips->count && isnan(trips->notes[answered].round_trip_ns)) answered++;
    if (answered == trips->count) return FW_BAD_LINE(lines, lines->number, "irtt got no reply");
    if (!trips->halve) fw_transits_remove_clocks(trips->transits, trips->count);

    fw_status status = FW_OK;
    for (size_t i = 0; i < trips->count; i++) {
        const fw_trip_note *note = &trips->notes[i];
        /* The direction that did not lose a packet goes on as it was. */
        if (!isnan(note->round_trip_ns)) answered = i;
        for (int way = 0; way < 2 && status == FW_OK; way++) {
            double delay_ns = trips->halve ? trips->notes[answered].round_trip_ns / 2
                                           : trips->transits[answered].delay_ns[way];
            status = fw_trace_add(&ways[way], lines, note->line, trips->transits[i].time_ns,
                                  answered != i && way == note->lost_way ? -1 : delay_ns);
        }
    }
    return status;
}

fw_status fw_round_trips_finish(fw_round_trips *trips, fw_status status, const fw_lines *lines,
                                fw_net_trace ways[2])
{
    if (status == FW_OK) status = add_rows(trips, lines, ways);
    free(trips->transits);
    free(trips->notes);
    return status;
}
