/* A simulated hand at 1 kHz that wanders, presses on a floor now and then, and reports a noisy force. */
#ifndef FW_SIM_SCRIBBLE_H
#define FW_SIM_SCRIBBLE_H

#include "base/vec.h"
#include "sim/random.h"

/* Start it as {{seed}}. */
typedef struct {
    fw_random random;
    fw_vec3 position_m, velocity_m_per_s, push_m_per_s2, force_n;
} fw_scribble;

static inline fw_vec3 fw_random_vector(fw_random *random, double size)
{
    double x = fw_random_between(random, -size, size), y = fw_random_between(random, -size, size);
    return (fw_vec3){x, y, fw_random_between(random, -size, size)};
}

/* Speeds are about 0.1 m/s, within about 50 mm of the origin. */
static inline void fw_scribble_step(fw_scribble *hand)
{
    hand->push_m_per_s2 = fw_add(fw_scale(hand->push_m_per_s2, 0.99), fw_random_vector(&hand->random, 0.2));
    fw_vec3 pull = fw_add_scaled(fw_scale(hand->position_m, -25), hand->velocity_m_per_s, -6);
    hand->velocity_m_per_s = fw_add_scaled(hand->velocity_m_per_s, fw_add(hand->push_m_per_s2, pull), 1e-3);
    hand->position_m = fw_add_scaled(hand->position_m, hand->velocity_m_per_s, 1e-3);
    double depth_m = -0.005 - hand->position_m.y;
    hand->force_n = depth_m > 0
                        ? fw_add((fw_vec3){0, 300 * depth_m, 0}, fw_random_vector(&hand->random, 0.025))
                        : (fw_vec3){0};
}

#endif
