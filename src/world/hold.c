#include "world/hold.h"

#include "base/quat.h"

/* A report from this far in the future shows that the room's clock has been set back. */
static const int64_t IMPOSSIBLE_NS = FW_MS(200);
enum { MOST_OVERTAKEN = 256 };

static int64_t time_of(const fw_report *report)
{
    return report->of_hand ? report->hand.time_ns : report->copy.time_ns;
}

static void let_through(fw_world *world, fw_waiting_room *room, fw_waiting_line *line)
{
    fw_waiting *first = line->first;
    fw_world_hear(world, &first->report);
    if (time_of(&first->report) > time_of(&line->passed) || time_of(&line->passed) > world->now_ns)
        line->passed = first->report;
    line->first = first->after;
    *(line->first ? &line->first->before : &line->last) = NULL;
    first->after = room->free;
    room->free = first;
    FW_STORE(&room->count, FW_LOAD(&room->count) - 1);
}

static fw_waiting *take_place(fw_waiting_room *room)
{
    fw_waiting *place = room->free;
    if (place) room->free = place->after;
    if (place || room->used == FW_LOAD(&room->slab_count) * FW_SLAB_PLACES) return place;
    size_t number = room->used++;
    return &room->slabs[number / FW_SLAB_PLACES][number % FW_SLAB_PLACES];
}

bool fw_hold_admit(fw_world *world, const fw_report *report)
{
    if (world->held_ns == 0) return false;
    fw_waiting_room *room = FW_LOAD(&world->waiting);
    fw_waiting_line *line = &room->lines[report->seat][report->of_hand     ? FW_WAITING_HANDS
                                                       : report->copy.felt ? FW_WAITING_FELT
                                                                           : FW_WAITING_ROWS];
    fw_waiting *place = take_place(room), *before = line->last;
    if (!place) room->overflowed_ns = world->local_ns;
    if (!place) return false;
    for (int left = MOST_OVERTAKEN; before && left > 0 && time_of(&before->report) > time_of(report); left--)
        before = before->before;
    fw_waiting **link = before ? &before->after : &line->first;
    *place = (fw_waiting){before, *link, *report};
    *(*link ? &(*link)->before : &line->last) = place;
    *link = place;
    FW_STORE(&room->count, FW_LOAD(&room->count) + 1);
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
    if (!line->first) return 0;
    const fw_report *next = &line->first->report;
    int64_t last_ns = time_of(&line->passed), gap_ns = time_of(next) - last_ns;
    if (play_ns < last_ns || gap_ns <= 0 || gap_ns > FW_HELD_GAP_NS || next->member != line->passed.member)
        return 0;
    fw_report report = line->passed;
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
static bool release(fw_world *world, fw_waiting_room *room, unsigned seat)
{
    int64_t play_ns = world->now_ns - world->held_ns;
    fw_waiting_line *lines = room->lines[seat];
    for (fw_waiting_line *line = lines; line < lines + FW_WAITING_LINES; line++)
        while (line->first && (world->held_ns == 0 || time_of(&line->first->report) <= play_ns ||
                               time_of(&line->first->report) > world->now_ns + IMPOSSIBLE_NS))
            let_through(world, room, line);
    fw_partner *partner = &world->partners[seat];
    bool known = lines[FW_WAITING_HANDS].passed.member == partner->order.member;
    int64_t gap_ns = known ? make_up(world, &lines[FW_WAITING_HANDS], play_ns) : 0;
    make_up(world, &lines[FW_WAITING_FELT], play_ns);
    partner->bridged = 2 * gap_ns > 3 * fw_world_interval_ns(world);
    return gap_ns > 0;
}

/* Below half of the shortest path nothing waits, so a delay sets out from there, and ends there. */
static void approach(fw_world *world, int64_t hold_ns, int64_t elapsed_ns)
{
    bool seen = false;
    for (unsigned seat = 1; seat < world->seats; seat++) seen |= world->partners[seat].hand.has_tool;
    int64_t idle_ns = FW_LOAD(&world->mail.nearest_ns) / 2;
    if (world->held_ns == 0) world->held_ns = fw_min(idle_ns, hold_ns);
    /* With no other hand in sight there is nothing to be gentle with. */
    world->held_ns = seen && (hold_ns > 0 || world->held_ns > idle_ns)
                         ? fw_hold_approach(world->held_ns, hold_ns, elapsed_ns)
                         : hold_ns;
}

void fw_hold_release(fw_world *world, int64_t elapsed_ns)
{
    fw_hold *hold = &world->mail.hold;
    int64_t hold_ns = FW_LOAD(&hold->hold_ns);
    if (hold_ns == 0 && world->held_ns == 0) return;
    approach(world, hold_ns, elapsed_ns);
    fw_waiting_room *room = FW_LOAD(&world->waiting);
    bool steady = world->held_ns == hold_ns &&
                  (!room->overflowed_ns || world->local_ns - room->overflowed_ns > hold_ns);
    uint64_t synchronised = FW_LOAD(&world->mail.synchronised);
    bool missed = false, met = false, deserted = false;
    for (unsigned seat = 1; seat < world->seats; seat++) {
        fw_partner *partner = &world->partners[seat];
        bool held = release(world, room, seat) && steady && synchronised >> seat & 1;
        partner->hold_missed = world->held_ns > 0 && partner->hand.has_tool && !held;
        met |= partner->order.present && partner->hand.has_tool;
        *(partner->order.present ? &missed : &deserted) |= partner->hold_missed;
    }
    /* One who is away may have crashed, and be back as a new member. That spoils nothing while others play.
     */
    if (world->held_ns > 0) fw_hold_count(hold, missed || (deserted && !met));
    else FW_STORE(&hold->missed, false);
}
