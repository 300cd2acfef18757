#include "transport/bound.h"

#include "base/numbers.h"
#include "base/vec.h"

static const double ROUNDING = 1e-12; /* so that a bound of 0 means what it says, without dividing by it */

bool fw_bound_valid(const fw_bound *bound)
{
    const double parts[] = {bound->position_m, bound->angle_rad,        bound->force_n,
                            bound->torque_nm,  bound->velocity_m_per_s, bound->channel};
    for (size_t i = 0; i < FW_COUNT(parts); i++)
        if (!(parts[i] >= 0 && parts[i] <= 1e9)) return false;
    return bound->share >= 0 && bound->share <= 1;
}

static double worse(double worst, double error, double bound)
{
    return error > worst * (bound + ROUNDING) ? error / (bound + ROUNDING) : worst;
}

static double worse_vector(double worst, fw_vec3 truth, fw_vec3 played, double least, double share)
{
    return worse(worst, fw_distance(truth, played), least + share * fw_length(truth));
}

/* For small angles, twice the distance between the quaternions. */
static double angle_rad(fw_quat a, fw_quat b)
{
    fw_vec3 u = {a.x, a.y, a.z}, v = {b.x, b.y, b.z};
    double sign = a.w * b.w + fw_dot(u, v) < 0 ? -1 : 1, w = a.w - sign * b.w;
    fw_vec3 rest = fw_add_scaled(u, v, -sign);
    return 2 * sqrt(w * w + fw_dot(rest, rest));
}

double fw_bound_error(const fw_bound *bound, const fw_sample *truth, const fw_sample *played)
{
    if (truth->buttons != played->buttons) return INFINITY;
    double worst = worse_vector(0, truth->position_m, played->position_m, bound->position_m, 0);
    worst = worse_vector(worst, truth->force_n, played->force_n, bound->force_n, bound->share);
    if (truth->fields & FW_ORIENTATION)
        worst = worse(worst, angle_rad(truth->orientation, played->orientation), bound->angle_rad);
    if (truth->fields & FW_TORQUE)
        worst = worse_vector(worst, truth->torque_nm, played->torque_nm, bound->torque_nm, bound->share);
    if (truth->fields & FW_VELOCITY)
        worst = worse_vector(worst, truth->velocity_m_per_s, played->velocity_m_per_s,
                             bound->velocity_m_per_s, bound->share);
    worst = worse(worst, fabs(truth->gripper - played->gripper), bound->channel);
    for (uint32_t i = 0; i < truth->channel_count; i++)
        worst = worse(worst, fabs(truth->channels[i] - played->channels[i]), bound->channel);
    return worst;
}
