/* How well a delay is held, in simulation, with clocks 200 ppm apart: hold [SECONDS [SEEDS]]. The first
 * network runs for that long, an hour by default, and the others for a twelfth of it. */
#include "sim/steadiness.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { ONE_WAY = FW_HELD_KINDS, ALL = 15, STREAM = 1 << FW_HELD_STREAM };

typedef struct {
    int64_t duration_ns;
    uint64_t seeds;
    bool failed;
} plan;

/* Prints the worst of all seeds and both directions, for each kind whose bit is set. */
static void measure(plan *all, const char *name, fw_lane_def out, fw_lane_def back, int hold_ms,
                    unsigned kinds)
{
    static const char *const KINDS[] = {"streams", "coupling", "room", "one stream"};
    for (unsigned kind = 0; kind <= ONE_WAY; kind++) {
        fw_steadiness_def def = {
            kind % FW_HELD_KINDS, {out, back}, 200, {FW_MS(hold_ms), FW_MS(hold_ms)}, all->duration_ns, 0,
            kind == ONE_WAY};
        double off = 0, marked = 0, unmarked = 0, worst_ms = 0;
        while (kinds >> kind & 1 && ++def.seed <= all->seeds) {
            fw_steadiness results[2];
            all->failed |= fw_steadiness_run(&def, results, NULL) != FW_OK;
            for (const fw_steadiness *one = results; one < results + 2; one++) {
                off = fmax(off, 100 * (double)one->off / (double)one->ticks);
                marked = fmax(marked, 100 * (double)one->marked / (double)one->ticks);
                unmarked = fmax(unmarked, 100 * (double)one->off_unmarked / (double)one->ticks);
                worst_ms = fmax(worst_ms, one->worst_error_ms);
            }
        }
        if (def.seed)
            printf("%-34s %4d %-10s %9.3f %9.3f %9.3f %9.2f\n", name, hold_ms, KINDS[kind], 100 - off, marked,
                   unmarked, worst_ms);
        fflush(stdout);
    }
}

static void measure_trace(plan *all, const char *name, int hold_ms)
{
    const char *folder = getenv("FEELWIRE_SHARED");
    char path[4096];
    snprintf(path, sizeof path, "%s/traces/network/%s.csv", folder ? folder : "../shared", name);
    fw_net_trace trace;
    if (fw_net_trace_load(path, &trace, NULL) != FW_OK) {
        printf("skipped: FEELWIRE_SHARED names no folder with the trace %s\n", name);
        return;
    }
    fw_lane_def lane = {.trace = &trace}, later = {.trace = &trace, .trace_from_ns = FW_SECONDS(40)};
    measure(all, name, lane, lane, hold_ms, STREAM);
    measure(all, "  the way back 40 s further on", lane, later, hold_ms, STREAM);
    fw_net_trace_free(&trace);
}

int main(int argc, char **argv)
{
    plan all = {FW_SECONDS(argc > 1 ? strtod(argv[1], NULL) : 3600),
                argc > 2 ? strtoull(argv[2], NULL, 10) : 1, false};
    fw_lane_def usual = {.delay_ns = FW_MS(50), .jitter_ns = FW_MS(10), .loss = 0.05}, slower = usual,
                lossy = usual, orderly = usual;
    slower.delay_ns = FW_MS(70);
    lossy.loss = 0.2;
    orderly.keep_order = true;
    printf("\n%-34s %4s %-10s %9s %9s %9s %9s\n", "network", "held", "of", "in 1 ms %", "marked %",
           "neither %", "worst ms");
    measure(&all, "50 +- 10 ms, 5 % loss", usual, usual, 100, ALL);
    all.duration_ns /= 12;
    measure(&all, "  with 20 % loss", lossy, lossy, 100, STREAM);
    measure(&all, "  in order", orderly, orderly, 100, STREAM | 1 << ONE_WAY);
    measure(&all, "  20 ms slower back", usual, slower, 100, STREAM);
    measure_trace(&all, "5g_urban_n78", 140);
    measure_trace(&all, "starlink_uplink", 160);
    measure_trace(&all, "argentina_spain", 360);
    return all.failed;
}
