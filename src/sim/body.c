#include "sim/body.h"

#include "base/numbers.h"
#include "base/vec.h"

#include <string.h>

static const double SUBSTEP_S = 50e-6;

/* Force and gain limits are those that CHAI3D uses for each device. Masses and friction are approximate,
 * the Falcon's and all damping are estimates, and none has been checked on hardware. */
const fw_device_model fw_device_models[FW_DEVICE_MODELS] = {
    {"touch-x", {0.035, 7.9, 23e-6, 1000, 5, 0, 0}, 0.06, 0.1},
    {"touch", {0.045, 3.3, 55e-6, 400, 4, 0, 0}, 0.26, 0.1},
    {"omni", {0.045, 3.3, 55e-6, 700, 5, 0, 0}, 0.26, 0.1},
    {"premium", {0.075, 8.5, 30e-6, 800, 5, 0, 0}, 0.04, 0.1},
    {"falcon", {0.2, 8, 62.5e-6, 3000, 20, 0, 0}, 0.5, 1},
    {"omega", {0.22, 12, 10e-6, 5000, 30, 0, 0}, 0.15, 0.5},
};

const fw_hand_model fw_hand_models[FW_HAND_MODELS] = {
    {"released", 0, 0, 0},  {"finger", 0.006, 3, 500}, {"light", 0.135, 4, 440},
    {"firm", 0.15, 6, 750}, {"arm", 0.554, 6.45, 135},
};

const fw_device_model *fw_device_model_named(const char *name)
{
    for (size_t i = 0; i < FW_DEVICE_MODELS; i++)
        if (strcmp(name, fw_device_models[i].name) == 0) return &fw_device_models[i];
    return NULL;
}

const fw_hand_model *fw_hand_model_named(const char *name)
{
    for (size_t i = 0; i < FW_HAND_MODELS; i++)
        if (strcmp(name, fw_hand_models[i].name) == 0) return &fw_hand_models[i];
    return NULL;
}

fw_body fw_body_at(const fw_device_model *model, const fw_hand_model *hand, fw_vec3 position_m)
{
    return (fw_body){.model = *model, .hand = *hand, .position_m = position_m, .aim_m = position_m};
}

fw_vec3 fw_body_read(const fw_body *body)
{
    double count_m = body->model.device.resolution_m;
    if (count_m == 0) return body->position_m;
    fw_vec3 counts = fw_scale(body->position_m, 1 / count_m);
    return fw_scale(
        (fw_vec3){(double)fw_round(counts.x), (double)fw_round(counts.y), (double)fw_round(counts.z)},
        count_m);
}

void fw_body_step(fw_body *body, fw_vec3 force_n, fw_vec3 aim_m, double step_s)
{
    const fw_hand_model *hand = &body->hand;
    int64_t substeps = fw_max(fw_round(step_s / SUBSTEP_S), 1);
    double h = step_s / (double)substeps, mass_kg = body->model.device.mass_kg + hand->mass_kg;
    fw_vec3 aim_speed = fw_scale(fw_sub(aim_m, body->aim_m), 1 / step_s), start_m = body->position_m;
    fw_vec3 v = body->velocity_m_per_s;
    for (int64_t i = 0; i < substeps; i++) {
        body->aim_m = fw_add_scaled(body->aim_m, aim_speed, h);
        fw_vec3 net_n =
            fw_add_scaled(force_n, fw_sub(body->aim_m, body->position_m), hand->stiffness_n_per_m);
        net_n = fw_add_scaled(net_n, fw_sub(aim_speed, v), hand->damping_ns_per_m);
        v = fw_add_scaled(v, fw_add_scaled(net_n, v, -body->model.damping_ns_per_m), h / mass_kg);
        v = fw_sub(
            v, fw_limit(v, body->model.friction_n * h / mass_kg)); /* friction stops, and never reverses */
        body->position_m = fw_add_scaled(body->position_m, v, h);
    }
    body->velocity_m_per_s = v;
    body->aim_m = aim_m;
    body->work_j += fw_dot(force_n, fw_sub(body->position_m, start_m));
}

double fw_swing(double phase)
{
    double t = 2 * fabs(phase - (double)fw_round(phase));
    return t * t * (3 - 2 * t);
}
