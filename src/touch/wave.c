#include "touch/wave.h"

#include "base/numbers.h"
#include "base/vec.h"

enum { SPEED = 0, TRAVEL = 3, SHORTFALL = 6, ENERGY = 9, IMPEDANCE, HEARING, VALUES };
static const double STEPS = 1e6, IMPEDANCE_STEPS = 1e3, LAP = 4294.967296;

/* A thin stream's default bound on force. The longest hold lets five waves in a row be lost before the far
 * force starts to fade. */
static const double THIN_SHARE = 0.1, THIN_FORCE_N = 0.05;
static const int64_t LONGEST_HOLD_NS = FW_US(7500);

const fw_layout FW_WAVE_LAYOUT = {.channels = VALUES};

double fw_wave_unwrap(double difference)
{
    return difference - LAP * (double)fw_round(difference / LAP);
}

bool fw_wave_foreseen(const fw_wave *sent, const fw_wave *wave, int64_t held_ns)
{
    /* At a line's end that is held still, a wave is this force. */
    double wrong_n = wave->impedance_ns_per_m * fw_distance(sent->speed_m_per_s, wave->speed_m_per_s);
    double force_n = wave->impedance_ns_per_m * fw_length(wave->speed_m_per_s);
    return held_ns < LONGEST_HOLD_NS && sent->hearing == wave->hearing &&
           wrong_n <= THIN_FORCE_N + THIN_SHARE * force_n;
}

static void put(int32_t *values, fw_vec3 vector)
{
    values[0] = fw_wrap32(fw_round(vector.x * STEPS));
    values[1] = fw_wrap32(fw_round(vector.y * STEPS));
    values[2] = fw_wrap32(fw_round(vector.z * STEPS));
}

static fw_vec3 get(const int32_t *values)
{
    return (fw_vec3){values[0] / STEPS, values[1] / STEPS, values[2] / STEPS};
}

void fw_wave_to_record(const fw_wave *wave, fw_record *record)
{
    record->layout = FW_WAVE_LAYOUT;
    record->thinned = false;
    put(record->values + SPEED, wave->speed_m_per_s);
    put(record->values + TRAVEL, wave->travel_m);
    put(record->values + SHORTFALL, wave->shortfall_m);
    record->values[ENERGY] = fw_wrap32((int64_t)(wave->energy_j * STEPS)); /* never rounded up */
    record->values[IMPEDANCE] = (int32_t)fw_round(wave->impedance_ns_per_m * IMPEDANCE_STEPS);
    record->values[HEARING] = wave->hearing;
}

bool fw_wave_from_record(const fw_record *record, fw_wave *wave)
{
    const int32_t *values = record->values;
    if (record->layout.fields || record->layout.channels != VALUES || values[IMPEDANCE] <= 0) return false;
    *wave = (fw_wave){
        .speed_m_per_s = get(values + SPEED),
        .travel_m = get(values + TRAVEL),
        .shortfall_m = get(values + SHORTFALL),
        .energy_j = values[ENERGY] / STEPS,
        .impedance_ns_per_m = values[IMPEDANCE] / IMPEDANCE_STEPS,
        .hearing = values[HEARING] != 0,
    };
    return true;
}

void fw_wave_blend(fw_record *record, const fw_record *after, double share)
{
    record->time_ns += (int64_t)(share * (double)(after->time_ns - record->time_ns));
    for (size_t i = 0; i <= ENERGY && fw_layout_values(record->layout) == VALUES; i++) {
        int32_t change = fw_wrap32((int64_t)after->values[i] - record->values[i]);
        record->values[i] = fw_wrap32(record->values[i] + (int64_t)(share * change));
    }
}
