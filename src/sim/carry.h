/* One seeded run of the box scene, and its figures. */
#ifndef FW_SIM_CARRY_H
#define FW_SIM_CARRY_H

#include "sim/operator.h"
#include "sim/party.h"

typedef enum {
    FW_BY_OPERATORS,
    /* The hands repeat, whatever happens, what the operators did with one true box: a server, on a perfect
       network. */
    FW_SCRIPT_CARRY,
    /* Likewise; and once the box is up, the first hand also shakes it against the others, 4 mm twice a
       second. */
    FW_SCRIPT_TUG,
} fw_carry_script;

/* Whoever looks on at a run, and changes nothing in it. Sites count from 0. */
typedef struct {
    void (*enter)(void *context, size_t site, fw_room *room, const fw_room_terms *terms,
                  const fw_box_task *task);
    void (*hear)(void *context, size_t site, const fw_news *news);
    void (*look)(void *context, const fw_party *party); /* after each tick */
    void (*leave)(void *context);                       /* before the rooms go */
} fw_onlooker;

typedef struct {
    fw_room_terms terms;
    size_t users, spectators;
    fw_lane_def lanes[2]; /* from the others, and from the host; an outage is timed from the start */
    const fw_device_model *device;
    const fw_hand_model *hand;
    fw_carry_script script;
    int64_t limit_ns;
    uint64_t seed;
    int64_t hold_ns;
    fw_recorder *recorder;       /* a simulated one, or NULL */
    const fw_onlooker *onlooker; /* or NULL */
    void *context;
} fw_carry_def;

typedef struct {
    bool completed;
    double seconds; /* from when all hold the box until every site shows it at its goal; NAN if it never is */
    uint64_t errors;                             /* see fw_player */
    double lifted_share;                         /* of the way that it went, off the floor */
    double divergence_p99_m, final_divergence_m; /* between the two sites that differ most */
    double peak_force_n, largest_step_n;
    double kbit_per_s_peak,
        kbit_per_s_mean;  /* that the busiest site sends, in any whole second and over the task */
    double force_error_n; /* with a script: the RMS departure from the true box's forces; else NAN */
    fw_hold_status hold;  /* the ticks of all users */
    uint64_t state_hash;  /* of every site's box and force, at every tick */
    double simulated_s;
} fw_carry_result;

/* Two users with omegas and light hands, on a perfect network. */
fw_carry_def fw_carry_def_default(uint64_t seed);

/* FW_ERR_NO_ANSWER if the sites have not met within a minute. */
fw_status fw_carry_run(const fw_carry_def *def, fw_carry_result *result, fw_error *error);

#endif
