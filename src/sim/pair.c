#include "sim/pair.h"

#include "base/numbers.h"
#include "recorder/recorder.h"
#include "site/site.h"

#include <sodium.h>
#include <stdlib.h>

fw_pair_def fw_pair_def_default(uint64_t seed, const fw_lane_def *network)
{
    fw_pair_def def = {.seed = seed};
    fw_random random = {~seed};
    fw_site_def site = fw_site_def_default();
    fw_random_fill(&random, site.key.bytes, sizeof site.key.bytes);
    for (int side = 0; side < 2; side++)
        def.sides[side] = (fw_side_def){site, *network, (int64_t)(fw_random_bits(&random) >> 14), 0};
    return def;
}

void fw_pair_def_choose(fw_pair_def *def, fw_protocol protocol, const fw_protocol_settings *settings)
{
    for (int side = 0; side < 2; side++) {
        def->sides[side].site.protocol = protocol;
        if (settings) def->sides[side].site.settings = *settings;
    }
}

fw_status fw_pair_restart(fw_pair *pair, int side, fw_error *error)
{
    fw_side *own = &pair->sides[side];
    uint8_t entropy[FW_NOISE_KEY];
    fw_random_fill(&pair->random, entropy, sizeof entropy);
    fw_site_destroy(own->site);
    fw_status status = fw_site_create_seeded(&own->def.site, entropy, &own->site, error);
    fw_recorder_set_clock(own->def.site.recorder, (fw_site_clock){own->def.clock_start_ns, pair->log_ns,
                                                                  own->def.clock_skew_ppm * 1e-6});
    if (status != FW_OK || side == FW_LISTENER) return status;
    return fw_site_call(own->site, &pair->sides[FW_LISTENER].address, 1);
}

fw_status fw_pair_init(fw_pair *pair, const fw_pair_def *def, fw_error *error)
{
    *pair = (fw_pair){.random = {def->seed}, .log_ns = fw_recorder_time(def->sides[0].site.recorder)};
    for (int side = 0; side < 2; side++) {
        pair->sides[side] = (fw_side){.def = def->sides[side], .address.port = (uint16_t)(1 + side)};
        fw_lane_init(&pair->sides[side].lane, &def->sides[side].lane, fw_random_bits(&pair->random));
    }
    fw_status status = sodium_init() < 0 ? FW_ERR_SYSTEM : fw_pair_restart(pair, FW_CALLER, error);
    return status == FW_OK ? fw_pair_restart(pair, FW_LISTENER, error) : status;
}

void fw_pair_free(fw_pair *pair)
{
    for (int side = 0; side < 2; side++) {
        fw_site_destroy(pair->sides[side].site);
        fw_lane_free(&pair->sides[side].lane);
    }
}

void fw_pair_watch(fw_pair *pair)
{
    pair->unwatched = false;
    for (int side = 0; side < 2; side++) fw_site_publish(pair->sides[side].site, fw_pair_clock(pair, side));
}

static void serve(fw_pair *pair, int side)
{
    fw_side *own = &pair->sides[side];
    int64_t now_ns = fw_pair_clock(pair, side);
    fw_datagram datagram;
    for (fw_flight *flight; (flight = fw_lane_take(&pair->sides[!side].lane, pair->now_ns)); free(flight)) {
        if (own->frozen || flight->to.port != own->address.port) continue;
        fw_flight_open(flight, &datagram);
        fw_site_receive(own->site, now_ns, &datagram);
    }
    while (!own->frozen && fw_site_next_datagram(own->site, now_ns, &datagram)) {
        pair->hash = fw_hash_datagram(pair->hash, pair->now_ns, &datagram);
        fw_lane_offer(&own->lane, pair->now_ns, &own->address, &datagram.address, datagram.bytes,
                      datagram.size);
    }
}

static int64_t site_due_ns(const fw_pair *pair, int side)
{
    const fw_side *own = &pair->sides[side];
    return own->frozen ? FW_NEVER
                       : pair->now_ns + fw_max(fw_site_deadline(own->site) - fw_pair_clock(pair, side), 0);
}

void fw_pair_run(fw_pair *pair, int64_t duration_ns)
{
    int64_t end_ns = pair->now_ns + duration_ns;
    int64_t own_ns[2] = {site_due_ns(pair, FW_CALLER), site_due_ns(pair, FW_LISTENER)},
            served_ns[2] = {-1, -1};
    for (;;) {
        int64_t due_ns[2] = {fw_min(own_ns[0], fw_lane_deadline(&pair->sides[1].lane)),
                             fw_min(own_ns[1], fw_lane_deadline(&pair->sides[0].lane))};
        int side = due_ns[FW_LISTENER] < due_ns[FW_CALLER];
        if (due_ns[side] > end_ns) break;
        pair->now_ns = due_ns[side];
        serve(pair, side);
        own_ns[side] = site_due_ns(pair, side);
        if (!pair->sides[side].frozen) served_ns[side] = fw_pair_clock(pair, side);
    }
    pair->now_ns = end_ns;
    for (int side = 0; side < 2; side++)
        fw_recorder_advance(pair->sides[side].def.site.recorder, pair->log_ns + end_ns, true);
    for (int side = 0; side < 2 && !pair->unwatched; side++)
        if (served_ns[side] >= 0) fw_site_publish(pair->sides[side].site, served_ns[side]);
}
