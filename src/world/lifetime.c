#include "base/error.h"
#include "base/memory.h"
#include "world/hold.h"
#include "world/timewarp.h"

enum { ORDERS = 64, REPORTS = 512 };
/* Those of the longest hold, which may come 700 µs apart. */
enum { HELD_REPORTS = 1400 };

static bool init_stage(fw_stage *stage, size_t places)
{
    stage->solids = fw_reserve(places, sizeof *stage->solids);
    stage->still_ns = fw_reserve(places, sizeof *stage->still_ns);
    return stage->solids && stage->still_ns;
}

static void free_stage(fw_stage *stage)
{
    free(stage->solids);
    free(stage->still_ns);
}

static bool init_timewarp(fw_world *world, size_t places)
{
    fw_timewarp *warp = world->timewarp = fw_reserve(1, sizeof *warp);
    if (!warp) return false;
    warp->seats = 2 * (size_t)world->terms.max_members;
    warp->inputs = fw_reserve(warp->seats * FW_WARP_TICKS, sizeof *warp->inputs);
    warp->checkpoints = fw_reserve(places, sizeof *warp->checkpoints);
    warp->jumps = fw_reserve(places, sizeof *warp->jumps);
    bool made = warp->inputs && warp->checkpoints && warp->jumps;
    for (int i = 0; i < FW_ERAS; i++) made = made && init_stage(&warp->eras[i].stage, places);
    return made;
}

static bool init_mail(fw_mail *mail, size_t places)
{
    size_t cells = 16;
    while (cells < 2 * places) cells *= 2;
    mail->directory.mask = cells - 1;
    mail->directory.cells = fw_reserve(cells, sizeof *mail->directory.cells);
    return mail->directory.cells && fw_ring_init(&mail->orders, ORDERS, sizeof(fw_order)) &&
           fw_ring_init(&mail->incoming, REPORTS, sizeof(fw_report)) &&
           fw_ring_init(&mail->outgoing, REPORTS, sizeof(fw_report));
}

fw_status fw_world_init(fw_world *world, const fw_room_def *def, uint32_t self, fw_error *error)
{
    world->terms = def->terms;
    world->self = self;
    world->spectator = def->spectator;
    world->physics = def->physics;
    world->tool_radius_m = def->tool_radius_m;
    world->host = FW_NOBODY;
    world->seats = world->holders = 1;
    world->has_device = !def->spectator && (def->device.max_force_n != 0 || def->device.mass_kg != 0);
    if (world->has_device && fw_gains_for(&def->device, &world->gains, error) != FW_OK) return FW_ERR_INVALID;

    size_t places = def->terms.max_objects;
    world->views = fw_reserve(places, sizeof *world->views);
    world->copies = fw_reserve(places, sizeof *world->copies);
    world->intangible = fw_reserve(places, sizeof *world->intangible);
    world->restraint.barred = fw_reserve(places, sizeof(bool));
    world->restraint.intangible = fw_reserve(places, sizeof(bool));
    world->lively = fw_reserve(places, sizeof *world->lively);
    world->lively_until_ns = fw_reserve(places, sizeof *world->lively_until_ns);
    bool made = world->lively && world->lively_until_ns && world->views && world->copies &&
                world->intangible && world->restraint.barred && world->restraint.intangible &&
                init_stage(&world->stage, places) && init_mail(&world->mail, places) &&
                (def->terms.architecture != FW_ARCHITECTURE_PEERS || init_timewarp(world, places));
    return made ? FW_OK : FW_FAIL(error, FW_ERR_NO_MEMORY, "no memory for %zu objects", places);
}

bool fw_world_prepare_hold(fw_world *world, unsigned seat)
{
    if (FW_LOAD(&world->waiting[seat])) return true;
    const uint32_t capacities[FW_WAITING_LINES] = {HELD_REPORTS, HELD_REPORTS,
                                                   2 * (HELD_REPORTS + world->terms.max_objects)};
    size_t all = (size_t)capacities[0] + capacities[1] + capacities[2];
    fw_waiting_room *room = fw_reserve(1, sizeof *room + all * sizeof(fw_report));
    if (!room) return false;
    fw_report *reports = (fw_report *)(room + 1);
    for (size_t i = 0; i < FW_WAITING_LINES; reports += capacities[i++])
        room->lines[i] = (fw_waiting_line){.reports = reports, .capacity = capacities[i]};
    FW_STORE(&world->waiting[seat], room);
    return true;
}

void fw_world_free(fw_world *world)
{
    fw_tap_close(&world->tap);
    for (unsigned seat = 0; seat < FW_SEATS; seat++) free(world->waiting[seat]);
    fw_timewarp *warp = world->timewarp;
    if (warp) {
        for (int i = 0; i < FW_ERAS; i++) free_stage(&warp->eras[i].stage);
        free(warp->inputs);
        free(warp->checkpoints);
        free(warp->jumps);
        free(warp);
    }
    fw_ring_free(&world->mail.orders);
    fw_ring_free(&world->mail.incoming);
    fw_ring_free(&world->mail.outgoing);
    free((void *)world->mail.directory.cells);
    free_stage(&world->stage);
    free(world->views);
    free(world->copies);
    free(world->intangible);
    free(world->restraint.barred);
    free(world->restraint.intangible);
    free(world->lively);
    free(world->lively_until_ns);
}
