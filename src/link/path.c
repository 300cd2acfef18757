#include "link/path.h"

#include "base/numbers.h"

#include <math.h>

/* A packet counts as lost once it is this much later than one sent after it. */
static const int64_t COUNT_EVERY_NS = FW_MS(90);
static const int64_t LONGEST_DETOUR_NS = FW_SECONDS(2);
static const double COUNT_MEMORY_S = 2, LONGEST_MEMORY_S = 8, WANTED_PACKETS = 600, THROUGHPUT_MEMORY_S = 0.5;
static const double DOUBT_LOSSES = 20, BUSY_KBIT_PER_S = 200;
static const double DELAY_GAIN = 1.0 / 8, JITTER_GAIN = 1.0 / 16;
static const double COUNT_STEPS = 8; /* per packet, on the wire */
enum { LONGEST_RUN = 64 };           /* the rest of a longer run is an outage, which repeats cannot mend */

static void note_throughput(fw_direction *direction, uint64_t bytes, double seconds)
{
    double gain = direction->kbit_per_s > 0 ? seconds / (THROUGHPUT_MEMORY_S + seconds) : 1;
    direction->kbit_per_s += gain * ((double)bytes * 8e-3 / seconds - direction->kbit_per_s);
}

static void count_loss(fw_path_model *path, const fw_window *window)
{
    fw_direction *in = &path->in;
    int64_t first = fw_max(path->counted, window->highest - FW_WINDOW_PACKETS) + 1;
    in->lost_ever += (uint64_t)(first - path->counted - 1);
    for (int64_t counter = first; counter <= path->settling; counter++) {
        path->run = fw_window_has(window, counter) ? 0 : path->run + 1;
        in->lost_ever += path->run > 0;
        if (path->run > LONGEST_RUN) continue;
        in->packets += 1;
        in->lost += path->run > 0;
        in->runs += path->run == 1;
    }
    path->counted = fw_max(path->settling, first - 1);
    path->settling = window->highest;
}

void fw_path_on_packet(fw_path_model *path, const fw_window *window, int64_t now_ns, int64_t counter,
                       uint64_t stamp, size_t size)
{
    if (path->counted == 0) {
        path->counted = path->settling = counter;
        path->counted_ns = now_ns;
    }
    fw_meter_note(&path->meter, now_ns, stamp, size + FW_IP_UDP_HEADERS);
    /* At high rates, counters would leave the window before a report judged them. */
    if (counter - path->settling > FW_WINDOW_PACKETS / 4) count_loss(path, window);
}

void fw_path_on_detour(fw_path_model *path, int64_t now_ns, uint64_t stamp)
{
    int64_t longer = fw_meter_transit(&path->meter, now_ns, stamp) - fw_meter_least(&path->meter);
    path->in.detour_ns = fw_within(longer * FW_STAMP_NS, path->in.detour_ns, LONGEST_DETOUR_NS);
}

static void count(fw_path_model *path, const fw_window *window, int64_t now_ns)
{
    if (path->counted == 0 || now_ns - path->counted_ns < COUNT_EVERY_NS) return;
    fw_direction *in = &path->in;
    double seconds = fw_seconds(now_ns - path->counted_ns);
    double memory_s = in->packets < WANTED_PACKETS ? LONGEST_MEMORY_S : COUNT_MEMORY_S,
           kept = memory_s / (memory_s + seconds);
    in->packets *= kept, in->lost *= kept, in->runs *= kept;
    in->detour_ns = fw_round((double)in->detour_ns * COUNT_MEMORY_S / (COUNT_MEMORY_S + seconds));
    count_loss(path, window);

    note_throughput(in, path->meter.bytes - path->bytes_counted, seconds);
    path->bytes_counted = path->meter.bytes;
    path->counted_ns = now_ns;
}

void fw_path_write_report(fw_path_model *path, const fw_window *window, int64_t now_ns, fw_out *body)
{
    count(path, window, now_ns);
    fw_put_time(body, now_ns);
    fw_put_varint(body, (uint64_t)window->highest);
    if (!path->reported_to) return;
    fw_put_time(body, path->far_report_ns);
    fw_put_time(body, fw_max(now_ns - path->far_report_heard_ns, 0));
    fw_put_varint(body, (uint64_t)fw_round(path->in.packets * COUNT_STEPS));
    fw_put_varint(body, (uint64_t)fw_round(path->in.lost * COUNT_STEPS));
    fw_put_varint(body, (uint64_t)fw_round(path->in.runs * COUNT_STEPS));
    fw_put_varint(body, path->in.lost_ever);
    fw_put_uint(body, path->meter.bytes, 4);
    fw_put_uint(body, (uint64_t)fw_meter_least(&path->meter), FW_STAMP_BITS / 8);
    fw_put_varint(body, (uint64_t)fw_round(path->meter.jitter));
}

static void note_delay(fw_direction *direction, int64_t delay_ns, bool first)
{
    double delay = (double)fw_within(delay_ns, 0, FW_SECONDS(60));
    if (first) direction->delay_ns = direction->last_delay_ns = delay;
    direction->delay_ns += DELAY_GAIN * (delay - direction->delay_ns);
    direction->jitter_ns += JITTER_GAIN * (fabs(delay - direction->last_delay_ns) - direction->jitter_ns);
    direction->last_delay_ns = delay;
}

static fw_feedback read_feedback(const fw_feedback *last, int64_t far_sent_ns, fw_in *body)
{
    fw_feedback feedback = {.far_ns = far_sent_ns};
    feedback.bytes = last->bytes + (uint32_t)(fw_get_uint(body, 4) - last->bytes);
    feedback.transit_ns = FW_STAMP_NS * fw_unwrap(fw_get_uint(body, FW_STAMP_BITS / 8), FW_STAMP_BITS,
                                                  last->transit_ns / FW_STAMP_NS);
    feedback.jitter_ns = FW_STAMP_NS * fw_min(fw_get_varint(body), 1 << FW_STAMP_BITS);
    return feedback;
}

/* At least: a transit in stamps may be one short. They wrap, but no trip is a lap slower than another. */
static int64_t slower_by(int64_t transit_ns, int64_t least_stamps)
{
    return fw_max(transit_ns - FW_STAMP_NS * fw_unwrap((uint64_t)least_stamps + 1, FW_STAMP_BITS,
                                                       transit_ns / FW_STAMP_NS),
                  0);
}

bool fw_path_is_busy(const fw_path_model *path)
{
    return path->out.kbit_per_s >= BUSY_KBIT_PER_S && path->in.kbit_per_s >= BUSY_KBIT_PER_S;
}

/* Every packet has a stamp, so both meters know a quicker trip than the report's. At a low rate theirs may be
 * seconds old. */
static fw_clock_slack find_slack(const fw_path_model *path, int64_t out_ns, int64_t in_ns)
{
    fw_clock_slack slack = {fw_path_is_busy(path), slower_by(out_ns, path->feedback.transit_ns / FW_STAMP_NS),
                            slower_by(in_ns, fw_meter_least(&path->meter))};
    slack.known &= fw_max(slack.out_ns, slack.in_ns) < FW_SECONDS(1);
    return slack;
}

static void read_echo(fw_path_model *path, int64_t now_ns, int64_t far_sent_ns, fw_in *body)
{
    int64_t sent_ns = fw_get_time(body), held_ns = fw_get_time(body);
    fw_direction out = path->out;
    out.packets = (double)fw_get_varint(body) / COUNT_STEPS;
    out.lost = fmin((double)fw_get_varint(body) / COUNT_STEPS, out.packets);
    out.runs = fmin((double)fw_get_varint(body) / COUNT_STEPS, out.lost);
    out.lost_ever = (uint64_t)fw_get_varint(body);
    fw_feedback last = path->feedback, feedback = read_feedback(&last, far_sent_ns, body);
    if (body->failed || sent_ns > now_ns || held_ns > far_sent_ns) return;
    if (last.far_ns > 0 && far_sent_ns > last.far_ns)
        note_throughput(&out, feedback.bytes - last.bytes, fw_seconds(far_sent_ns - last.far_ns));
    path->out = out;
    path->feedback = feedback;
    if (held_ns > FW_SECONDS(2)) return; /* skew would spoil so slow an exchange */

    fw_clock_exchange(&path->clock, sent_ns, far_sent_ns - held_ns, far_sent_ns, now_ns,
                      find_slack(path, far_sent_ns - held_ns - sent_ns, now_ns - far_sent_ns));
    int64_t offset_ns = fw_clock_offset(&path->clock, now_ns);
    note_delay(&path->in, now_ns + offset_ns - far_sent_ns, !path->timed);
    if (!path->timed || sent_ns > path->echoed_ns)
        note_delay(&path->out, far_sent_ns - held_ns - offset_ns - sent_ns, !path->timed);
    path->echoed_ns = sent_ns;
    path->trip_ns = fw_within(now_ns - sent_ns - held_ns, 0, FW_SECONDS(60));
    path->timed = true;
}

void fw_path_read_report(fw_path_model *path, int64_t now_ns, fw_in *body)
{
    int64_t far_sent_ns = fw_get_time(body), far_highest = fw_get_varint(body);
    if (body->failed || (path->reported_to && far_sent_ns < path->far_report_ns)) return;
    path->far_highest = fw_max(path->far_highest, far_highest);
    path->far_report_ns = far_sent_ns;
    path->far_report_heard_ns = now_ns;
    path->reported_to = true;
    if (body->left > 0) read_echo(path, now_ns, far_sent_ns, body);
}

fw_outlook fw_path_outlook(const fw_path_model *path)
{
    const fw_direction *out = &path->out, *in = &path->in;
    double loss = (out->lost + 1) / (out->packets + 4);
    /* Losses are taken to be independent until enough of them say otherwise. */
    double loss_after_loss =
        fmax(loss, (out->lost - out->runs + DOUBT_LOSSES * loss) / (out->lost + DOUBT_LOSSES));
    double trip_ns = out->delay_ns + in->delay_ns + 2 * (out->jitter_ns + in->jitter_ns);
    return (fw_outlook){
        .loss = loss,
        .loss_after_loss = loss_after_loss,
        .burst = (out->lost + 1) / (out->runs + 1),
        .jitter_ns = path->feedback.jitter_ns,
        .answer_within_ns = path->timed ? fw_round(trip_ns) + out->detour_ns + in->detour_ns : FW_MS(200),
    };
}

unsigned fw_outlook_repeats(const fw_outlook *outlook, double tolerated, unsigned most)
{
    unsigned repeats = 0;
    double missing = outlook->loss;
    for (; missing > tolerated && repeats < most; repeats++) missing *= outlook->loss_after_loss;
    return repeats;
}

static fw_path describe(const fw_direction *direction)
{
    return (fw_path){
        .delay_ns = fw_round(direction->delay_ns),
        .jitter_ns = fw_round(direction->jitter_ns),
        .loss = direction->packets > 0 ? direction->lost / direction->packets : 0,
        .burst = direction->runs > 0.1 ? direction->lost / direction->runs : 0,
        .kbit_per_s = direction->kbit_per_s,
    };
}

void fw_path_describe(const fw_path_model *path, int64_t now_ns, fw_site_status *status)
{
    status->out = describe(&path->out);
    status->in = describe(&path->in);
    status->round_trip_ns = status->out.delay_ns + status->in.delay_ns;
    status->clock_offset_ns = fw_clock_offset(&path->clock, now_ns);
    status->clock_skew_ppm = path->clock.skew * 1e6;
    status->packets_lost_out = path->out.lost_ever;
    status->packets_lost_in = path->in.lost_ever;
}
