/* Couples two devices through a line that carries waves. Both ends are alike:
 *
 *   handle --spring and damper-- line's end ==waves== line's end --spring and damper-- handle
 *
 * Each end keeps a ledger of the energy that has come in, from the hand or by wave, less what has gone out.
 * It plays the newest wave, holds it over gaps and repays drift only as far as the ledger covers that, which
 * makes the pair passive whatever the network does. docs/touch.md has the equations. */
#ifndef FW_TOUCH_COUPLING_H
#define FW_TOUCH_COUPLING_H

#include "touch/safety.h"
#include "touch/wave.h"

/* Zeroed, it waits for its device to settle. */
typedef struct {
    double steady_s; /* how long positions have been plausible */
    fw_vec3 position_m;
    fw_vec3 moved_m;  /* in the last tick */
    fw_vec3 end_m;    /* the line's end */
    fw_vec3 played_m; /* the integral of the waves played */
    double ledger_j;  /* includes what the spring holds */
    fw_wave out;

    bool met; /* `in` is the present far site's */
    bool funded;
    fw_wave in;
} fw_coupling;

typedef struct {
    int64_t now_ns;
    fw_vec3 position_m;
    const fw_wave *arrived; /* the newest, if one has come since the last tick */
    bool new_far_site;      /* `arrived` is the first from its sender */
    int64_t silence_ns;
} fw_coupling_input;

static inline bool fw_position_valid(fw_vec3 p)
{
    return p.x * p.x + p.y * p.y + p.z * p.z <= 100.0 * 100.0;
}

/* Runs a tick, through the safety stage. True if coupling->out should be sent. */
bool fw_coupling_tick(fw_coupling *coupling, fw_safety *safety, const fw_gains *gains,
                      const fw_coupling_input *input, fw_vec3 *force_n);

#endif
