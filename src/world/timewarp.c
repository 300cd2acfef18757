#include "world/timewarp.h"

#include "base/quat.h"
#include "transport/transport.h"

#define TICK_NS FW_MS(1)
enum { REPAIR_EVERY = 20, REPAIR_STEPS = 8, LONGEST_CATCH_UP = 64 };
static const int64_t LONGEST_LAG_NS = FW_MS(400), LONGEST_WINDOW_NS = FW_MS(600), MARGIN_NS = FW_MS(40);
static const double SMOOTHED_OVER_S = 0.03, NOTICED_M = 20e-6, NOTICED_RAD = 2e-4;

static int64_t due_tick(const fw_hand_report *hand)
{
    return (hand->time_ns + hand->lag_ns) / TICK_NS;
}

static fw_hand_report *input_at(fw_timewarp *warp, unsigned seat, int64_t tick)
{
    return &warp->inputs[(size_t)seat * FW_WARP_TICKS + (size_t)((uint64_t)tick % FW_WARP_TICKS)];
}

void fw_timewarp_place(fw_world *world, uint32_t place)
{
    fw_timewarp *warp = world->timewarp;
    for (int i = 0; i < FW_ERAS; i++) {
        warp->eras[i].stage.solids[place] = world->stage.solids[place];
        warp->eras[i].stage.still_ns[place] = 0;
    }
    warp->jumps[place] = (fw_shift){0};
    warp->checkpoints[place] = (fw_checkpoint){.last_ns = FW_LONG_AGO};
}

void fw_timewarp_input(fw_world *world, unsigned seat, const fw_hand_report *hand)
{
    fw_timewarp *warp = world->timewarp;
    int64_t tick = due_tick(hand), base = warp->eras[FW_BASE].tick;
    if (seat >= warp->seats || tick >= base + FW_WARP_TICKS) return;
    fw_hand_report *slot = input_at(warp, seat, tick);
    if (tick > base && (due_tick(slot) != tick || hand->time_ns > slot->time_ns)) *slot = *hand;
    /* An era that has passed it goes on from it, at least. */
    for (int i = 0; i < FW_ERAS; i++) {
        fw_era *era = &warp->eras[i];
        if (tick <= era->tick && hand->time_ns > era->hands[seat].time_ns) era->hands[seat] = *hand;
    }
    const fw_era *passed = &warp->eras[warp->repairing ? FW_REPAIR : FW_PRESENT];
    warp->late |= tick <= passed->tick && (hand->object || passed->hands[seat].object);
}

static void step(fw_world *world, fw_era *era)
{
    fw_timewarp *warp = world->timewarp;
    era->tick++;
    for (uint32_t place = 0; place < world->places; place++) {
        const fw_copy *copy = &world->copies[place];
        if (!copy->order.def.id) continue;
        bool dynamic = fw_world_is_dynamic(world, copy);
        if (!dynamic) era->stage.solids[place] = world->stage.solids[place];
        fw_stage_prepare(&era->stage, place, dynamic, copy->order.def.weightless);
    }
    for (unsigned seat = 0; seat < world->seats && seat < warp->seats; seat++) {
        const fw_hand_report *input = input_at(warp, seat, era->tick);
        fw_hand_report *hand = &era->hands[seat];
        if (due_tick(input) == era->tick && input->time_ns > hand->time_ns) *hand = *input;
        int64_t age_ns = era->tick * TICK_NS - hand->time_ns - hand->lag_ns;
        fw_world_act(world, &era->stage, seat, hand, fw_seconds(fw_within(age_ns, 0, FW_TRUSTED_FOR_NS)),
                     fw_trust(age_ns), fw_seconds(TICK_NS));
    }
    fw_stage_step(&era->stage, world->places, &world->physics, TICK_NS);
}

/* Reports get lost, and sites may round differently, so the keeper's base has the last word. */
static void apply_checkpoints(fw_world *world)
{
    fw_timewarp *warp = world->timewarp;
    fw_era *base = &warp->eras[FW_BASE];
    for (uint32_t place = 0; place < world->places; place++) {
        const fw_copy *copy = &world->copies[place];
        fw_checkpoint *checkpoint = &warp->checkpoints[place];
        if (!copy->order.def.id || copy->keeps || !fw_world_is_dynamic(world, copy)) continue;
        if (!checkpoint->waiting && copy->heard.time_ns != checkpoint->last_ns)
            *checkpoint = (fw_checkpoint){true, copy->heard.time_ns, copy->heard};
        const fw_copy_report *report = &checkpoint->report;
        int64_t age_ns = base->tick * TICK_NS - report->time_ns;
        if (!checkpoint->waiting || (age_ns < 0 && age_ns > -FW_SECONDS(2))) continue;
        checkpoint->waiting = false;
        fw_solid *solid = &base->stage.solids[place];
        fw_movement told = fw_reckon(&report->movement, fw_clamp(fw_seconds(age_ns), 0, 0.5));
        double leeway = report->resting ? 0 : 1;
        if (fw_distance(told.position_m, solid->movement.position_m) <= leeway * NOTICED_M &&
            fw_length(fw_turn_between(told.orientation, solid->movement.orientation)) <=
                leeway * NOTICED_RAD + 1e-9 &&
            solid->resting == report->resting)
            continue;
        solid->movement = told;
        solid->resting = report->resting;
        warp->late = true;
    }
}

static void copy_era(fw_era *to, const fw_era *from, const fw_world *world)
{
    to->tick = from->tick;
    memcpy(to->stage.solids, from->stage.solids, world->places * sizeof *from->stage.solids);
    memcpy(to->stage.still_ns, from->stage.still_ns, world->places * sizeof *from->stage.still_ns);
    memcpy(to->stage.proxies, from->stage.proxies, world->seats * sizeof *from->stage.proxies);
    memcpy(to->hands, from->hands, world->seats * sizeof *from->hands);
}

static void repair(fw_world *world, int64_t most_steps)
{
    fw_timewarp *warp = world->timewarp;
    fw_era *era = &warp->eras[FW_REPAIR], *present = &warp->eras[FW_PRESENT];
    if (!warp->repairing && warp->late && present->tick - warp->repaired_tick >= REPAIR_EVERY) {
        copy_era(era, &warp->eras[FW_BASE], world);
        warp->late = false;
        warp->repairing = true;
        warp->repaired_tick = present->tick;
    }
    if (!warp->repairing) return;
    while (era->tick < present->tick && most_steps-- > 0) step(world, era);
    warp->repairing = era->tick < present->tick;
    if (warp->repairing) return;
    for (uint32_t place = 0; place < world->places; place++) {
        fw_shift jump =
            fw_shift_between(&present->stage.solids[place].movement, &era->stage.solids[place].movement);
        warp->jumps[place] = fw_shift_add(warp->jumps[place], jump, 1);
    }
    copy_era(present, era, world);
}

/* The lag creeps, since a step in it would move every hand by its speed times that. Gives how far the base
 * trails: at the host, until the latest reports have come; elsewhere, until the host's base has too. */
static int64_t plan(fw_world *world, double step_s)
{
    fw_timewarp *warp = world->timewarp;
    int64_t delay_ns = fw_world_farthest_ns(world);
    int64_t spread_ns = 2 * FW_LOAD(&world->mail.jitter_ns) + fw_world_interval_ns(world);
    int64_t wanted_ns =
        world->seats > 1 ? fw_local_lag_ns(&world->terms.settings, (double)delay_ns, (double)spread_ns) : 0;
    int64_t creep_ns = world->hand.report.object ? fw_round(step_s * 0.02e9) : FW_NEVER;
    warp->lag_ns += fw_within(fw_min(wanted_ns, LONGEST_LAG_NS) - warp->lag_ns, -creep_ns, creep_ns);
    int64_t window_ns = fw_max(delay_ns + spread_ns - warp->lag_ns, 0) + MARGIN_NS;
    if (world->host != FW_SELF) window_ns += delay_ns + spread_ns + MARGIN_NS;
    return fw_min(window_ns, LONGEST_WINDOW_NS) / TICK_NS;
}

/* A shown copy is the present one, plus what is left of the jumps that repairs have made. */
static void show(fw_world *world, double step_s)
{
    fw_timewarp *warp = world->timewarp;
    double kept = SMOOTHED_OVER_S / (SMOOTHED_OVER_S + step_s);
    for (uint32_t place = 0; place < world->places; place++) {
        fw_copy *copy = &world->copies[place];
        if (!copy->order.def.id || !fw_world_is_dynamic(world, copy)) continue;
        fw_solid *shown = &world->stage.solids[place];
        const fw_solid *truth = &warp->eras[FW_PRESENT].stage.solids[place];
        fw_shift *left = &warp->jumps[place];
        *left = fw_shift_add((fw_shift){0}, *left, kept);
        bool arrived = fw_length(left->along_m) < 1e-7 && fw_length(left->about_rad) < 1e-6;
        if (arrived) *left = (fw_shift){0};
        shown->dynamic = false;
        shown->resting = truth->resting && arrived;
        shown->movement = truth->movement;
        fw_shift_apply(*left, &shown->movement);
    }
}

void fw_timewarp_run(fw_world *world, double step_s)
{
    fw_timewarp *warp = world->timewarp;
    fw_era *base = &warp->eras[FW_BASE], *present = &warp->eras[FW_PRESENT];
    int64_t window = plan(world, step_s), steps = world->now_ns / TICK_NS - present->tick;
    if (steps > LONGEST_CATCH_UP || steps < -LONGEST_CATCH_UP) {
        for (int i = 0; i < FW_ERAS; i++) warp->eras[i].tick += steps;
        warp->repaired_tick += steps;
        steps = 0;
    }
    for (int64_t i = 0; i < steps; i++) step(world, present);
    for (int64_t i = 0; i < 2 * steps && base->tick < present->tick - window; i++) {
        step(world, base);
        apply_checkpoints(world);
    }
    repair(world, REPAIR_STEPS * steps);
    show(world, step_s);
}
