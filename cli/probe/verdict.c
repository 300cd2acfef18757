#include "probe/verdict.h"

#include <math.h>

enum { HELD_ROOM_KBIT = 1400 }; /* at its peak, with two hands on one object */

static const char *const GRADES[] = {"good", "fair", "poor"};
static const struct {
    const char *name, *label;
} USES[FW_USES] = {{"coupling", "Hand to hand"},
                   {"carrying", "Carrying objects"},
                   {"streaming", "Streaming motion"},
                   {"watching", "Watching a room"}};

/* To two figures, since it was measured on one device. */
static double rough(double value)
{
    double step = value >= 1000 ? 100 : 10;
    return round(value / step) * step;
}

static void print_cause(const fw_advice *advice, fw_cause cause, FILE *to)
{
    double felt = advice->felt[cause];
    if (cause == FW_BY_DELAY) fprintf(to, "a delay of %.0f ms", felt);
    if (cause == FW_BY_SILENCE) fprintf(to, "silences for %.1f %% of the time", 100 * felt);
    if (cause == FW_BY_LOSS) fprintf(to, "%.0f %% loss", 100 * felt);
    if (cause == FW_BY_RATE)
        fprintf(to, advice->limited ? "a limit of %.0f kbit/s" : "a test of only %.0f kbit/s", felt);
}

static void print_use(const fw_advice *advice, fw_use use, FILE *to)
{
    fw_fitness grade = advice->overall[use];
    fprintf(to, "  %-20s%s", USES[use].label, GRADES[grade]);
    const char *joint = ", because of ";
    for (fw_cause cause = 0; cause < FW_CAUSES && grade != FW_GOOD; cause++) {
        if (advice->grades[use][cause] != grade) continue;
        fputs(joint, to);
        print_cause(advice, cause, to);
        joint = " and ";
    }
    double stiffness = rough(advice->stiffness_n_per_m);
    if (use == FW_USE_COUPLING && stiffness == 0) fputs(": a far wall is not felt as one", to);
    else if (use == FW_USE_COUPLING)
        fprintf(to, ": a far wall feels like %.0f N/m, and gives %.1f mm to 1 N", stiffness, 1e3 / stiffness);
    fputc('\n', to);
}

static void print_settings(const fw_advice *advice, FILE *to)
{
    fprintf(to, "\nSettings\n  %-20s%s\n", "Rooms",
            advice->architecture == FW_ARCHITECTURE_TURNS
                ? "--architecture turns: take turns, rather than hold one object together"
            : advice->any_architecture ? "--architecture shared, the default; the others work too"
                                       : "--architecture shared, the default");
    fprintf(to, "  %-20s%s\n", "send",
            advice->thin ? "--thin, which needs a fifth of the rate or less"
                         : "without --thin: the path carries an exact stream");
    fprintf(to, "  %-20s--playout %s", "recv",
            advice->unbuffered ? "off, for the least lag" : "adaptive, the default");
    if (advice->buffer_ms <= FW_ADVICE_MOST_BUFFER_MS)
        fprintf(to, "; --playout %.0f for a constant lag", advice->buffer_ms);
    fprintf(to, "\n  %-20s", "A constant delay");
    if (advice->hold_ms <= FW_ADVICE_MOST_HOLD_MS && advice->in_gaps >= FW_MAY_MISS)
        fprintf(to,
                "cannot be held on 99.9 %%: %.1f %% of the ticks fall in gaps; --hold-delay %.0f holds the "
                "rest\n",
                100 * advice->in_gaps, advice->hold_ms);
    else if (advice->hold_ms <= FW_ADVICE_MOST_HOLD_MS)
        fprintf(to, "--hold-delay %.0f or more is long enough for 99.9 %% of the ticks\n", advice->hold_ms);
    else if (!isnan(advice->hold_ms))
        fprintf(to, "cannot be held: it would take %.0f ms, and --hold-delay ends at %d\n", advice->hold_ms,
                FW_ADVICE_MOST_HOLD_MS);
    else if (advice->fitting_hz >= FW_SOUNDING_LEAST_HZ)
        fprintf(to, "is hidden by the rate limit; for a stream that slow, probe again with --hz %.0f\n",
                advice->fitting_hz);
    else fputs("cannot be held on so narrow a path\n", to);
    if (advice->hold_ms <= FW_ADVICE_MOST_HOLD_MS && advice->felt[FW_BY_RATE] < HELD_ROOM_KBIT)
        fprintf(to, "  %-20sat up to %.0f kbit/s. A held room sends %d; test that with --hz %.0f.\n", "",
                advice->felt[FW_BY_RATE], HELD_ROOM_KBIT,
                100 * ceil(HELD_ROOM_KBIT / (FW_SOUNDING_PACKET_BYTES * 0.8)));
}

void cli_print_verdict(const fw_advice *advice, FILE *to)
{
    fputs("\nWhat it is good for\n", to);
    for (fw_use use = 0; use < FW_USES; use++) print_use(advice, use, to);
    print_settings(advice, to);
}

static double settable(double value_ms, double most_ms)
{
    return value_ms <= most_ms ? value_ms : (double)NAN;
}

void cli_add_verdict(json_t *figures, const fw_advice *advice)
{
    json_t *uses = json_object(), *settings = json_object();
    for (fw_use use = 0; use < FW_USES; use++) cli_text(uses, USES[use].name, GRADES[advice->overall[use]]);
    json_object_set_new(figures, "good_for", uses);
    cli_figure(figures, "stiffness_n_per_m", rough(advice->stiffness_n_per_m));
    cli_text(settings, "architecture", advice->architecture == FW_ARCHITECTURE_TURNS ? "turns" : "shared");
    json_object_set_new(settings, "thin", json_boolean(advice->thin));
    cli_text(settings, "playout", advice->unbuffered ? "off" : "adaptive");
    cli_figure(settings, "fixed_playout_ms", settable(advice->buffer_ms, FW_ADVICE_MOST_BUFFER_MS));
    cli_figure(settings, "hold_delay_ms",
               advice->in_gaps < FW_MAY_MISS ? settable(advice->hold_ms, FW_ADVICE_MOST_HOLD_MS)
                                             : (double)NAN);
    json_object_set_new(figures, "settings", settings);
}
