/* A simulated hand that repeats what a recorded one did, from the start of a live room. It is as compliant as
 * a pointer's, comes to the recorded path at a walk, and lets go wherever that breaks off. */
#ifndef FW_SIM_UNDERSTUDY_H
#define FW_SIM_UNDERSTUDY_H

#include "base/ring.h"
#include "sim/pointer.h"

/* One recorded tick. */
typedef struct {
    int64_t at_ns; /* after the room's start */
    fw_vec3 position_m, force_n;
    bool grasping;
} fw_cue;

typedef struct {
    fw_ring cues;       /* in order, from any one thread */
    _Atomic bool ended; /* that thread has given the last */
    double speed;       /* at most 1 */

    /* The servo thread's. Any may read the first two. */
    _Atomic bool late; /* the room had started before it came, so it began when it did */
    _Atomic bool done; /* it has played all, and let go */
    int64_t origin_ns; /* in room time; FW_NEVER until the start */
    fw_cue cue;
    fw_vec3 path_m_per_s;
    double adrift_s;
    bool in_step;
    fw_leash leash;
} fw_understudy;

/* `understudy` is zeroed. Even without memory, fw_understudy_free() is due. */
bool fw_understudy_init(fw_understudy *understudy, double speed);
void fw_understudy_free(fw_understudy *understudy);

/* In place of fw_operator_act(), for a player who is not `led`, and so is known to the others as simulated.
 */
void fw_understudy_act(fw_understudy *self, fw_player *player, const fw_room *room, int64_t now_ns,
                       double step_s);

#endif
