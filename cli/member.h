/* One live member of a room with the box scene: a simulated hand on a servo thread, which a simulated
 * operator, the viewer's pointer or a recording leads, and a network that may be made worse on the way out.
 */
#ifndef CLI_MEMBER_H
#define CLI_MEMBER_H

#include "base/snapshot.h"
#include "figures.h"
#include "network.h"
#include "room_terms.h"
#include "sim/understudy.h"
#include "view/view.h"

typedef struct {
    double peak_force_n, largest_step_n;
    uint64_t slips;
} cli_member_figures;

typedef struct {
    fw_pointer pointer;
    bool led;     /* by a person */
    bool pointed; /* who has said where; until then the hand waits aside */
} cli_hand_order;

/* A recording that plays for a member, in any scene. Both calls are made on the thread that opens that. */
typedef struct {
    fw_understudy *hand;                                                 /* NULL if there is none */
    fw_status (*furnish)(void *context, fw_room *room, fw_error *error); /* for a host, in place of the box */
    fw_status (*prompt)(void *context, fw_error *error); /* now and then; FW_ERR_EMPTY once it is over */
    void *context;
} cli_part;

typedef struct {
    /* Set by the caller, in one that is zeroed. */
    fw_room_def def;
    cli_limbs limbs;
    fw_lane_def network;
    uint64_t seed;
    size_t players; /* that a host waits for */
    cli_hand_order order;
    cli_part part;

    view_pane *pane; /* or NULL */
    view_metaphors metaphors;
    fw_room *room;
    fw_lane lane;
    int64_t opened_ns;
    fw_box_task task;
    fw_player player;
    fw_thread thread;
    bool running;
    _Atomic bool stopping;
    fw_snapshot figures, orders, networks;
    int64_t ordered_ns;
    _Atomic bool impaired; /* anew */
} cli_member;

/* Before it is opened: has that pane show it, if there is a view. */
void cli_member_show(cli_member *member, cli_view *view, size_t pane);

/* Joins, or with NULL hosts; either goes on in the background. Whatever happens, cli_member_close() is due.
 */
fw_status cli_member_open(cli_member *member, const char *invite, fw_error *error);

/* Always so, unless it has a part. */
bool cli_member_has_box(const cli_member *member);

/* As fw_room_wait(), but it also ends at a request to stop. */
fw_status cli_member_wait(cli_member *member, int64_t timeout_ns, fw_error *error);

/* Gives the next piece of news, once the scene has had it; when there is none, the referee has a turn. */
bool cli_member_next(cli_member *member, fw_news *news);

/* These two are for the thread that opened it. */
void cli_member_order(cli_member *member, cli_hand_order order);
void cli_member_impair(cli_member *member, const fw_lane_def *network);

cli_member_figures cli_member_look(const cli_member *member);
void cli_member_close(cli_member *member);

#endif
