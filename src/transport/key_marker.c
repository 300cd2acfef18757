#include "transport/key_marker.h"

#include "base/numbers.h"

void fw_key_marker_init(fw_key_marker *marker, const fw_writer_def *def)
{
    const fw_key_rules *rules = &def->keys;
    marker->rules = *rules;
    marker->contact_n = def->bound.force_n;
    marker->has_position = def->fields & FW_POSITION;
    marker->any =
        rules->every_samples || rules->every_ns || rules->at_rest || rules->at_collision || rules->at_turns;
    marker->rest_due_ns = FW_NEVER;
}

static bool period_begins(fw_key_marker *marker, int64_t now_ns)
{
    if (now_ns < marker->next_ns) return false;
    int64_t period_ns = marker->rules.every_ns;
    marker->next_ns =
        (now_ns - marker->next_ns < period_ns && marker->samples > 1 ? marker->next_ns : now_ns) + period_ns;
    return true;
}

static bool comes_to_rest(fw_key_marker *marker, int64_t now_ns, fw_vec3 position_m)
{
    if (marker->samples == 1 || fw_distance(position_m, marker->rest_m) > marker->rules.still_m) {
        marker->rest_m = position_m;
        marker->rest_due_ns = now_ns + FW_REST_AFTER_NS;
    }
    if (now_ns < marker->rest_due_ns) return false;
    marker->rest_due_ns = FW_NEVER;
    return true;
}

/* A path's slope is zero or infinite where one coordinate stands still and turns back. */
static bool turns(fw_key_marker *marker, fw_vec3 position_m)
{
    const double at_m[] = {position_m.x, position_m.y, position_m.z};
    bool turned = false;
    for (size_t axis = 0; axis < 3; axis++) {
        double moved_m = at_m[axis] - marker->furthest_m[axis];
        if (marker->samples == 1 || moved_m * marker->heading[axis] > 0) {
            marker->furthest_m[axis] = at_m[axis];
        } else if (fabs(moved_m) > marker->rules.still_m) {
            turned |= marker->heading[axis] != 0;
            marker->heading[axis] = moved_m > 0 ? 1 : -1;
            marker->furthest_m[axis] = at_m[axis];
        }
    }
    return turned;
}

fw_mark fw_key_marker_marks(fw_key_marker *marker, int64_t now_ns, const fw_sample *sample)
{
    const fw_key_rules *rules = &marker->rules;
    bool key = false;
    marker->samples++;
    if (rules->every_samples) key |= marker->samples % rules->every_samples == 0;
    if (rules->every_ns) key |= period_begins(marker, now_ns);
    if (rules->at_rest && marker->has_position) key |= comes_to_rest(marker, now_ns, sample->position_m);
    if (rules->at_turns) key |= turns(marker, sample->position_m);
    if (rules->at_collision &&
        fw_contact_begins(&marker->contact, now_ns, sample->force_n, marker->contact_n))
        return FW_COLLISION_KEY;
    return key && marker->owed == FW_NO_KEY ? FW_KEY : marker->owed;
}
