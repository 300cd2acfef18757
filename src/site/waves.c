/* Which of the far site's waves a tick of the coupling plays. */
#include "site/site.h"

static void take(fw_site *site, int64_t first, const fw_record *record, fw_coupling_input *input,
                 const fw_wave *wave)
{
    input->arrived = wave;
    input->new_far_site = first != site->waves_first;
    site->waves_first = first;
    fw_record_copy(&site->last_wave, record);
}

/* A buffer inside the force loop would only add delay, and so cost stiffness. */
static void hear_newest(fw_site *site, const fw_inflow *inflow, fw_coupling_input *input, fw_wave *wave)
{
    int64_t newest = fw_history_newest(&inflow->history), first = FW_LOAD(&inflow->first);
    fw_record record;
    if (newest > site->last_wave.number && newest >= first &&
        fw_history_get(&inflow->history, newest, &record) && fw_wave_from_record(&record, wave))
        take(site, first, &record, input, wave);
    bool usable = newest > 0 && newest == site->last_wave.number && fw_time_fits(input->now_ns);
    input->silence_ns =
        usable ? fw_inflow_silence(inflow, &site->waves_watch, input->now_ns, &site->last_wave) : FW_NEVER;
}

/* Play never goes back, since a wave's energy would then be paid in twice. */
static fw_standing_note hear_held(fw_site *site, fw_reader_state *state, bool resumes,
                                  fw_coupling_input *input, fw_wave *wave)
{
    fw_playout *playout = &state->playout;
    if (resumes) fw_playout_resume(playout, site->waves_first, input->now_ns, &site->last_wave);
    fw_play_head head;
    input->silence_ns = FW_NEVER;
    if (fw_playout_move(playout, &state->inflow, input->now_ns, &head) != FW_OK)
        return (fw_standing_note){FW_STALE, true, NAN};
    fw_record record;
    fw_record_copy(&record, &playout->at);
    if (head.bracketed) fw_wave_blend(&record, &head.after, head.share);
    if ((head.bracketed || record.number != site->last_wave.number) && fw_wave_from_record(&record, wave))
        take(site, playout->first, &record, input, wave);
    input->silence_ns = fw_playout_silence(playout, &state->inflow, input->now_ns);
    return (fw_standing_note){(uint8_t)head.origin, fw_site_judge_hold(site, head.missed),
                              fw_milliseconds(head.age_ns)};
}

fw_standing_note fw_site_hear_wave(fw_site *site, fw_coupling_input *input, fw_wave *wave)
{
    fw_reader_state *state = (fw_reader_state *)FW_LOAD(&site->ends.intake.inflows[FW_COUPLING_STREAM]);
    bool held = state->playout.holds;
    fw_standing_note far;
    if (fw_time_fits(input->now_ns) && fw_site_prepare_hold(site, &state->playout, input->now_ns)) {
        far = hear_held(site, state, !held && site->last_wave.number > 0, input, wave);
    } else {
        hear_newest(site, &state->inflow, input, wave);
        bool dated = site->last_wave.number > 0 && fw_time_fits(input->now_ns);
        far = (fw_standing_note){input->arrived ? FW_RECEIVED : FW_PREDICTED, false,
                                 dated ? fw_milliseconds(input->now_ns - site->last_wave.local_ns) : NAN};
    }
    if (input->silence_ns > FW_TRUSTED_FOR_NS) far.origin = FW_STALE;
    return far;
}
