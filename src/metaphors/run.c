/* One round of the metaphors: models, pre-conditions, logic, response. */
#include "base/bytes.h"
#include "feelwire/hold.h"
#include "metaphors/metaphors.h"

#include <math.h>

/* An application that has paused takes up where it was, without a jump. */
static const int64_t LONGEST_STEP_NS = FW_MS(250);
/* A condition that holds is never too faint to see. */
static const double FAINTEST = 0.05;

const fw_subject *fw_subject_find(const fw_metaphors *metaphors, uint32_t member)
{
    for (size_t i = 0; member && i < FW_MAX_MEMBERS; i++)
        if (metaphors->subjects[i].model.member == member) return &metaphors->subjects[i];
    return NULL;
}

static void take_models(fw_metaphors *metaphors)
{
    fw_network_model models[FW_MAX_MEMBERS];
    size_t count = fw_room_networks(metaphors->room, models, FW_MAX_MEMBERS);
    /* In a study the real path's weather would be a second stimulus, which nobody has chosen. */
    for (size_t i = 0; i < count && fw_room_get_hold(metaphors->room).hold_ns > 0; i++)
        models[i] = (fw_network_model){models[i].member, .bits_per_s = models[i].bits_per_s,
                                       .failed = models[i].failed};
    if (metaphors->def.model) count = metaphors->def.model(metaphors->def.context, models, count);
    if (count > FW_MAX_MEMBERS) count = FW_MAX_MEMBERS;
    fw_subject *subjects = metaphors->subjects;
    for (fw_subject *subject = subjects; subject < subjects + FW_MAX_MEMBERS; subject++) {
        size_t i = 0;
        while (i < count && models[i].member != subject->model.member) i++;
        if (i < count) subject->model = models[i];
        else if (subject->model.member) *subject = (fw_subject){0};
    }
    for (size_t i = 0, vacant = 0; i < count; i++) {
        if (!models[i].member || fw_subject_find(metaphors, models[i].member)) continue;
        while (subjects[vacant].model.member) vacant++;
        subjects[vacant].model = models[i];
    }
}

static double value_of(const fw_condition *condition, void *context, const fw_network_model *model)
{
    if (condition->measure) return condition->measure(context, model);
    switch (condition->quantity) {
    case FW_QUANTITY_DELAY_S: return fw_seconds(model->delay_ns);
    case FW_QUANTITY_PATH_DELAY_S: return fw_seconds(model->path_delay_ns);
    case FW_QUANTITY_JITTER_S: return fw_seconds(model->jitter_ns);
    case FW_QUANTITY_LOSS: return model->loss;
    case FW_QUANTITY_BITS_PER_S: return model->bits_per_s;
    default: return model->failed;
    }
}

/* An application's function may give anything. What is not a number is 0. */
static double as_level(double value)
{
    return value > 0 ? fmin(value, 1) : 0;
}

static double strength_of(const fw_condition *condition, fw_condition_state *state, double value,
                          int64_t step_ns)
{
    /* On this scale `off` is 0 and `full` is 1, whichever is the greater. */
    double span = condition->full - condition->off, scaled = (value - condition->off) / span;
    bool wanted = state->holds ? scaled > 0 : scaled >= (condition->on - condition->off) / span;
    state->contrary_ns = wanted == state->holds ? 0 : state->contrary_ns + step_ns;
    if (wanted != state->holds &&
        state->contrary_ns >= (wanted ? condition->on_after_ns : condition->off_after_ns))
        *state = (fw_condition_state){.holds = wanted};
    return state->holds ? fmax(as_level(scaled), FAINTEST) : 0;
}

static double aim_of(const fw_metaphor_def *def, fw_metaphor_state *state, const fw_network_model *model,
                     int64_t step_ns)
{
    double strength = def->needs_all;
    for (uint32_t i = 0; i < def->condition_count; i++) {
        const fw_condition *condition = &def->conditions[i];
        double one =
            strength_of(condition, &state->conditions[i], value_of(condition, def->context, model), step_ns);
        strength = def->needs_all ? fmin(strength, one) : fmax(strength, one);
    }
    return strength > 0 && def->logic ? as_level(def->logic(def->context, model, strength)) : strength;
}

static double approach(double level, double aim, int64_t step_ns, int64_t whole_way_ns)
{
    double most = whole_way_ns ? (double)step_ns / (double)whole_way_ns : 1;
    return fw_clamp(aim, level - most, level + most);
}

static double combine(fw_combining combining, double level, double more)
{
    if (combining == FW_COMBINE_HIGHEST) return fmax(level, more);
    return fmin(level + (combining == FW_COMBINE_LAYERS ? more * (1 - level) : more), 1);
}

static void run(fw_metaphors *metaphors, fw_subject *subject, int64_t step_ns)
{
    double levels[FW_MAX_ACTUATORS] = {0};
    for (size_t index = 0; index < FW_MAX_METAPHORS; index++) {
        const fw_metaphor_def *def = &metaphors->metaphors[index];
        fw_metaphor_state *state = &subject->states[index];
        if (!def->size || def->of_site != (subject->model.member == metaphors->self)) continue;
        double aim = aim_of(def, state, &subject->model, step_ns);
        state->level = approach(state->level, aim, step_ns, aim > state->level ? def->rise_ns : def->fall_ns);
        for (uint32_t i = 0; i < def->response_count; i++) {
            fw_actuator actuator = def->responses[i].actuator;
            levels[actuator] = combine(metaphors->actuators[actuator], levels[actuator],
                                       state->level * def->responses[i].gain);
        }
    }
    memcpy(subject->levels, levels, sizeof levels);
}

static void restrain(fw_metaphors *metaphors, fw_vec3 place_m)
{
    double radius_m = fw_metaphors_area_m(metaphors);
    fw_restraint_order order = {++metaphors->orders, place_m, isfinite(radius_m) ? radius_m : 0,
                                fw_metaphors_level(metaphors, FW_ACTUATOR_VISCOSITY, metaphors->self)};
    fw_snapshot_put(&metaphors->restraint->asked, &order, sizeof order);
}

void fw_metaphors_update(fw_metaphors *metaphors, int64_t now_ns, fw_vec3 place_m)
{
    if (!fw_time_fits(now_ns)) return;
    int64_t step_ns = metaphors->started ? fw_within(now_ns - metaphors->now_ns, 0, LONGEST_STEP_NS) : 0;
    metaphors->started = true;
    metaphors->now_ns = now_ns;
    take_models(metaphors);
    fw_ghosts_track(metaphors);
    fw_replicas_track(metaphors, fw_seconds(step_ns));
    for (size_t i = 0; i < FW_MAX_MEMBERS; i++)
        if (metaphors->subjects[i].model.member) run(metaphors, &metaphors->subjects[i], step_ns);
    if (metaphors->restraint) restrain(metaphors, place_m);
}

double fw_metaphors_level(const fw_metaphors *metaphors, fw_actuator actuator, uint32_t member)
{
    const fw_subject *subject = fw_subject_find(metaphors, member);
    return subject && actuator < metaphors->actuator_count ? subject->levels[actuator] : 0;
}

double fw_metaphors_area_m(const fw_metaphors *metaphors)
{
    const fw_metaphors_def *def = &metaphors->def;
    double level = fw_metaphors_level(metaphors, FW_ACTUATOR_AREA, metaphors->self);
    return level > 0 ? def->widest_m + level * (def->narrowest_m - def->widest_m) : INFINITY;
}
