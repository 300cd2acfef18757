/* A simulated handle on one axis, in a simulated hand. The first site's hand sways; the other holds still. */
#include "device.h"

#include <math.h>

static const double MASS_KG = 0.2, HAND_N_PER_M = 200, HAND_NS_PER_M = 5, TICK_S = 0.001;
static double sway_m, time_s, x_m, speed_m_per_s;

fw_device device_open(bool first)
{
    sway_m = first ? 0.02 : 0;
    return (fw_device){.mass_kg = MASS_KG, .max_force_n = 8};
}

fw_vec3 device_position(void)
{
    return (fw_vec3){x_m, 0, 0};
}

void device_set_force(fw_vec3 force_n)
{
    double hand_n = HAND_N_PER_M * (sway_m * sin(2 * time_s) - x_m) - HAND_NS_PER_M * speed_m_per_s;
    speed_m_per_s += (force_n.x + hand_n) / MASS_KG * TICK_S;
    x_m += speed_m_per_s * TICK_S;
    time_s += TICK_S;
}
