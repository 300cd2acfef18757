#include "probe/imitation.h"

#include "files/text.h"

#include <math.h>

static void add(cli_options_text *options, const char *name, double value, double step)
{
    fw_text_append(options->text, sizeof options->text, "%s--%s %.10g", *options->text ? " " : "", name,
                   round(value / step) * step);
}

cli_options_text cli_lane_options(const fw_lane_def *lane)
{
    cli_options_text options = {""};
    add(&options, "delay", (double)lane->delay_ns * 1e-6, 0.1);
    if (lane->jitter_ns >= FW_US(50)) add(&options, "jitter", (double)lane->jitter_ns * 1e-6, 0.1);
    if (lane->loss >= 5e-5) add(&options, "loss", lane->loss, lane->loss < 0.01 ? 1e-4 : 1e-3);
    if (lane->loss >= 5e-5 && lane->bursts) add(&options, "loss-after-loss", lane->loss_after_loss, 1e-3);
    if (lane->duplicate >= 5e-5) add(&options, "duplicate", lane->duplicate, 1e-4);
    if (lane->rate_kbit > 0) {
        add(&options, "rate", fmax(lane->rate_kbit, 1), 1);
        add(&options, "queue", (double)lane->queue_ns * 1e-6, 1);
    }
    if (lane->outage_ns > 0) {
        add(&options, "outage", (double)lane->outage_ns * 1e-6, 1);
        add(&options, "outage-at", fw_seconds(lane->outage_at_ns), 0.1);
    }
    return options;
}

static bool near(double a, double b, double slack)
{
    return fabs(a - b) <= slack + 0.15 * fmax(a, b);
}

static bool alike(const fw_lane_def *a, const fw_lane_def *b)
{
    return near((double)a->delay_ns, (double)b->delay_ns, 5e5) &&
           near((double)a->jitter_ns, (double)b->jitter_ns, 5e5) && near(a->loss, b->loss, 0.005) &&
           a->bursts == b->bursts && (!a->bursts || near(a->loss_after_loss, b->loss_after_loss, 0)) &&
           near(a->duplicate, b->duplicate, 0.005) && near(a->rate_kbit, b->rate_kbit, 0) &&
           near((double)a->outage_ns, (double)b->outage_ns, 0);
}

void cli_print_imitation(const fw_findings *findings, const char *trace_path, FILE *to)
{
    const fw_lane_def *forward = &findings->ways[FW_FORWARD].likeness,
                      *back = &findings->ways[FW_BACK].likeness;
    fputs("\nTo imitate it in sim, demo, compare or impair\n", to);
    if (trace_path) fprintf(to, "  %-20s--net-trace %s\n", "Packet by packet", trace_path);
    bool one = alike(forward, back);
    fprintf(to, "  %-20s%s\n", one ? "Roughly" : "Roughly, forward", cli_lane_options(forward).text);
    if (!one) fprintf(to, "  %-20s%s\n", "Roughly, back", cli_lane_options(back).text);
    if (!trace_path)
        fprintf(to, "  %-20sprobe with --out FILE, and give that file to --net-trace\n", "Packet by packet");
}
