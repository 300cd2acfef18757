#include "replay/past.h"

#include "base/numbers.h"

/* As in viewer/src/plots.ts, with a second more for the first figure of traffic. */
static const int64_t SPAN_NS = FW_SECONDS(21), EVERY_NS = FW_MS(100);

void replay_past_begin(replay_past *past, int64_t log_ns, int64_t cut)
{
    json_decref(past->frames);
    past->frames = json_array();
    past->next_ns = log_ns - fw_min(SPAN_NS, log_ns - past->reel.facts->start_ns) / EVERY_NS * EVERY_NS;
    past->until_ns = log_ns;
    past->cut = cut;
}

static json_t *describe(const replay_reel *reel)
{
    json_t *sites = json_array();
    for (size_t pick = 0; pick < reel->pick_count; pick++) {
        view_pane pane = {0};
        replay_reel_look(reel, pick, &pane.sight);
        json_array_append_new(sites, view_pane_describe(&pane, NULL, &(size_t){0}));
    }
    return json_pack("{sI so}", "atUs", (json_int_t)((reel->now_ns - reel->facts->start_ns) / 1000), "sites",
                     sites);
}

fw_status replay_past_gather(replay_past *past, cli_view *view, int64_t due_ns, fw_error *error)
{
    if (!past->frames) return FW_OK;
    while (past->next_ns <= past->until_ns) {
        fw_status status = replay_reel_wind(&past->reel, past->next_ns, error);
        if (status != FW_OK) return status;
        json_array_append_new(past->frames, describe(&past->reel));
        past->next_ns += EVERY_NS;
        if (fw_now_ns() >= due_ns) return FW_OK;
    }
    cli_view_post(view, VIEW_PAST,
                  json_pack("{sI so}", "cut", (json_int_t)past->cut, "frames", past->frames));
    past->frames = NULL;
    return FW_OK;
}

void replay_past_close(replay_past *past)
{
    json_decref(past->frames);
    replay_reel_close(&past->reel);
}
