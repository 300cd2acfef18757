/* The notes that rooms and sites write alike. */
#include "tape/tape.h"

void fw_tap_update(fw_tap tap, int64_t now_ns, double room_time_s, fw_update_note update, fw_vec3 first,
                   fw_vec3 second)
{
    fw_note note = {.kind = FW_NOTE_UPDATE, .room_time_s = room_time_s, .update = update};
    memcpy(note.update.values, (fw_vec3[]){first, second}, sizeof note.update.values);
    FW_TAP(tap, now_ns, &note, update);
}

void fw_tap_event(fw_tap tap, int64_t now_ns, double room_time_s, fw_event_note event, fw_in bytes)
{
    fw_note note = {.kind = FW_NOTE_EVENT,
                    .room_time_s = room_time_s,
                    .tail = bytes.bytes,
                    .tail_size = (uint32_t)bytes.left,
                    .event = event};
    FW_TAP(tap, now_ns, &note, event);
}

void fw_tap_traffic(fw_tap tap, int64_t now_ns, double room_time_s, fw_traffic_note traffic)
{
    fw_note note = {.kind = FW_NOTE_TRAFFIC, .room_time_s = room_time_s, .traffic = traffic};
    FW_TAP(tap, now_ns, &note, traffic);
}
