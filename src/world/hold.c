#include "world/hold.h"

#include "base/quat.h"

/* A report from this far in the future shows that the room's clock has been set back. */
static const int64_t IMPOSSIBLE_NS = FW_MS(200);
enum { MOST_OVERTAKEN = 256 };

static int64_t time_of(const fw_report *report)
{
    return report->of_hand ? report->hand.time_ns : report->copy.time_ns;
}

static fw_report *waiting_at(const fw_waiting_line *line, uint32_t place)
{
    return &line->reports[(line->first + place) % line->capacity];
}

static void let_through(fw_world *world, fw_waiting_line *line)
{
    const fw_report *report = waiting_at(line, 0);
    fw_world_hear(world, report);
    if (time_of(report) > time_of(&line->last) || time_of(&line->last) > world->now_ns) line->last = *report;
    line->first = (line->first + 1) % line->capacity;
    line->count--;
}

bool fw_hold_admit(fw_world *world, const fw_report *report)
{
    fw_waiting_room *room = FW_LOAD(&world->waiting[report->seat]);
    if (!room || world->held_ns == 0) return false;
    fw_waiting_line *line = &room->lines[report->of_hand     ? FW_WAITING_HANDS
                                         : report->copy.felt ? FW_WAITING_FELT
                                                             : FW_WAITING_ROWS];
    if (line->count == line->capacity) {
        let_through(world, line);
        room->overflowed_ns = world->local_ns;
    }
    uint32_t place = line->count++;
    for (; place > 0 && line->count - place <= MOST_OVERTAKEN &&
           time_of(waiting_at(line, place - 1)) > time_of(report);
         place--)
        *waiting_at(line, place) = *waiting_at(line, place - 1);
    *waiting_at(line, place) = *report;
    return true;
}

static fw_vec3 between(fw_vec3 a, fw_vec3 b, double share)
{
    return fw_add_scaled(a, fw_sub(b, a), share);
}

static void blend_hand(fw_hand_report *hand, const fw_hand_report *next, double share)
{
    if (!next->has_tool) return;
    hand->tip.position_m = between(hand->tip.position_m, next->tip.position_m, share);
    hand->tip.velocity_m_per_s = between(hand->tip.velocity_m_per_s, next->tip.velocity_m_per_s, share);
    if (next->object == hand->object) hand->force_n = between(hand->force_n, next->force_n, share);
}

static void blend_copy(fw_copy_report *copy, const fw_copy_report *next, double share)
{
    fw_movement *own = &copy->movement;
    const fw_movement *later = &next->movement;
    own->position_m = between(own->position_m, later->position_m, share);
    own->orientation =
        fw_turned(own->orientation, fw_scale(fw_turn_between(later->orientation, own->orientation), share));
    own->velocity_m_per_s = between(own->velocity_m_per_s, later->velocity_m_per_s, share);
    own->spin_rad_per_s = between(own->spin_rad_per_s, later->spin_rad_per_s, share);
    if (!copy->has_wave || !next->has_wave) return;
    for (int i = 0; i < FW_AXES; i++) copy->wave[i] += share * (next->wave[i] - copy->wave[i]);
    copy->energy_uj += (uint32_t)(int64_t)(share * fw_wrap32((int64_t)next->energy_uj - copy->energy_uj));
}

/* Gives the gap between the two reports that play_ns lies between, or 0 if it does not. */
static int64_t make_up(fw_world *world, const fw_waiting_line *line, int64_t play_ns)
{
    const fw_report *next = waiting_at(line, 0);
    int64_t last_ns = time_of(&line->last), gap_ns = line->count ? time_of(next) - last_ns : 0;
    if (play_ns < last_ns || gap_ns <= 0 || gap_ns > FW_HELD_GAP_NS || next->member != line->last.member)
        return 0;
    fw_report report = line->last;
    double share = (double)(play_ns - last_ns) / (double)gap_ns;
    if (report.of_hand) {
        blend_hand(&report.hand, &next->hand, share);
        report.hand.time_ns = play_ns;
        fw_world_show_hand(world, report.seat, &report.hand);
    } else if (!world->timewarp && next->copy.object == report.copy.object &&
               next->copy.leaps == report.copy.leaps) {
        /* Timewarp takes a copy for the truth at one of its steps. */
        blend_copy(&report.copy, &next->copy, share);
        report.copy.time_ns = play_ns;
        fw_world_hear(world, &report);
    }
    return gap_ns;
}

/* False if that member's hand is not the held delay old. */
static bool release(fw_world *world, unsigned seat, fw_waiting_room *room)
{
    int64_t play_ns = world->now_ns - world->held_ns;
    for (fw_waiting_line *line = room->lines; line < room->lines + FW_WAITING_LINES; line++)
        while (line->count > 0 && (world->held_ns == 0 || time_of(waiting_at(line, 0)) <= play_ns ||
                                   time_of(waiting_at(line, 0)) > world->now_ns + IMPOSSIBLE_NS))
            let_through(world, line);
    fw_partner *partner = &world->partners[seat];
    bool known = room->lines[FW_WAITING_HANDS].last.member == partner->order.member;
    int64_t gap_ns = known ? make_up(world, &room->lines[FW_WAITING_HANDS], play_ns) : 0;
    make_up(world, &room->lines[FW_WAITING_FELT], play_ns);
    partner->bridged = 2 * gap_ns > 3 * fw_world_interval_ns(world);
    return gap_ns > 0 && (!room->overflowed_ns || world->local_ns - room->overflowed_ns > world->held_ns);
}

void fw_hold_release(fw_world *world, int64_t elapsed_ns)
{
    int64_t hold_ns = FW_LOAD(&world->mail.hold.hold_ns);
    if (hold_ns == 0 && world->held_ns == 0) return;
    /* With no other hand in sight there is nothing to be gentle with. */
    bool seen = false, missed = false;
    for (unsigned seat = 1; seat < world->seats; seat++) seen |= world->partners[seat].hand.has_tool;
    if (world->held_ns == 0) world->held_ns = fw_min(FW_LOAD(&world->mail.nearest_ns) / 2, hold_ns);
    world->held_ns = seen ? fw_hold_approach(world->held_ns, hold_ns, elapsed_ns) : hold_ns;

    uint64_t synchronised = FW_LOAD(&world->mail.synchronised);
    for (unsigned seat = 1; seat < world->seats; seat++) {
        fw_partner *partner = &world->partners[seat];
        fw_waiting_room *room = FW_LOAD(&world->waiting[seat]);
        bool held =
            room && release(world, seat, room) && world->held_ns == hold_ns && synchronised >> seat & 1;
        partner->hold_missed = hold_ns > 0 && partner->hand.has_tool && !held;
        missed |= partner->hold_missed;
    }
    if (hold_ns > 0) fw_hold_count(&world->mail.hold, missed);
}
