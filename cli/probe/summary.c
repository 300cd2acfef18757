#include "probe/summary.h"

#include "probe/imitation.h"
#include "probe/verdict.h"

#include <math.h>

static const int64_t NOTABLY_LATE_NS = FW_MS(5);
enum { TICKS_FOR_ONE_IN_A_THOUSAND = 5000 };

#define FIGURE(field) #field, offsetof(fw_way_findings, field)
static const struct {
    const char *name;
    size_t offset;
    const char *label;
    bool share;
} FIGURES[] = {
    {"delay_ms", offsetof(fw_way_findings, median_ms), "Delay, median, ms", false},
    {FIGURE(least_ms), "  least", false},
    {FIGURE(p90_ms), "  90 % within", false},
    {FIGURE(p99_ms), "  99 % within", false},
    {FIGURE(p999_ms), "  99.9 % within", false},
    {FIGURE(most_ms), "  most", false},
    {FIGURE(jitter_ms), "Jitter, +- ms", false},
    {FIGURE(loss), "Loss, %", true},
    {FIGURE(loss_after_loss), "  right after a loss", true},
    {FIGURE(reordered), "Overtaken, %", true},
    {FIGURE(duplicated), "Duplicated, %", true},
    {FIGURE(longest_silence_ms), "Longest silence, ms", false},
    {FIGURE(faded), "Force would fade, % of time", true},
    {FIGURE(rate_kbit), "Rate limit, kbit/s", false},
    {FIGURE(queue_ms), "  its queue, ms", false},
};

static double figure(const fw_findings *findings, int way, size_t index)
{
    return *(const double *)(const void *)((const char *)&findings->ways[way] + FIGURES[index].offset);
}

static void print_table(const fw_findings *findings, FILE *to)
{
    fprintf(to, "\n%-28s %10s %10s\n", "", CLI_WAYS[FW_FORWARD], CLI_WAYS[FW_BACK]);
    for (size_t i = 0; i < FW_COUNT(FIGURES); i++) {
        if (isnan(figure(findings, FW_FORWARD, i)) && isnan(figure(findings, FW_BACK, i))) continue;
        fprintf(to, "%-28s", FIGURES[i].label);
        for (int way = 0; way < 2; way++) {
            double value = figure(findings, way, i) * (FIGURES[i].share ? 100 : 1);
            if (isnan(value)) fprintf(to, " %10s", "-");
            else fprintf(to, " %10.2f", value);
        }
        fputc('\n', to);
    }
}

static void print_words(const fw_sounding *sounding, const fw_findings *findings, const fw_advice *advice,
                        const char *trace_path, FILE *to)
{
    fprintf(to, "%s %.1f s at %g Hz, in packets of %d bytes: %.0f kbit/s each way. Forward is %s this end.\n",
            sounding->state == FW_SOUNDING_COMPLETE ? "Measured for" : "Cut short after",
            (double)findings->ticks / findings->hz, findings->hz, FW_SOUNDING_PACKET_BYTES,
            findings->offered_kbit, sounding->calls ? "from" : "towards");
    print_table(findings, to);
    fprintf(to, "\nThe split of the delay between the directions assumes that their fastest trips take "
                "equally long.\n");
    if (fabs(findings->skew_ppm) >= 1)
        fprintf(to, "The clocks' rates differ by %.0f ppm, which has been taken out.\n",
                fabs(findings->skew_ppm));
    if (sounding->most_late_ns >= NOTABLY_LATE_NS)
        fprintf(to, "This machine stalled for up to %.0f ms, so the slowest trips may be its own doing.\n",
                (double)sounding->most_late_ns * 1e-6);
    if (sounding->state == FW_SOUNDING_BROKEN)
        fputs("The far end then went away. If the path was the cause, it is worse than these figures say.\n",
              to);
    if (findings->ticks < TICKS_FOR_ONE_IN_A_THOUSAND)
        fprintf(to, "%zu packets are too few to trust what is said of 99.9 %%; measure for longer.\n",
                findings->ticks);
    cli_print_verdict(advice, to);
    cli_print_imitation(findings, trace_path, to);
}

static json_t *way_figures(const fw_findings *findings, int way)
{
    json_t *figures = json_object();
    for (size_t i = 0; i < FW_COUNT(FIGURES); i++) {
        double value = figure(findings, way, i);
        /* Three decimals would hide a loss of one in ten thousand. */
        if (FIGURES[i].share && !isnan(value))
            json_object_set_new(figures, FIGURES[i].name, json_real(round(value * 1e6) / 1e6));
        else cli_figure(figures, FIGURES[i].name, value);
    }
    cli_text(figures, "options", cli_lane_options(&findings->ways[way].likeness).text);
    return figures;
}

void cli_summarise_probe(const fw_sounding *sounding, const fw_findings *findings, const char *trace_path,
                         bool json, FILE *to)
{
    fw_advice advice = fw_advise(findings);
    if (!json) {
        print_words(sounding, findings, &advice, trace_path, to);
        return;
    }
    json_t *figures = json_object();
    cli_text(figures, "ending",
             sounding->state == FW_SOUNDING_COMPLETE  ? "complete"
             : sounding->state == FW_SOUNDING_STOPPED ? "stopped"
                                                      : "broken");
    cli_figure(figures, "seconds", (double)findings->ticks / findings->hz);
    cli_figure(figures, "hz", findings->hz);
    cli_count(figures, "packets", findings->ticks);
    cli_count(figures, "packet_bytes", FW_SOUNDING_PACKET_BYTES);
    cli_figure(figures, "clock_skew_ppm", findings->skew_ppm);
    cli_figure(figures, "own_stall_ms", (double)sounding->most_late_ns * 1e-6);
    for (int way = 0; way < 2; way++) json_object_set_new(figures, CLI_WAYS[way], way_figures(findings, way));
    cli_add_verdict(figures, &advice);
    cli_print_figures(figures, true, to);
}
