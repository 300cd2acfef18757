#include "demo_hands_site.h"

#include "base/numbers.h"
#include "base/vec.h"

#include <string.h>

static const int64_t TICK_NS = FW_MS(1), LINKED_WITHIN_NS = FW_SECONDS(15);
enum { TICKS_PER_EVENT = 100 };

/* A leads while B goes along, then B pushes against A, then both let their hands rest. */
static const double A_LEADS_UNTIL = 0.4, B_PUSHES_UNTIL = 0.8, SWING_M = 0.025;

static double progress(const cli_demo_stage *stage, int64_t elapsed_ns)
{
    return fw_clamp((double)elapsed_ns / (double)stage->duration_ns, 0, 1);
}

const char *cli_demo_scene(const cli_demo_stage *stage, int64_t elapsed_ns)
{
    double at = progress(stage, elapsed_ns);
    return at < A_LEADS_UNTIL ? "A leads B" : at < B_PUSHES_UNTIL ? "B pushes A" : "both rest";
}

/* A hand that yields lets its aim drift to where the handle is. */
static fw_vec3 aim(const cli_demo_stage *stage, int side, int64_t elapsed_ns, const fw_body *body)
{
    double at = progress(stage, elapsed_ns);
    bool leading = at < A_LEADS_UNTIL, yields = leading ? side == 1 : at >= B_PUSHES_UNTIL && side == 1;
    if (yields) return fw_add_scaled(body->aim_m, fw_sub(body->position_m, body->aim_m), 0.02);
    if (at >= B_PUSHES_UNTIL || (!leading && side == 0)) return body->aim_m;

    double from = leading ? 0 : A_LEADS_UNTIL, until = leading ? A_LEADS_UNTIL : B_PUSHES_UNTIL;
    double swings = fmax(1, round((until - from) * fw_seconds(stage->duration_ns) / 2));
    double phase = (at - from) / (until - from), reach_m = leading ? SWING_M : 0.6 * SWING_M;
    fw_vec3 target_m = {reach_m * fw_swing(phase * swings), reach_m / 3 * fw_swing(phase), 0};
    return fw_add_scaled(body->aim_m, fw_sub(target_m, body->aim_m), 0.05);
}

/* Each site numbers its events, and the other checks the order. */
static void exchange_events(fw_site *site, int64_t now_ns, bool sending, cli_demo_view *view)
{
    static fw_message message;
    uint64_t event = view->events_sent;
    if (sending && view->ticks % TICKS_PER_EVENT == 0)
        view->events_sent += fw_send_event(site, now_ns, &event, sizeof event) == FW_OK;
    while (fw_next_message(site, &message) == FW_OK) {
        memcpy(&event, message.bytes, sizeof event);
        view->events_received++;
        view->events_out_of_order += event < view->next_event;
        if (event >= view->next_event) view->next_event = event + 1;
    }
}

static void servo(cli_demo_stage *stage, int side, fw_site *site, cli_record *record, cli_demo_view *view)
{
    if (stage->hold_ms > 0) cli_hold(&(cli_conditions){.site = site}, stage->hold_ms);
    fw_body body = fw_body_at(&stage->device, &stage->hand, (fw_vec3){0});
    int64_t give_up_ns =
        fw_now_ns() + LINKED_WITHIN_NS + stage->duration_ns; /* should the parent be killed */
    for (int64_t now_ns = fw_now_ns(); !stage->over && now_ns < give_up_ns;
         now_ns += TICK_NS, view->ticks++) {
        fw_sleep_until(now_ns);
        fw_vec3 force_n;
        fw_couple(site, now_ns, fw_body_read(&body), &force_n);

        int64_t start_ns = stage->start_ns, elapsed_ns = start_ns ? now_ns - start_ns : 0;
        fw_body_step(&body, force_n, aim(stage, side, elapsed_ns, &body), fw_seconds(TICK_NS));
        exchange_events(site, now_ns, start_ns && progress(stage, elapsed_ns) < B_PUSHES_UNTIL, view);

        fw_site_status status = fw_site_get_status(site);
        view->state = status.state;
        view->in = status.in;
        view->hold = fw_site_get_hold(site);
        cli_record_watch(record);
        view->peak_force_n = fmax(view->peak_force_n, fw_length(force_n));
        view->largest_step_n = fmax(view->largest_step_n, fw_distance(force_n, view->force_n));
        view->position_m = body.position_m;
        view->force_n = force_n;
        fw_snapshot_put(&stage->views[side], view, sizeof *view);
    }
}

int cli_demo_site(cli_demo_stage *stage, int side, const char *address, cli_record *record)
{
    fw_site_def def = fw_site_def_default();
    def.key = stage->key;
    def.protocol = stage->protocol;
    def.settings = stage->settings;
    def.thin_coupling = stage->thin;
    def.device = stage->device.device;
    fw_site *site = NULL;
    fw_udp *udp = NULL;
    fw_error error;
    fw_status status = cli_record_open(record, false, &error);
    def.recorder = record->recorder;
    if (status == FW_OK) status = fw_site_create(&def, &site, &error);
    if (status == FW_OK)
        status = (side == 0 ? fw_udp_listen : fw_udp_connect)(site, address, NULL, &udp, &error);
    if (status == FW_OK) servo(stage, side, site, record, &(cli_demo_view){.port = fw_udp_port(udp)});
    fw_udp_close(udp, 0, NULL);
    fw_site_destroy(site);
    return cli_record_close(record, status == FW_OK ? CLI_OK : cli_report(&error));
}
