/* Plays an inflow on the servo thread's clock: buffers, interpolates and predicts. */
#ifndef FW_PLAYOUT_PLAYOUT_H
#define FW_PLAYOUT_PLAYOUT_H

#include "playout/inflow.h"

/* Zero it, then set the first five. */
typedef struct {
    fw_playout_mode mode;
    int64_t buffer_ns;
    int64_t max_lag_ns; /* that the adaptive buffer may make */
    bool hold_when_stale;
    bool linear; /* a thinned stream is predicted ALPHAN's way */

    /* These three may be set before each read. */
    bool holds;    /* the transit is not to follow the path, but to be held_ns */
    bool releases; /* it is on its way back to the path's instead, and then clears `holds` */
    int64_t held_ns;

    int64_t first; /* the inflow's, when play began */
    int64_t read_ns;
    fw_watch watch;
    int64_t needed_ns;  /* when the buffer was last not far too long */
    int64_t transit_ns; /* how far behind the far clock we play */
    bool hurrying;
    bool trailing; /* samples come later than planned, and the play head has dropped back to them */
    fw_record at;  /* the last sample at or before the play head */
    int64_t handed_ns;
    int64_t handed;     /* the last number that fw_playout_next() gave */
    int64_t overrun_ns; /* how far the play head was past `at` with nothing to follow */
} fw_playout;

/* Where play stands, against the sample `at`. */
typedef struct {
    int64_t past_ns, age_ns;
    bool bracketed; /* it is `share` of the way to `after` */
    double share;
    fw_origin origin; /* but for its being stale */
    bool missed;      /* the held transit, if there is one */
    fw_record after;
} fw_play_head;

/* The first half of fw_playout_read(), for samples that are blended in a way of their own. */
fw_status fw_playout_move(fw_playout *playout, const fw_inflow *inflow, int64_t now_ns, fw_play_head *head);

/* Puts the play head on a sample that has been played by other means. */
void fw_playout_resume(fw_playout *playout, int64_t first, int64_t now_ns, const fw_record *at);

fw_status fw_playout_read(fw_playout *playout, const fw_inflow *inflow, int64_t now_ns, fw_reading *reading);
fw_status fw_playout_next(fw_playout *playout, const fw_inflow *inflow, int64_t now_ns, int64_t *taken_ns,
                          fw_sample *sample);

/* The last of a local stream's samples that was written by until_ns, or the oldest that is kept. */
fw_status fw_play_local(const fw_history *history, int64_t now_ns, int64_t until_ns, fw_reading *reading);

/* For the safety stage: how long what is being played has gone without fresh data. */
int64_t fw_playout_silence(fw_playout *playout, const fw_inflow *inflow, int64_t now_ns);

#endif
