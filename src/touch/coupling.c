#include "touch/coupling.h"

#include "base/silence.h"
#include "base/vec.h"

/* Devices report rubbish in their first ticks, and after a fault. */
static const double SETTLING_S = 0.02, FASTEST_HAND_M_PER_S = 5;

static const double SMOOTHING_S = 0.002;

/* The ledger opens with a little credit, lets the wave through less and less as it nears empty, and saves
 * only so much, so that an hour of calm cannot pay for a burst. */
static const double OPENING_J = 2e-3, LOW_J = 0.5e-3, MOST_SAVED_J = 0.05, NOISE_J = 50e-6;

static const double REPAY_PER_S = 3, FASTEST_REPAY_M_PER_S = 0.05, SMALL_DRIFT_M = 2e-3;
static const double GENTLE_N = 2, GENTLE_SHARE = 0.4;

static fw_vec3 unwrap(fw_vec3 difference)
{
    return (fw_vec3){fw_wave_unwrap(difference.x), fw_wave_unwrap(difference.y),
                     fw_wave_unwrap(difference.z)};
}

/* Moves the line's end without a wave, as a clutch slips. Both integrals move with it, so each site sees the
 * slip as drift, and repays it later. */
static void slip_to(fw_coupling *coupling, fw_vec3 end_m)
{
    fw_vec3 slip_m = fw_sub(end_m, coupling->end_m);
    coupling->end_m = end_m;
    coupling->played_m = fw_add(coupling->played_m, slip_m);
    coupling->out.travel_m = fw_add(coupling->out.travel_m, slip_m);
    coupling->out.shortfall_m = fw_sub(coupling->out.shortfall_m, slip_m);
}

static double spring_energy(const fw_coupling *coupling, const fw_gains *gains)
{
    fw_vec3 stretch_m = fw_sub(coupling->end_m, coupling->position_m);
    return gains->spring_n_per_m * fw_dot(stretch_m, stretch_m) / 2;
}

static void take(fw_coupling *coupling, const fw_coupling_input *input)
{
    if (input->new_far_site) coupling->met = coupling->funded = coupling->out.hearing = false;
    if (coupling->met)
        coupling->ledger_j += fmax(fw_wave_unwrap(input->arrived->energy_j - coupling->in.energy_j), 0);
    coupling->in = *input->arrived;
    coupling->met = true;
}

/* How far the far end of the line will rest from this one if nothing is done. */
static fw_vec3 drift(const fw_coupling *coupling)
{
    return fw_scale(unwrap(fw_sub(coupling->out.shortfall_m, coupling->in.shortfall_m)), 0.5);
}

static double gentle_force(const fw_gains *gains)
{
    return fmin(GENTLE_N, GENTLE_SHARE * gains->max_force_n);
}

/* What it takes to pull this end half of the way to the other. */
static double closing_energy(const fw_coupling *coupling, const fw_gains *gains)
{
    return gentle_force(gains) * fw_length(drift(coupling)) / 2;
}

/* A wide gap, as at the start or after an outage, is closed by no more than a gentle pull. */
static fw_vec3 repayment(const fw_coupling *coupling, const fw_gains *gains, const fw_safety *safety)
{
    fw_vec3 drift_m = drift(coupling);
    fw_vec3 speed = fw_limit(fw_scale(drift_m, REPAY_PER_S), FASTEST_REPAY_M_PER_S);
    double gap_m = fw_length(drift_m), gentle_n = gentle_force(gains);
    double pull_n = gap_m > SMALL_DRIFT_M ? fw_dot(safety->force_n, drift_m) / gap_m : 0;
    return fw_scale(speed, fw_clamp((fmin(gentle_n, safety->ceiling_n) - pull_n) / gentle_n, 0, 1));
}

/* The wave to play. Without it the line's end is a plain damper, which refills the ledger. */
static fw_vec3 incoming(fw_coupling *coupling, const fw_gains *gains, const fw_safety *safety,
                        double impedance)
{
    if (safety->ceiling_n <= 0) return (fw_vec3){0};
    if (!coupling->funded) {
        coupling->ledger_j += OPENING_J + closing_energy(coupling, gains);
        coupling->funded = true;
    }
    double spare_j = fmax(coupling->ledger_j - spring_energy(coupling, gains), 0);
    fw_vec3 wave = fw_add(coupling->in.speed_m_per_s, repayment(coupling, gains, safety));
    double affordable = sqrt(4 * spare_j / (impedance * fmax(safety->step_s, gains->period_s)));
    return fw_limit(fw_scale(wave, safety->trust * fmin(spare_j / LOW_J, 1)), affordable);
}

/* A slew limit makes the force lag, and a lagging spring pumps a free handle. So when the limit keeps a force
 * pushing the handle along for longer than the spring wants, the ceiling comes down: below it the end slips,
 * which is friction, and the force is small enough to turn in time. */
static void damp_overrun(fw_safety *safety, fw_vec3 wanted_n, fw_vec3 velocity)
{
    fw_vec3 lag_n = fw_sub(safety->force_n, fw_limit(wanted_n, safety->ceiling_n));
    double excess_j = fmin(fw_dot(lag_n, velocity), fw_dot(safety->force_n, velocity)) * safety->step_s;
    if (excess_j <= NOISE_J) return;
    safety->ceiling_n = fmin(safety->ceiling_n, fw_length(safety->force_n)) * fmax(1 - excess_j / LOW_J, 0);
}

static fw_vec3 pull(fw_coupling *coupling, fw_safety *safety, const fw_gains *gains, fw_vec3 velocity)
{
    double step_s = safety->step_s, spring = gains->spring_n_per_m, damper = gains->damper_ns_per_m;
    double impedance =
        fmin(gains->impedance_ns_per_m, coupling->met ? coupling->in.impedance_ns_per_m : INFINITY);
    safety->ceiling_n = fmin(safety->ceiling_n, gains->max_coupled_n);
    fw_vec3 in = incoming(coupling, gains, safety, impedance);

    /* Backward Euler: the line's end moves at in - force / impedance during the tick. */
    double yield = spring * step_s + damper;
    fw_vec3 wanted_n = fw_scale(fw_sub(coupling->end_m, coupling->position_m), spring);
    wanted_n = fw_add_scaled(fw_add_scaled(wanted_n, in, yield), velocity, -damper);
    wanted_n = fw_scale(wanted_n, 1 / (1 + yield / impedance));
    fw_vec3 force_n = fw_safety_limit(safety, gains, wanted_n);
    damp_overrun(safety, wanted_n, velocity);

    coupling->end_m = fw_add_scaled(coupling->end_m, fw_add_scaled(in, force_n, -1 / impedance), step_s);
    coupling->played_m = fw_add_scaled(coupling->played_m, in, step_s);
    fw_vec3 stretch_m = fw_limit(fw_sub(coupling->end_m, coupling->position_m), safety->ceiling_n / spring);
    slip_to(coupling, fw_add(coupling->position_m, stretch_m));

    /* Smoothing loses energy and no travel; it stills the ringing of two handles that nobody holds. */
    fw_wave *out = &coupling->out;
    fw_vec3 raw = fw_add_scaled(in, force_n, -2 / impedance);
    out->speed_m_per_s =
        fw_add_scaled(out->speed_m_per_s, fw_sub(raw, out->speed_m_per_s), step_s / (step_s + SMOOTHING_S));
    out->travel_m = fw_add_scaled(out->travel_m, out->speed_m_per_s, step_s);
    double sent_j = impedance / 4 * fw_dot(out->speed_m_per_s, out->speed_m_per_s) * step_s;
    out->energy_j += sent_j;
    coupling->ledger_j -= sent_j;
    return force_n;
}

/* An encoder reports a slow, even push as a jump after a pause. Booked as it is, each jump would seem to
 * make the energy that it leaves in the spring, and a coarse device would always have an empty ledger. */
static double count_credit(const fw_gains *gains, double moved_m, double moved_before_m)
{
    double count_m = moved_before_m == 0 ? fmin(fabs(moved_m), gains->resolution_m) : 0;
    return gains->spring_n_per_m * count_m * count_m / 2;
}

static void book_hand_work(fw_coupling *coupling, const fw_gains *gains, fw_vec3 held_n, fw_vec3 moved_m)
{
    fw_vec3 before_m = coupling->moved_m;
    coupling->moved_m = moved_m;
    coupling->ledger_j += count_credit(gains, moved_m.x, before_m.x) +
                          count_credit(gains, moved_m.y, before_m.y) +
                          count_credit(gains, moved_m.z, before_m.z) - fw_dot(held_n, moved_m);
}

bool fw_coupling_tick(fw_coupling *coupling, fw_safety *safety, const fw_gains *gains,
                      const fw_coupling_input *input, fw_vec3 *force_n)
{
    if (input->arrived) take(coupling, input);
    bool settled = coupling->steady_s >= SETTLING_S;
    bool steady = fw_safety_begin(safety, gains, input->now_ns,
                                  settled && coupling->in.hearing && coupling->out.hearing ? input->silence_ns
                                                                                           : FW_NEVER);
    double step_s = fmax(safety->step_s, gains->period_s / 2);
    fw_vec3 moved_m = fw_sub(input->position_m, coupling->position_m);
    steady =
        steady && fw_position_valid(input->position_m) &&
        fw_length(moved_m) <= FASTEST_HAND_M_PER_S * fmax(step_s, gains->period_s) + 2 * gains->resolution_m;

    if (fw_position_valid(input->position_m)) coupling->position_m = input->position_m;
    coupling->steady_s = steady ? coupling->steady_s + safety->step_s : 0;
    if (!steady || !settled) {
        slip_to(coupling, coupling->position_m);
        coupling->out.hearing = false;
        safety->ceiling_n = 0;
        *force_n = fw_safety_limit(safety, gains, (fw_vec3){0});
        return false;
    }
    book_hand_work(coupling, gains, safety->force_n, moved_m);
    *force_n = pull(coupling, safety, gains, fw_scale(moved_m, 1 / step_s));
    /* No wave is played on debt, so a debt is only sensor noise, which must not pile up while nobody moves.
     */
    double held_j = spring_energy(coupling, gains);
    coupling->ledger_j =
        fw_clamp(coupling->ledger_j, held_j - LOW_J, held_j + MOST_SAVED_J + closing_energy(coupling, gains));

    if (input->arrived) coupling->out.shortfall_m = unwrap(fw_sub(coupling->in.travel_m, coupling->played_m));
    coupling->out.impedance_ns_per_m = gains->impedance_ns_per_m;
    coupling->out.hearing =
        (coupling->out.hearing || input->arrived) && input->silence_ns < FW_FADED_AFTER_NS;
    return true;
}
