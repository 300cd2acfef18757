/* Two members on this machine carry the box, and what they see and feel is shown. */
#include "base/vec.h"
#include "conditions.h"
#include "record.h"
#include "view/live.h"

#include <string.h>
#include <unistd.h>

static const int64_t MEET_WITHIN_NS = FW_SECONDS(20), ROW_EVERY_NS = FW_MS(500), REDRAW_EVERY_NS = FW_MS(50);
/* For a browser that has been asked for to start. */
static const int64_t BROWSER_WITHIN_NS = FW_SECONDS(60);

typedef struct {
    cli_member members[2];
    cli_view view;
    cli_terms terms;
    cli_network network;
    fw_net_trace trace;
    cli_record record;
    double seconds, hold_ms;
    bool json, limited; /* --seconds was given */
} demo;

/* Opens both members afresh. They keep what the user has chosen for them. */
static fw_status meet(demo *self, const fw_room_terms *terms, fw_error *error)
{
    char invite[FW_INVITE_SIZE];
    fw_status status = FW_OK;
    for (size_t side = 0; side < 2 && status == FW_OK; side++) {
        cli_member *member = &self->members[side];
        *member = (cli_member){member->def,  member->limbs, member->network,
                               member->seed, .players = 2,  .order.led = member->order.led};
        member->def.terms = *terms;
        cli_member_show(member, &self->view, side);
        status = cli_member_open(member, side ? invite : NULL, error);
        if (status == FW_OK && !side && self->hold_ms > 0)
            cli_hold(&(cli_conditions){.room = member->room}, self->hold_ms);
        if (status == FW_OK && !side) status = fw_room_invite(member->room, invite, error);
    }
    return status;
}

static void part(demo *self)
{
    for (int side = 2; side-- > 0;) cli_member_close(&self->members[side]);
}

static fw_status start(demo *self, cli_limbs *limbs, fw_error *error)
{
    fw_lane_def lanes[2];
    fw_room_def def = fw_room_def_default();
    def.listen = "127.0.0.1:0";
    fw_status status = cli_terms_settle(&self->terms, &def.terms, error);
    def.terms.max_members = 2;
    if (status == FW_OK) status = cli_limbs_settle(limbs, error);
    if (status == FW_OK) status = cli_network_lanes(&self->network, &self->trace, lanes, error);
    self->view.wanted |= limbs->mouse;
    if (status == FW_OK) status = cli_view_open(&self->view, error);
    if (status == FW_OK) status = cli_record_open(&self->record, false, error);
    def.recorder = self->record.recorder;
    for (int side = 0; side < 2 && status == FW_OK; side++) {
        cli_member *member = &self->members[side];
        member->def = def;
        member->def.name = side ? "B" : "A";
        member->limbs = *limbs;
        member->network = lanes[!side];
        member->seed = 2 * (uint64_t)self->network.seed + (uint64_t)side;
        member->order.led = limbs->mouse && !side;
    }
    if (status == FW_OK) status = meet(self, &def.terms, error);
    if (status != FW_OK) return status;
    status = cli_member_wait(&self->members[1], MEET_WITHIN_NS, error);
    if (status == FW_OK || cli_stopping()) return status;
    return FW_FAIL(error, FW_ERR_NO_ANSWER, "the sites did not meet through this network");
}

static void introduce(const demo *self)
{
    const fw_room_terms *terms = &self->members[0].def.terms;
    printf("Two sites carry one box over encrypted UDP, each with a simulated operator on a simulated %s.\n"
           "Architecture: %s. Protocol: %s. ",
           self->members[0].limbs.device_name, fw_architecture_name(terms->architecture),
           fw_protocol_name(terms->protocol));
    cli_describe_network(&self->network, self->seconds);
    printf("\n time  hands      box at A, in mm     B's copy  A feels  B feels  delay  loss\n"
           "    s           right    up  towards   off, mm        N        N     ms     %%\n");
}

static double look(const demo *self, fw_vec3 *box_m)
{
    fw_object_view boxes[2];
    for (int side = 0; side < 2; side++) fw_object_get(self->members[side].room, FW_BOX_BOX, &boxes[side]);
    *box_m = boxes[0].movement.position_m;
    return boxes[1].id ? fw_distance(*box_m, boxes[1].movement.position_m) : NAN;
}

static void show(const demo *self, int64_t elapsed_ns, const char *ending)
{
    fw_member a[2] = {0}, b = {0};
    fw_room_members(self->members[0].room, a, 2);
    fw_room_members(self->members[1].room, &b, 1);
    fw_vec3 box_m;
    double off_m = look(self, &box_m);
    box_m = fw_scale(fw_sub(box_m, fw_box_goal(1)), 1e3);
    static const char *const HANDS[] = {"free", "A holds", "B holds", "both"};
    printf("%5.1f  %-7s %6.0f %5.0f %8.0f %9.1f %8.2f %8.2f %6.1f %5.1f%s", fw_seconds(elapsed_ns),
           HANDS[a[0].tool.holding + 2 * b.tool.holding], fabs(box_m.x) < 0.5 ? 0 : box_m.x, fmax(box_m.y, 0),
           fabs(box_m.z) < 0.5 ? 0 : box_m.z, isnan(off_m) ? 0 : 1e3 * off_m, fw_length(a[0].tool.force_n),
           fw_length(b.tool.force_n), 1e3 * fw_seconds(a[1].in.delay_ns), 100 * a[1].in.loss, ending);
    fflush(stdout);
}

static bool is_done(const demo *self)
{
    return self->members[0].task.round > 0 && self->members[1].task.round > 0;
}

/* A page keeps the demonstration going, and closing it ends it. */
static bool goes_on(demo *self, int64_t at_ns)
{
    if (cli_stopping() || (self->limited && at_ns >= FW_SECONDS(self->seconds))) return false;
    bool watched = cli_view_is_watched(&self->view);
    if (self->view.watched_ns) return watched;
    return (self->view.in_browser && at_ns < BROWSER_WITHIN_NS) ||
           (!is_done(self) && at_ns < FW_SECONDS(self->seconds));
}

static fw_status serve(demo *self, fw_error *error)
{
    for (int side = 0; side < 2; side++)
        for (fw_news news; cli_member_next(&self->members[side], &news);) continue;
    cli_record_watch(&self->record);
    fw_room_terms terms = self->members[0].def.terms;
    if (!cli_view_live(&self->view, self->members, 2, &terms)) return FW_OK;
    part(self);
    return meet(self, &terms, error);
}

static int perform(demo *self)
{
    cli_view_announce(&self->view);
    if (!self->json) introduce(self);
    bool tells = !self->json;
    int64_t start_ns = fw_now_ns(), step_ns = self->view.server ? FW_MS(VIEW_EVERY_MS) : REDRAW_EVERY_NS;
    for (int64_t at_ns = 0; goes_on(self, at_ns);) {
        fw_sleep_until(start_ns + (at_ns += step_ns));
        fw_error error;
        if (serve(self, &error) != FW_OK) return cli_report(&error);
        bool kept = at_ns % ROW_EVERY_NS == 0 || is_done(self);
        if (tells && (kept || (isatty(STDOUT_FILENO) && at_ns % REDRAW_EVERY_NS == 0)))
            show(self, at_ns, kept ? "\n" : "\r");
        if (!tells || !is_done(self)) continue;
        tells = false;
        if (goes_on(self, at_ns)) cli_say("it goes on in the viewer, until that is closed");
    }
    cli_member_figures a = cli_member_look(&self->members[0]), b = cli_member_look(&self->members[1]);
    json_t *figures = json_object();
    json_object_set_new(figures, "completed", json_boolean(is_done(self)));
    cli_count(figures, "errors", a.slips + b.slips);
    cli_figure(figures, "final_divergence_mm", 1e3 * look(self, &(fw_vec3){0}));
    cli_figure(figures, "peak_force_n", fmax(a.peak_force_n, b.peak_force_n));
    cli_figure(figures, "largest_step_n", fmax(a.largest_step_n, b.largest_step_n));
    cli_hold_figures(figures, fw_room_get_hold(self->members[0].room));
    if (!self->json) putchar('\n');
    cli_print_figures(figures, self->json, stdout);
    return is_done(self) || cli_stopping() || self->view.watched_ns ? CLI_OK : CLI_FAILED;
}

int cli_demo(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "hands") == 0) return cli_demo_hands(argc - 1, argv + 1);
    static demo self = {.seconds = 60};
    self.network = cli_network_default();
    self.network.delay_ms = 50, self.network.jitter_ms = 10, self.network.loss = 0.2;
    cli_limbs limbs;
    cli_syntax syntax = {
        .usage = "demo [box] [OPTIONS]",
        .about = "Two simulated operators carry a box through a bad network, over real UDP on this machine.\n"
                 "`feelwire demo hands` couples two hands directly instead, and has its own options.",
        .operand = &self.terms.scene,
        .optional = true};
    cli_add(&syntax, (cli_option){"seconds", "N", "give up after this long", .number = &self.seconds,
                                  .low = 1, .high = 3600, .given = &self.limited});
    cli_add_view_options(&syntax, &self.view, true);
    cli_add_limb_options(&syntax, &limbs, true);
    cli_add_terms_options(&syntax, &self.terms, false);
    cli_add_network_options(&syntax, &self.network);
    cli_add_hold_option(&syntax, &self.hold_ms);
    cli_add_record_options(&syntax, &self.record, true);
    cli_add_json_option(&syntax, &self.json);
    self.terms.usual_scene = "box";
    int code = cli_parse(&syntax, argc, argv);
    if (code != CLI_GO_ON) return code;

    fw_error error;
    cli_catch_signals();
    code = start(&self, &limbs, &error) == FW_OK ? perform(&self) : cli_report(&error);
    part(&self);
    cli_view_close(&self.view);
    fw_net_trace_free(&self.trace);
    cli_terms_free(&self.terms);
    return cli_record_close(&self.record, code);
}
