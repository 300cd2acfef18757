#include "sim/carry.h"

#include "base/error.h"
#include "base/vec.h"
#include "feelwire/ode.h"
#include "sim/statistics.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TICK_NS FW_MS(1)
static const int64_t MEET_WITHIN_NS = FW_SECONDS(60), SETTLE_NS = FW_SECONDS(3);
enum { REFEREE_EVERY = 20, TICKS_PER_S = 1000 };

/* What one hand did, and felt, in one tick. */
typedef struct {
    fw_vec3 aim_m, force_n;
    bool grasping;
} move;

typedef struct {
    move *moves; /* by tick, then by user */
    size_t ticks;
    bool recording, renews; /* all of it; only the forces */
} script;

typedef struct {
    fw_physics physics;
    fw_box_task task;
    fw_player player;
    fw_vec3 box_m, last_force_n;
    uint64_t bytes_at_start, bytes_at_second;
} site;

typedef struct {
    const fw_carry_def *def;
    fw_party party;
    site sites[FW_MAX_MEMBERS];
    size_t count;
    script *script;
    size_t tick; /* since the start */
    double *divergences;
    int64_t began_ns, done_ns;
    size_t holding;
    double way_m, lifted_m, squared_error;
    fw_carry_result result;
} run;

fw_carry_def fw_carry_def_default(uint64_t seed)
{
    fw_carry_def def = {.terms = fw_room_def_default().terms,
                        .users = 2,
                        .device = fw_device_model_named("omega"),
                        .hand = fw_hand_model_named("light"),
                        .limit_ns = FW_SECONDS(60),
                        .seed = seed};
    return def;
}

static fw_status add_site(run *self, const char *invite, fw_error *error)
{
    const fw_carry_def *def = self->def;
    size_t index = self->count++;
    site *own = &self->sites[index];
    char name[FW_NAME_SIZE];
    snprintf(name, sizeof name, "site %zu", index + 1);
    own->player =
        fw_player_make(def->seed * FW_MAX_MEMBERS + index, def->terms.architecture, def->device, def->hand);
    fw_status status = fw_ode_create(FW_BOX_OBJECTS, &own->physics, error);
    fw_room_def room = fw_room_def_default();
    room.name = name;
    room.spectator = index >= def->users;
    room.device = def->device->device;
    room.physics = own->physics;
    room.recorder = def->recorder;
    room.terms = def->terms;
    room.terms.max_members = (uint32_t)(def->users + def->spectators);
    room.terms.max_objects = FW_BOX_OBJECTS;
    self->party.network = def->lanes[index == 0];
    self->party.network.outage_ns = 0;
    if (status == FW_OK) status = fw_party_add(&self->party, &room, invite, error);
    if (status == FW_OK && def->onlooker)
        def->onlooker->enter(def->context, index, self->party.sites[index].room, &room.terms, &own->task);
    return status;
}

static void steer(run *self, size_t index, int64_t now_ns)
{
    site *own = &self->sites[index];
    fw_operator *mind = &own->player.mind;
    const script *played = self->script && !self->script->recording ? self->script : NULL;
    if (!played) {
        fw_operator_act(mind, self->party.sites[index].room, &own->task, &own->player.feeling, now_ns,
                        fw_seconds(TICK_NS));
    } else if (self->tick > 0 && self->tick <= played->ticks) {
        const move *next = &played->moves[(self->tick - 1) * self->def->users + index];
        mind->aim_m = next->aim_m;
        mind->grasping = next->grasping;
    }
}

static void tick(run *self)
{
    for (size_t index = 0; index < self->count; index++) {
        site *own = &self->sites[index];
        fw_room *room = self->party.sites[index].room;
        int64_t now_ns = fw_party_clock(&self->party, index);
        fw_news news;
        while (fw_room_next(room, &news) == FW_OK) {
            fw_box_hear(&own->task, &news);
            if (self->def->onlooker) self->def->onlooker->hear(self->def->context, index, &news);
        }
        /* One round is all that is wanted, so the referee's work ends with the start. */
        if (!own->task.started && self->party.now_ns / TICK_NS % REFEREE_EVERY == 0 &&
            fw_room_get_status(room).present == self->count)
            fw_box_referee(&own->task, room, self->def->users);
        if (index < self->def->users) {
            steer(self, index, now_ns);
            fw_player_tick(&own->player, room, now_ns);
        } else {
            fw_room_tick(room, now_ns, NULL, &own->player.feeling);
        }
    }
    fw_party_run(&self->party, TICK_NS);
    if (self->def->onlooker) self->def->onlooker->look(self->def->context, &self->party);
}

static fw_status meet(run *self, fw_error *error)
{
    char invite[FW_INVITE_SIZE];
    fw_status status = add_site(self, NULL, error);
    if (status == FW_OK && self->def->hold_ns)
        fw_room_hold_delay(self->party.sites[0].room, self->def->hold_ns);
    if (status == FW_OK) status = fw_box_set_up(self->party.sites[0].room, error);
    if (status == FW_OK) status = fw_room_invite(self->party.sites[0].room, invite, error);
    while (status == FW_OK && self->count < self->def->users + self->def->spectators)
        status = add_site(self, invite, error);
    for (; status == FW_OK && !self->sites[0].task.started; tick(self))
        if (self->party.now_ns > MEET_WITHIN_NS)
            return FW_FAIL(error, FW_ERR_NO_ANSWER,
                           "the sites have not met through this network within a minute");
    for (size_t index = 0; index < self->count && status == FW_OK; index++) {
        fw_party_site *own = &self->party.sites[index];
        own->lane.def.outage_ns = self->def->lanes[index == 0].outage_ns;
        own->lane.def.outage_at_ns += self->party.now_ns;
        self->sites[index].bytes_at_start = self->sites[index].bytes_at_second = own->bytes_sent;
    }
    return status;
}

static void mix(uint64_t *hash, fw_vec3 vector)
{
    uint64_t words[3];
    memcpy(words, &vector, sizeof words);
    for (size_t i = 0; i < 3; i++) *hash = fw_random_bits(&(fw_random){*hash ^ words[i]});
}

static void watch_forces(run *self)
{
    fw_carry_result *result = &self->result;
    script *own = self->script;
    for (size_t index = 0; index < self->def->users; index++) {
        site *at = &self->sites[index];
        fw_vec3 force_n = at->player.feeling.force_n;
        result->peak_force_n = fmax(result->peak_force_n, fw_length(force_n));
        result->largest_step_n = fmax(result->largest_step_n, fw_distance(force_n, at->last_force_n));
        at->last_force_n = force_n;
        mix(&result->state_hash, force_n);
        if (!own || (!own->recording && self->tick > own->ticks)) continue;
        move *noted = &own->moves[(self->tick - 1) * self->def->users + index];
        if (own->recording) *noted = (move){at->player.mind.aim_m, force_n, at->player.mind.grasping};
        if (own->recording) own->ticks = self->tick;
        self->squared_error += fw_dot(fw_sub(force_n, noted->force_n), fw_sub(force_n, noted->force_n));
        if (own->renews) noted->force_n = force_n;
    }
}

/* Gives the divergence, and notes how the task stands. */
static double watch_boxes(run *self)
{
    fw_vec3 before_m = self->sites[0].box_m;
    size_t holding = 0, at_goal = 0;
    double divergence_m = 0;
    for (size_t index = 0; index < self->count; index++) {
        site *own = &self->sites[index];
        fw_object_view box;
        fw_object_get(self->party.sites[index].room, FW_BOX_BOX, &box);
        own->box_m = box.movement.position_m;
        mix(&self->result.state_hash, own->box_m);
        holding += own->player.feeling.holding;
        at_goal += fw_box_is_at_goal(own->box_m, 0);
        for (size_t other = 0; other < index; other++)
            divergence_m = fmax(divergence_m, fw_distance(own->box_m, self->sites[other].box_m));
    }
    size_t carriers = self->def->terms.architecture == FW_ARCHITECTURE_TURNS
                          ? 1
                          : (size_t)fw_min((int64_t)self->def->users, FW_MAX_HANDLES);
    if (!self->began_ns && holding >= carriers) self->began_ns = self->party.now_ns;
    if (at_goal < self->count) self->done_ns = 0;
    else if (!self->done_ns) self->done_ns = self->party.now_ns;

    fw_vec3 now_m = self->sites[0].box_m;
    double moved_m = self->began_ns ? fw_length((fw_vec3){now_m.x - before_m.x, 0, now_m.z - before_m.z}) : 0;
    self->way_m += moved_m;
    self->lifted_m += now_m.y > fw_box_goal(0).y + 0.001 ? moved_m : 0;
    self->holding = holding;
    return divergence_m;
}

static void watch_traffic(run *self)
{
    for (size_t index = 0; index < self->count; index++) {
        site *own = &self->sites[index];
        uint64_t bytes = self->party.sites[index].bytes_sent;
        self->result.kbit_per_s_peak =
            fmax(self->result.kbit_per_s_peak, (double)(bytes - own->bytes_at_second) * 8e-3);
        own->bytes_at_second = bytes;
    }
}

static bool is_over(const run *self)
{
    if (self->script && !self->script->recording) return self->tick >= self->script->ticks;
    return (self->done_ns && !self->holding) || (int64_t)self->tick >= self->def->limit_ns / TICK_NS;
}

static void perform(run *self)
{
    fw_carry_result *result = &self->result;
    size_t counted = 0;
    do {
        self->tick++;
        tick(self);
        watch_forces(self);
        double divergence_m = watch_boxes(self);
        if (self->began_ns) self->divergences[counted++] = divergence_m;
        if (self->tick % TICKS_PER_S == 0) watch_traffic(self);
    } while (!is_over(self));
    result->divergence_p99_m = fw_quantile(self->divergences, counted, 0.99);
    result->force_error_n =
        self->script ? sqrt(self->squared_error / (double)(counted * self->def->users)) : NAN;
    result->lifted_share = self->lifted_m / self->way_m;
    for (size_t index = 0; index < self->count; index++) {
        uint64_t bytes = self->party.sites[index].bytes_sent - self->sites[index].bytes_at_start;
        result->kbit_per_s_mean = fmax(result->kbit_per_s_mean, (double)bytes * 8 / (double)self->tick);
        result->errors += self->sites[index].player.slips;
    }

    /* The hands stay where they are, and let go. */
    script idle = {0};
    self->script = &idle;
    for (size_t index = 0; index < self->count; index++) self->sites[index].player.mind.grasping = false;
    for (int64_t left_ns = SETTLE_NS; left_ns > 0; left_ns -= TICK_NS) {
        tick(self);
        watch_forces(self);
        result->final_divergence_m = watch_boxes(self);
    }
    self->script = NULL;
    result->completed = self->done_ns && self->began_ns;
    result->seconds = result->completed ? fw_seconds(self->done_ns - self->began_ns) : NAN;
    for (size_t index = 0; index < self->def->users; index++) {
        fw_hold_status hold = fw_room_get_hold(self->party.sites[index].room);
        result->hold.ticks += hold.ticks;
        result->hold.ticks_missed += hold.ticks_missed;
    }
    result->simulated_s = fw_seconds(self->party.now_ns);
}

static fw_status run_once(const fw_carry_def *def, script *moves, fw_carry_result *result, fw_error *error)
{
    run *self = calloc(1, sizeof *self);
    double *divergences = malloc((size_t)(def->limit_ns / TICK_NS + 1) * sizeof *divergences);
    fw_status status =
        self && divergences ? FW_OK : FW_FAIL(error, FW_ERR_NO_MEMORY, "no memory for the run");
    if (status == FW_OK) {
        self->def = def;
        self->script = moves;
        self->divergences = divergences;
        fw_party_init(&self->party, def->seed, &def->lanes[0]);
        status = meet(self, error);
        if (status == FW_OK) perform(self);
        *result = self->result;
        if (def->onlooker) def->onlooker->leave(def->context);
        fw_party_free(&self->party);
        for (size_t index = 0; index < self->count; index++) fw_ode_destroy(&self->sites[index].physics);
    }
    free(divergences);
    free(self);
    return status;
}

static void add_tug(script *moves, size_t users)
{
    double phase = 0;
    for (size_t tick = 0; tick < moves->ticks; tick++) {
        move *first = &moves->moves[tick * users];
        bool up = first->grasping && first->aim_m.y > fw_box_goal(0).y + 0.015;
        if (up || fw_swing(phase) > 1e-4) phase += 2 * fw_seconds(TICK_NS);
        first->aim_m.x += 0.004 * fw_swing(phase);
    }
}

fw_status fw_carry_run(const fw_carry_def *def, fw_carry_result *result, fw_error *error)
{
    if (def->users < 1 || def->users + def->spectators > FW_MAX_MEMBERS)
        return FW_FAIL(error, FW_ERR_INVALID, "a room has 1 to %d users and spectators in all",
                       FW_MAX_MEMBERS);
    if (def->script == FW_BY_OPERATORS) return run_once(def, NULL, result, error);

    fw_carry_def truth = *def;
    truth.onlooker = NULL;
    truth.recorder = NULL;
    truth.hold_ns = 0;
    truth.terms = fw_room_def_default().terms;
    truth.terms.architecture = FW_ARCHITECTURE_SERVER;
    truth.lanes[0] = truth.lanes[1] = (fw_lane_def){0};
    script moves = {calloc((size_t)(def->limit_ns / TICK_NS + 1) * def->users, sizeof(move)),
                    .recording = true};
    if (!moves.moves) return FW_FAIL(error, FW_ERR_NO_MEMORY, "no memory for the script");
    fw_status status = run_once(&truth, &moves, result, error);
    moves.recording = false;
    if (status == FW_OK && def->script == FW_SCRIPT_TUG) {
        add_tug(&moves, def->users);
        moves.renews = true;
        status = run_once(&truth, &moves, result, error);
        moves.renews = false;
    }
    if (status == FW_OK) status = run_once(def, &moves, result, error);
    free(moves.moves);
    return status;
}
