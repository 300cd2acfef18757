/* Room time: the host's, which the others follow. A new host goes on from its own reading. */
#include "room/room.h"

static const double SLEW = 0.01;
static const int64_t STEPS_PAST_NS = FW_MS(200), STEADY_NS = FW_US(300);
/* Whoever is this far behind has been suspended, and its clock with it. */
static const int64_t ASLEEP_NS = FW_SECONDS(2);

static void publish(fw_room *room, fw_room_clock clock)
{
    room->clock = clock;
    fw_snapshot_put(&room->world.mail.clock, &clock, sizeof clock);
}

void fw_room_set_clock(fw_room *room, int64_t now_ns, int64_t offset_ns)
{
    publish(room, (fw_room_clock){.from_ns = now_ns, .offset_ns = offset_ns});
}

void fw_room_follow_clock(fw_room *room, int64_t now_ns, const fw_seat *seat)
{
    if (!seat->linked || !seat->heard.host) return;
    int64_t wanted_ns = fw_clock_offset(&seat->site->link.path.clock, now_ns) + seat->heard.offset_ns;
    int64_t offset_ns = fw_room_time_ns(room, now_ns) - now_ns, gap_ns = wanted_ns - offset_ns;
    /* After a sleep at either end, the link takes a while to know the far clock again. */
    if (room->state != FW_ROOM_JOINING && (gap_ns > ASLEEP_NS || gap_ns < -ASLEEP_NS)) return;
    if (room->state == FW_ROOM_JOINING || gap_ns > STEPS_PAST_NS || gap_ns < -STEPS_PAST_NS)
        fw_room_set_clock(room, now_ns, wanted_ns);
    else
        publish(room, (fw_room_clock){now_ns, offset_ns, fw_round(fabs((double)gap_ns) / SLEW),
                                      gap_ns < 0 ? -SLEW : SLEW});
}

bool fw_room_clock_is_steady(const fw_room *room)
{
    return (double)room->clock.slew_for_ns * SLEW <= (double)STEADY_NS;
}

void fw_room_catch_up(fw_room *room, int64_t now_ns, int64_t past_ns)
{
    if (past_ns - fw_room_time_ns(room, now_ns) > ASLEEP_NS / 2)
        fw_room_set_clock(room, now_ns, past_ns - now_ns);
}

fw_room_time fw_room_now(const fw_room *room, int64_t now_ns)
{
    return (fw_room_time){fw_mail_time(&room->world.mail, now_ns)};
}
