/* How well a held delay of 100 ms is kept, in simulation: hold [SECONDS [SEEDS]]. */
#include "sim/steadiness.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static bool measure(const char *name, fw_steadiness_def def, uint64_t seeds)
{
    static const char *const KINDS[] = {"stream", "coupling", "room", "one way"};
    for (unsigned kind = 0; kind <= FW_HELD_KINDS; kind++) {
        def.kind = kind % FW_HELD_KINDS;
        def.one_way = kind == FW_HELD_KINDS;
        double off = 0, marked = 0, unmarked = 0, worst_ms = 0, means_ms[2] = {0};
        for (def.seed = 1; def.seed <= seeds; def.seed++) {
            fw_steadiness results[2];
            fw_error error;
            if (fw_steadiness_run(&def, results, &error) != FW_OK)
                return fprintf(stderr, "%s\n", error.message), false;
            for (int side = 0; side < 2; side++) {
                const fw_steadiness *one = &results[side];
                off = fmax(off, (double)one->off / (double)one->ticks);
                marked = fmax(marked, (double)one->marked / (double)one->ticks);
                unmarked = fmax(unmarked, (double)one->off_unmarked);
                worst_ms = fmax(worst_ms, one->worst_error_ms);
                means_ms[side] += one->mean_error_ms / (double)seeds;
            }
        }
        printf("%-28s %-9s %10.4f %8.4f %9.0f %8.2f %+7.2f %+6.2f\n", name, KINDS[kind], 100 * (1 - off),
               100 * marked, unmarked, worst_ms, means_ms[0], means_ms[1]);
        fflush(stdout);
    }
    return true;
}

int main(int argc, char **argv)
{
    double seconds = argc > 1 ? strtod(argv[1], NULL) : 3600;
    uint64_t seeds = argc > 2 ? strtoull(argv[2], NULL, 10) : 1;
    fw_lane_def usual = {.delay_ns = FW_MS(50), .jitter_ns = FW_MS(10), .loss = 0.05}, slower = usual,
                lossy = usual;
    slower.delay_ns = FW_MS(70);
    lossy.loss = 0.2;
    fw_steadiness_def def = {.lanes = {usual, usual}, 200, {FW_MS(100), FW_MS(100)}, FW_SECONDS(seconds)};
    printf("%g s, worst of %llu seeds and both directions, clocks 200 ppm apart\n"
           "%-28s %-9s %10s %8s %9s %8s %14s\n",
           seconds, (unsigned long long)seeds, "network", "of", "in 1 ms, %", "marked %", "off, not",
           "worst ms", "mean error, ms");
    bool done = measure("50 +- 10 ms, 5 % loss", def, seeds);
    def.duration_ns /= 10;
    def.lanes[0] = def.lanes[1] = lossy;
    done = done && measure("20 % loss, a tenth as long", def, seeds);
    def.lanes[0] = usual, def.lanes[1] = slower;
    return !(done && measure("70 ms back, a tenth as long", def, seeds));
}
