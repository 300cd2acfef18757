/* What one coupled site tells the other each tick. Its running sums make the newest one enough. */
#ifndef FW_TOUCH_WAVE_H
#define FW_TOUCH_WAVE_H

#include "base/record.h"

typedef struct {
    fw_vec3 speed_m_per_s;     /* the wave, as the speed it would give a free end of the line */
    fw_vec3 travel_m;          /* its integral */
    fw_vec3 shortfall_m;       /* the far integral less what this site has played of it */
    double energy_j;           /* all that this site's waves have carried */
    double impedance_ns_per_m; /* the most that this site's device allows */
    bool hearing;              /* the far site's waves are coming, so the shortfall is up to date */
} fw_wave;

extern const fw_layout FW_WAVE_LAYOUT;

void fw_wave_to_record(const fw_wave *wave, fw_record *record);
bool fw_wave_from_record(const fw_record *record, fw_wave *wave);

/* Moves a wave's record a share of the way to a later one. */
void fw_wave_blend(fw_record *record, const fw_record *after, double share);

/* For thin coupling: whether the far site, which has held `sent` for held_ns, can do without `wave`. */
bool fw_wave_foreseen(const fw_wave *sent, const fw_wave *wave, int64_t held_ns);

/* Lengths and energy wrap on the wire. This is the small number that a difference of them stands for. */
double fw_wave_unwrap(double difference);

#endif
