/* A site's held delay. The playout does the holding. */
#include "site/site.h"

fw_status fw_site_hold_delay(fw_site *site, int64_t now_ns, int64_t hold_ns)
{
    if (!fw_hold_valid(hold_ns) || !fw_time_fits(now_ns)) return FW_ERR_INVALID;
    if (hold_ns > 0 && site->transport->protocol == FW_PROTOCOL_ALPHAN) return FW_ERR_PROTOCOL;
    FW_STORE(&site->hold.hold_ns, hold_ns);
    fw_tap_hold(site->tap, now_ns, NAN, 0, hold_ns);
    return FW_OK;
}

fw_hold_status fw_site_get_hold(const fw_site *site)
{
    return fw_hold_describe(&site->hold);
}

bool fw_site_prepare_hold(fw_site *site, fw_playout *playout, int64_t now_ns)
{
    int64_t hold_ns = FW_LOAD(&site->hold.hold_ns);
    if (hold_ns > 0 || site->tap.recorder) FW_STORE(&site->latest_ns, now_ns);
    playout->holds |= hold_ns > 0;
    playout->releases = hold_ns == 0;
    if (!playout->holds && FW_LOAD(&site->hold.missed)) FW_STORE(&site->hold.missed, false);
    if (hold_ns > 0) playout->held_ns = hold_ns - FW_LOAD(&site->offset_ns);
    return playout->holds;
}

bool fw_site_judge_hold(fw_site *site, bool missed)
{
    missed |= !FW_LOAD(&site->synchronised);
    fw_hold_count(&site->hold, missed);
    return missed;
}
