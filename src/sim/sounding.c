#include "sim/sounding.h"

#include "base/numbers.h"

#include <math.h>
#include <stdlib.h>

/* No site has these terms, so a site and a probe refuse each other. */
enum { TERMS = 0x70726231 };
enum { FRAME_PLAN = 0x30, FRAME_TICK };
enum { IS_TICK = 1, ENDED = 2, HAS_ALL = 4 };
enum { INDEX_BYTES = 3, NOTE_BYTES = 4, NOTES_IN_TICK = 4, NOTES_AFTERWARDS = 256 };
enum { NOTE_SHIFT = 4, NOTE_BIAS_US = 1 << 27 };

static const int64_t BETWEEN_OTHERS_NS = FW_MS(20); /* packets before and after the ticks */
static const int64_t SETTLE_EVERY_NS =
    FW_MS(500); /* so a packet may be overtaken by this much, or twice that */
static const int64_t PATIENCE_NS = FW_SECONDS(15), STOPPING_PATIENCE_NS = FW_SECONDS(3);

fw_sounding *fw_sounding_create(const fw_key *key, const uint8_t entropy[FW_NOISE_KEY])
{
    fw_sounding *sounding = calloc(1, sizeof *sounding);
    if (!sounding) return NULL;
    fw_link_init(&sounding->link, key, entropy, fw_site_def_default().rekey_after_ns);
    sounding->link.handshake.protocol = FW_PROTOCOL_PROBE;
    sounding->link.handshake.terms = TERMS;
    return sounding;
}

void fw_sounding_destroy(fw_sounding *sounding)
{
    if (!sounding) return;
    fw_tap_close(&sounding->tap);
    fw_link_wipe(&sounding->link);
    free(sounding->notes[0]);
    free(sounding);
}

fw_status fw_sounding_record(fw_sounding *sounding, fw_recorder *recorder, fw_error *error)
{
    return fw_tap_open(&sounding->tap, recorder, "link", NULL, error);
}

static bool adopt_plan(fw_sounding *sounding, double hz, int64_t ticks)
{
    if (!(hz >= FW_SOUNDING_LEAST_HZ && hz <= FW_SOUNDING_MOST_HZ) || ticks < 2 ||
        (double)ticks > FW_SOUNDING_MOST_SECONDS * hz + 1)
        return false;
    sounding->notes[0] = calloc(2 * (size_t)ticks, sizeof(uint32_t));
    if (!sounding->notes[0]) return false;
    sounding->notes[1] = sounding->notes[0] + ticks;
    sounding->hz = hz;
    sounding->planned = sounding->to_send = ticks;
    return true;
}

bool fw_sounding_call(fw_sounding *sounding, const fw_address *addresses, size_t count, double hz,
                      double seconds)
{
    memcpy(sounding->link.handshake.called, addresses, count * sizeof *addresses);
    sounding->link.handshake.called_count = count;
    sounding->calls = true;
    return adopt_plan(sounding, hz, fw_round(hz * seconds));
}

static uint32_t *notes_in(const fw_sounding *sounding)
{
    return sounding->notes[sounding->calls ? FW_BACK : FW_FORWARD];
}

static uint32_t *notes_out(const fw_sounding *sounding)
{
    return sounding->notes[sounding->calls ? FW_FORWARD : FW_BACK];
}

/* From an end's own start. */
static int64_t tick_ns(const fw_sounding *sounding, int64_t tick)
{
    return fw_round((double)tick * 1e9 / sounding->hz);
}

static void start(fw_sounding *sounding, int64_t now_ns)
{
    sounding->state = FW_SOUNDING_RUNNING;
    sounding->far_sites = sounding->link.far_sites;
    sounding->start_ns = sounding->progress_ns = sounding->settled_ns = now_ns;
}

static bool ended(const fw_sounding *sounding)
{
    return sounding->sent == sounding->to_send;
}

static bool has_all(const fw_sounding *sounding)
{
    return ended(sounding) && sounding->far_ended &&
           (int64_t)fw_sounding_ticks(sounding) >= fw_min(sounding->sent, sounding->far_sent);
}

static void record_tick(const fw_sounding *sounding, int64_t now_ns, bool outgoing, int64_t tick,
                        int64_t late_us, double age_ms)
{
    if (!sounding->tap.recorder) return;
    fw_update_note update = {.outgoing = outgoing,
                             .about = FW_ABOUT_STREAM,
                             .member = fw_link_diary_member(&sounding->diary, true),
                             .age_ms = age_ms};
    fw_tap_update(sounding->tap, now_ns, NAN, update, (fw_vec3){(double)tick, 1e-3 * (double)late_us, NAN},
                  (fw_vec3){NAN, NAN, NAN});
}

/* Of the tick that has just come. Stamps wrap sooner than a queue may drain, so only the first one is used.
 */
static double age_ms(fw_sounding *sounding, int64_t now_ns, int64_t tick, int64_t late_us)
{
    const fw_path_model *path = &sounding->link.path;
    int64_t since_start_ns = tick_ns(sounding, tick) + 1000 * late_us;
    if (sounding->highest == 0) {
        uint64_t stamp = (uint64_t)(now_ns / FW_STAMP_NS - path->meter.transit);
        int64_t sent = fw_unwrap(stamp, FW_STAMP_BITS, path->far_report_ns / FW_STAMP_NS);
        sounding->far_start_ns = sent * FW_STAMP_NS + FW_STAMP_NS / 2 - since_start_ns;
    }
    int64_t far_now_ns = now_ns + fw_clock_offset(&path->clock, now_ns);
    return path->timed ? fw_milliseconds(far_now_ns - sounding->far_start_ns - since_start_ns) : (double)NAN;
}

static void note_tick(fw_sounding *sounding, int64_t now_ns, int64_t tick, int64_t late_us)
{
    if (sounding->tap.recorder)
        record_tick(sounding, now_ns, false, tick, late_us, age_ms(sounding, now_ns, tick, late_us));
    int64_t transit_us = (now_ns - sounding->start_ns - tick_ns(sounding, tick)) / 1000 - late_us;
    uint32_t flags = FW_NOTE_ARRIVED | (tick < sounding->highest ? FW_NOTE_OVERTAKEN : 0U);
    if (tick >= sounding->settled)
        notes_in(sounding)[tick] =
            (uint32_t)fw_within(transit_us + NOTE_BIAS_US, 0, 2 * NOTE_BIAS_US - 1) << NOTE_SHIFT | flags;
    sounding->highest = fw_max(sounding->highest, tick + 1);
}

static void take_notes(fw_sounding *sounding, int64_t now_ns, int64_t first, fw_in *body)
{
    uint32_t *notes = notes_out(sounding);
    for (int64_t tick = first; tick < sounding->sent && body->left >= NOTE_BYTES; tick++) {
        uint32_t note = (uint32_t)fw_get_uint(body, NOTE_BYTES);
        if (!(note & FW_NOTE_FINAL) || notes[tick]) continue;
        notes[tick] = note;
        sounding->progress_ns = fw_max(sounding->progress_ns, now_ns);
    }
    while (sounding->known < sounding->sent && notes[sounding->known]) sounding->known++;
}

/* Gives the tick that the frame is, or -1. */
static int64_t on_tick_frame(fw_sounding *sounding, int64_t now_ns, fw_in *body)
{
    uint64_t flags = fw_get_uint(body, 1);
    int64_t sent = (int64_t)fw_get_uint(body, INDEX_BYTES), late_us = (int64_t)fw_get_uint(body, 4);
    int64_t settled = (int64_t)fw_get_uint(body, INDEX_BYTES),
            wanted = (int64_t)fw_get_uint(body, INDEX_BYTES);
    int64_t first = (int64_t)fw_get_uint(body, INDEX_BYTES), tick = flags & IS_TICK ? sent - 1 : -1;
    if (body->failed || sent > sounding->planned) return -1;
    if (sounding->state == FW_SOUNDING_WAITING && sounding->calls) start(sounding, now_ns);
    if (sounding->state != FW_SOUNDING_RUNNING) return -1;

    if (tick >= 0) note_tick(sounding, now_ns, tick, late_us);
    sounding->far_sent = fw_max(sounding->far_sent, sent);
    sounding->far_settled = fw_within(settled, sounding->far_settled, sounding->sent);
    sounding->offered = wanted;
    /* So that the last notes wait for one interval, not two. */
    if (flags & ENDED && !sounding->far_ended)
        sounding->settling = sounding->far_sent, sounding->settled_ns = now_ns;
    sounding->far_ended |= (flags & ENDED) != 0;
    sounding->far_has_all |= (flags & HAS_ALL) != 0;
    if (flags & ENDED) sounding->to_send = fw_within(sent, sounding->sent, sounding->to_send);
    take_notes(sounding, now_ns, first, body);
    return tick;
}

static void on_plan(fw_sounding *sounding, int64_t now_ns, fw_in *body)
{
    double hz = fw_get_double(body);
    int64_t ticks = (int64_t)fw_get_uint(body, INDEX_BYTES);
    /* The caller repeats it, so one that comes before the link carries can be passed over. */
    if (!sounding->planned && !body->failed && fw_link_carries(&sounding->link, now_ns) &&
        adopt_plan(sounding, hz, ticks))
        start(sounding, now_ns);
}

static void finish(fw_sounding *sounding)
{
    bool whole = sounding->state == FW_SOUNDING_RUNNING && has_all(sounding);
    sounding->state = !whole                                                     ? FW_SOUNDING_BROKEN
                      : (int64_t)fw_sounding_ticks(sounding) < sounding->planned ? FW_SOUNDING_STOPPED
                                                                                 : FW_SOUNDING_COMPLETE;
    fw_link_leave(&sounding->link);
}

void fw_sounding_receive(fw_sounding *sounding, int64_t now_ns, const fw_datagram *datagram)
{
    fw_link *link = &sounding->link;
    sounding->traffic.bytes_received += datagram->size + FW_IP_UDP_HEADERS;
    sounding->traffic.datagrams_received++;
    fw_packet packet;
    bool genuine = fw_link_receive(link, now_ns, datagram, &packet);
    if (sounding->state == FW_SOUNDING_RUNNING && link->far_sites != sounding->far_sites) finish(sounding);
    uint64_t tag = 0;
    if (datagram->size < sizeof tag || datagram->size > FW_MAX_DATAGRAM) return;
    memcpy(&tag, datagram->bytes + datagram->size - sizeof tag, sizeof tag);
    size_t slot = tag % FW_SOUNDING_TAGS;
    if (!genuine && tag && sounding->recent[slot].tag == tag &&
        sounding->recent[slot].tick >= sounding->settled)
        notes_in(sounding)[sounding->recent[slot].tick] |= FW_NOTE_DUPLICATED;

    fw_in frames = {packet.bytes, genuine ? packet.size : 0, false}, body;
    for (uint8_t type; fw_frame_next(&frames, &type, &body);) {
        fw_link_on_frame(link, now_ns, type, &body);
        if (type == FRAME_PLAN) on_plan(sounding, now_ns, &body);
        if (type != FRAME_TICK) continue;
        sounding->recent[slot].tag = tag;
        sounding->recent[slot].tick = on_tick_frame(sounding, now_ns, &body);
    }
}

static void settle(fw_sounding *sounding, int64_t now_ns)
{
    if (now_ns - sounding->settled_ns < SETTLE_EVERY_NS) return;
    while (sounding->settled < sounding->settling) notes_in(sounding)[sounding->settled++] |= FW_NOTE_FINAL;
    sounding->settling = sounding->far_sent;
    sounding->settled_ns = now_ns;
}

static bool should_finish(const fw_sounding *sounding, int64_t now_ns)
{
    int64_t patience_ns = sounding->stopping ? STOPPING_PATIENCE_NS : PATIENCE_NS;
    return (has_all(sounding) && sounding->far_has_all) || !fw_link_carries(&sounding->link, now_ns) ||
           (ended(sounding) && now_ns - sounding->progress_ns > patience_ns);
}

/* Asks for each missing stretch in turn, so that a lost request or answer holds back no other. */
static int64_t next_wanted(fw_sounding *sounding, int64_t asked)
{
    int64_t tick = fw_max(sounding->wanted + asked, sounding->known);
    while (tick < sounding->far_settled && notes_out(sounding)[tick]) tick++;
    return sounding->wanted = tick < sounding->far_settled ? tick : sounding->known;
}

static void write_tick_frame(fw_sounding *sounding, int64_t now_ns, fw_out *body)
{
    bool is_tick = !ended(sounding);
    int64_t late_ns = is_tick ? now_ns - sounding->start_ns - tick_ns(sounding, sounding->sent++) : 0;
    sounding->most_late_ns = fw_max(sounding->most_late_ns, late_ns);
    if (is_tick) {
        sounding->progress_ns = now_ns;
        record_tick(sounding, now_ns, true, sounding->sent - 1, late_ns / 1000, 0);
    }
    fw_put_uint(
        body, (is_tick ? IS_TICK : 0U) | (ended(sounding) ? ENDED : 0U) | (has_all(sounding) ? HAS_ALL : 0U),
        1);
    fw_put_uint(body, (uint64_t)sounding->sent, INDEX_BYTES);
    fw_put_uint(body, (uint64_t)(late_ns / 1000), 4);
    fw_put_uint(body, (uint64_t)sounding->settled, INDEX_BYTES);
    fw_put_uint(body, (uint64_t)next_wanted(sounding, sounding->far_ended ? NOTES_AFTERWARDS : NOTES_IN_TICK),
                INDEX_BYTES);
    fw_put_uint(body, (uint64_t)sounding->offered, INDEX_BYTES);
    /* Ticks are padded to one size. */
    int64_t count = is_tick ? NOTES_IN_TICK : fw_min(NOTES_AFTERWARDS, sounding->settled - sounding->offered);
    for (int64_t i = 0; i < count; i++)
        fw_put_uint(body, sounding->offered < sounding->settled ? notes_in(sounding)[sounding->offered++] : 0,
                    NOTE_BYTES);
}

static int64_t own_deadline(const fw_sounding *sounding)
{
    if (sounding->state == FW_SOUNDING_RUNNING && !ended(sounding))
        return sounding->start_ns + tick_ns(sounding, sounding->sent);
    bool proposes =
        sounding->state == FW_SOUNDING_WAITING && sounding->calls && fw_link_is_up(&sounding->link);
    return proposes || sounding->state == FW_SOUNDING_RUNNING ? sounding->sent_ns + BETWEEN_OTHERS_NS
                                                              : FW_NEVER;
}

static void add_own_frame(fw_sounding *sounding, int64_t now_ns, fw_packet *packet)
{
    uint8_t bytes[FW_MAX_FRAME_BODY];
    fw_out body = FW_OUT(bytes);
    if (sounding->state == FW_SOUNDING_RUNNING) {
        write_tick_frame(sounding, now_ns, &body);
    } else {
        fw_put_double(&body, sounding->hz);
        fw_put_uint(&body, (uint64_t)sounding->planned, INDEX_BYTES);
    }
    fw_packet_add(packet, sounding->state == FW_SOUNDING_RUNNING ? FRAME_TICK : FRAME_PLAN, &body);
    sounding->sent_ns = now_ns;
}

static bool next_datagram(fw_sounding *sounding, int64_t now_ns, fw_datagram *datagram)
{
    if (sounding->state == FW_SOUNDING_RUNNING) {
        settle(sounding, now_ns);
        if (should_finish(sounding, now_ns)) finish(sounding);
    }
    if (fw_link_transmit(&sounding->link, now_ns, datagram)) return true;
    fw_packet packet;
    fw_packet_clear(&packet);
    bool due = now_ns >= own_deadline(sounding);
    fw_link_fill(&sounding->link, now_ns, due, &packet);
    if (due) add_own_frame(sounding, now_ns, &packet);
    if (packet.size > 0) fw_link_seal(&sounding->link, now_ns, &packet, datagram);
    return packet.size > 0;
}

bool fw_sounding_transmit(fw_sounding *sounding, int64_t now_ns, fw_datagram *datagram)
{
    if (sounding->tap.recorder)
        fw_link_diary_keep(&sounding->diary, &sounding->link, sounding->tap, now_ns, sounding->traffic);
    if (!next_datagram(sounding, now_ns, datagram)) return false;
    sounding->traffic.bytes_sent += datagram->size + FW_IP_UDP_HEADERS;
    sounding->traffic.datagrams_sent++;
    return true;
}

int64_t fw_sounding_deadline(const fw_sounding *sounding)
{
    return fw_min(own_deadline(sounding), fw_link_deadline(&sounding->link));
}

void fw_sounding_stop(fw_sounding *sounding, int64_t now_ns)
{
    if (sounding->stopping) return;
    sounding->stopping = true;
    sounding->to_send = sounding->sent;
    sounding->progress_ns = now_ns;
    if (sounding->state == FW_SOUNDING_WAITING) finish(sounding);
}

bool fw_sounding_is_over(const fw_sounding *sounding)
{
    fw_link_state link = sounding->link.state;
    return sounding->state > FW_SOUNDING_RUNNING && (link == FW_LINK_CLOSED || link == FW_LINK_LEFT) &&
           !sounding->link.owes_goodbye;
}

size_t fw_sounding_ticks(const fw_sounding *sounding)
{
    return (size_t)fw_min(sounding->known, sounding->settled);
}

fw_transit fw_sounding_transit(const fw_sounding *sounding, size_t tick)
{
    fw_transit transit = {(double)tick_ns(sounding, (int64_t)tick), {NAN, NAN}};
    for (int way = 0; way < 2; way++) {
        uint32_t note = sounding->notes[way][tick];
        if (note & FW_NOTE_ARRIVED)
            transit.delay_ns[way] = 1e3 * ((double)(note >> NOTE_SHIFT) - NOTE_BIAS_US);
    }
    return transit;
}
