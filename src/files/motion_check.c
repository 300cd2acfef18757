#include "files/motion_check.h"

#include "base/numbers.h"
#include "base/vec.h"
#include "files/bounds.h"

/* What a stream can carry. */
#define MAX_POSITION_M 2000
#define MAX_FORCE_N 2000000

/* What is believed without a stated unit. The slowest spacing is 0.2 s, less a margin for rounding. */
#define SLOWEST_SPACING_NS 199.999e6
#define FASTEST_SPACING_NS 9.999e3
#define LIKELY_POSITION_M 10
#define LIKELY_SPEED_M_PER_S 4
#define LIKELY_FORCE_N 1000
/* Long enough that sensor noise and timestamp jitter do not count as speed. */
#define SPEED_WINDOW_NS FW_MS(50)

/* A logger that stamps rows as it empties a queue leaves most of them almost no time apart, between gaps
 * that keep coming. A few pauses or stalls in a sound recording do not look like that. */
static bool comes_in_bursts(const double *times, size_t count, double ns_per_unit)
{
    double mean = times[count - 1] / (double)(count - 1), close = fmin(mean / 5, 200e3 / ns_per_unit);
    size_t crowded = 0, gaps = 0;
    for (size_t i = 1; i < count; i++) {
        crowded += times[i] - times[i - 1] < close;
        gaps += times[i] - times[i - 1] > 2 * mean;
    }
    return 4 * crowded > 3 * count && gaps >= 3 && gaps >= count / 1000;
}

/* 1000 for 994, since devices run at round rates. */
static double round_rate(double hz)
{
    double step = pow(10, floor(log10(hz))) / 2, nearest = round(hz / step) * step;
    return fabs(nearest - hz) < 0.03 * hz ? nearest : hz;
}

/* Returns the likeliest nanoseconds per unit, or 0 if the time column says too little. */
static double judge_times(size_t count, const fw_motion_plan *plan, const fw_motion_notes *notes,
                          fw_needs *needs)
{
    static const char *const units[] = {"s", "ms", "us", "ns"};
    double scale = plan->scale[FW_ROLE_TIME];
    if (count < 2) return scale;
    double spacing = notes->times[count - 1] / (double)(count - 1);
    bool assumed = !plan->stated[FW_OF_TIME];
    size_t unit = 0;
    for (; assumed && unit + 1 < FW_COUNT(units) && spacing * scale >= SLOWEST_SPACING_NS; unit++)
        scale /= 1000;

    double hz = spacing > 0 ? 1e9 / (spacing * scale) : 0;
    fw_phrase rate =
        hz > 1e-3 && hz <= FW_MAX_INPUT_HZ ? fw_show_number(round_rate(hz)) : (fw_phrase){"RATE"};
    if (notes->repeat_line)
        fw_need(needs, notes->repeat_line,
                "the time is the same as in the row before: if rows are evenly spaced, give --input-hz %s",
                rate.text);
    else if (comes_in_bursts(notes->times, count, scale))
        fw_need(
            needs, notes->first_line,
            "timestamps come in bursts, which would make the motion jerk: if rows are evenly spaced, give "
            "--input-hz %s",
            rate.text);
    else if (unit)
        fw_need(needs, notes->first_line,
                "rows are %s apart in time, too slow for seconds: give --time-unit %s (which makes %s Hz), "
                "or s if "
                "that is right",
                fw_show_number(spacing).text, units[unit], rate.text);
    else if (hz > FW_MAX_INPUT_HZ * 1.001)
        fw_need(needs, notes->first_line,
                "rows come at %s Hz, over the limit of %d: check --time-unit, or give --input-hz",
                fw_show_number(hz).text, (int)FW_MAX_INPUT_HZ);
    else if (assumed && spacing * scale < FASTEST_SPACING_NS)
        fw_need(needs, notes->first_line,
                "rows are %s apart in time, too fast for seconds: give --input-hz, or --time-unit s if that "
                "is right",
                fw_show_number(spacing).text);
    else return scale;
    return unit || (spacing * scale >= FASTEST_SPACING_NS) ? scale : 0;
}

/* Returns whether the rows now have times, if only by a guess at the unit. */
static bool set_times(fw_motion *motion, const fw_motion_plan *plan, const fw_motion_notes *notes,
                      fw_needs *needs)
{
    size_t count = motion->row_count;
    double scale = notes->times         ? judge_times(count, plan, notes, needs)
                   : plan->input_hz > 0 ? 1e9 / plan->input_hz
                                        : 0;
    if (scale == 0) return false;
    if ((notes->times ? notes->times[count - 1] : (double)(count - 1)) * scale > FW_FILE_MAX_NS) {
        fw_need(needs, notes->last_line, "the recording is longer than the limit of %d hours: check %s",
                FW_FILE_MAX_HOURS, notes->times ? "--time-unit" : "--input-hz");
        return false;
    }
    for (size_t i = 1; i < count; i++) {
        int64_t time_ns = fw_round((notes->times ? notes->times[i] : (double)i) * scale);
        motion->rows[i].time_ns = fw_max(time_ns, motion->rows[i - 1].time_ns + 1);
    }
    return true;
}

/* The highest speed kept up through two windows running, so that one jump in the data does not count. */
static double top_speed_m_per_s(const fw_motion *motion)
{
    const fw_motion_row *from = motion->rows;
    double top = 0, before = 0;
    for (const fw_motion_row *row = from; row < motion->rows + motion->row_count; row++) {
        if (row->time_ns - from->time_ns < SPEED_WINDOW_NS) continue;
        double speed =
            fw_distance(row->position_m, from->position_m) / fw_seconds(row->time_ns - from->time_ns);
        top = fmax(top, fmin(speed, before));
        before = speed;
        from = row;
    }
    return top;
}

static void judge_positions(const fw_motion *motion, bool timed, const fw_motion_plan *plan,
                            const fw_motion_notes *notes, fw_needs *needs)
{
    fw_peak peak = notes->position_m;
    if (plan->stated[FW_OF_LENGTH]) {
        if (peak.size > MAX_POSITION_M)
            fw_need(needs, peak.line, "a position of %s m is over the limit of %d m: check --length-unit",
                    fw_show_number(peak.size).text, MAX_POSITION_M);
        return;
    }
    double speed = timed ? top_speed_m_per_s(motion) : 0;
    if (peak.size > LIKELY_POSITION_M)
        fw_need(needs, peak.line, "a position of %s is too far for metres: give --length-unit, perhaps %s",
                fw_show_number(peak.size).text, peak.size > 3000 ? "um" : "mm or cm");
    else if (speed > LIKELY_SPEED_M_PER_S)
        fw_need(needs, notes->first_line,
                "taken as metres, positions move at %s m/s, too fast for an arm: give --length-unit (cm, mm, "
                "metres "
                "per unit such as 1/32.5, or m if that is right)",
                fw_show_number(speed).text);
}

void fw_motion_settle(fw_motion *motion, const fw_motion_plan *plan, const fw_motion_notes *notes,
                      fw_needs *needs)
{
    bool timed = set_times(motion, plan, notes, needs);
    judge_positions(motion, timed, plan, notes, needs);
    fw_peak peak = notes->force_n;
    if (!plan->stated[FW_OF_FORCE] && peak.size > LIKELY_FORCE_N)
        fw_need(needs, peak.line,
                "a force of %s is too strong for newtons: give --force-unit mN, or N if that is right",
                fw_show_number(peak.size).text);
    else if (peak.size > MAX_FORCE_N)
        fw_need(needs, peak.line, "a force of %s N is over the limit of %d N: check --force-unit",
                fw_show_number(peak.size).text, MAX_FORCE_N);
}
