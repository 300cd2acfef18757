/* Congestion control in the simulator: the worst of several seeds on each path. */
#include "base/numbers.h"
#include "sim/trials.h"

#include <stdio.h>

enum { SEEDS = 8 };
static const struct {
    double delay_ms, jitter_ms, loss;
} PATHS[] = {{5, 0, 0}, {25, 0, 0}, {50, 0, 0}, {100, 0, 0}, {50, 10, 0.05}};

static fw_crowd crowd;

static fw_lane_def begin_row(size_t path)
{
    printf("| %g ms", PATHS[path].delay_ms);
    if (PATHS[path].loss > 0) printf(" ± %g, %g %% loss", PATHS[path].jitter_ms, 100 * PATHS[path].loss);
    return (fw_lane_def){.delay_ns = FW_MS(PATHS[path].delay_ms),
                         .jitter_ns = FW_MS(PATHS[path].jitter_ms),
                         .loss = PATHS[path].loss};
}

static void narrowing_row(size_t path, size_t streams)
{
    fw_lane_def network = begin_row(path);
    fw_narrowing worst = {0};
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        fw_narrowing one = fw_trial_narrowing(&crowd, seed, &network, streams);
        worst = (fw_narrowing){fmax(worst.queue_soon_ms, one.queue_soon_ms),
                               fmax(worst.queue_later_ms, one.queue_later_ms),
                               worst.keys_lost + one.keys_lost,
                               fmax(worst.off_percent, one.off_percent),
                               fmax(worst.exact_after_s, one.exact_after_s),
                               fmax(worst.unshed_after_s, one.unshed_after_s)};
    }
    printf(" | %zu | %.1f | %.1f | %.0f | %.2f | %.1f | %.1f |\n", streams, worst.queue_soon_ms,
           worst.queue_later_ms, worst.keys_lost, worst.off_percent, worst.exact_after_s,
           worst.unshed_after_s);
}

static void company_row(size_t path)
{
    fw_lane_def network = begin_row(path);
    fw_writer_def def = fw_writer_def_default();
    double streams = 0, pipes = 0, download = INFINITY, first_ms = 0, later_ms = 0, kbit_per_s = INFINITY;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        streams = fmax(streams, fw_trial_sharing(&crowd, seed, &network, 600, false));
        pipes = fmax(pipes, fw_trial_sharing(&crowd, seed, &network, 2000, true));
        download = fmin(download, fw_trial_download(&crowd, seed, &network, 2000));
        if (!fw_trial_begin(&crowd, seed, &network, 2000, &def, 1) || !fw_crowd_add_pipe(&crowd.flows[0]))
            return;
        first_ms = fmax(first_ms, fw_crowd_run(&crowd, 5).queue_most_ms);
        fw_crowd_figures later = fw_crowd_run(&crowd, 15);
        later_ms = fmax(later_ms, later.queue_p95_ms);
        kbit_per_s = fmin(kbit_per_s, later.flows[0].large_kbit_per_s);
    }
    printf(" | %.2f | %.2f | %.2f | %.1f | %.1f | %.0f |\n", streams, pipes, download, first_ms, later_ms,
           kbit_per_s);
}

int main(void)
{
    printf("\nFrom 2 Mbit/s to 150 kbit/s and back; the worst of %d seeds\n\n", SEEDS);
    puts("| path | streams | queue p95 in the second second, ms | after that | keys lost | off ticks, % | "
         "exact again, s | nothing shed, s |\n|---|---|---|---|---|---|---|---|");
    for (size_t path = 0; path < FW_COUNT(PATHS); path++) narrowing_row(path, 1);
    narrowing_row(1, 4);

    printf("\nIn company; the worst of %d seeds\n\n", SEEDS);
    puts("| path | two streams | two pipes | beside a download, x thin | pipe: queue at first, ms | p95 "
         "later | kbit/s |\n|---|---|---|---|---|---|---|");
    for (size_t path = 0; path < FW_COUNT(PATHS); path++) company_row(path);
    fw_crowd_clear(&crowd);
    return 0;
}
