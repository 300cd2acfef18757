/* One-way latency on loopback at 1 kHz, and the time that sending takes from the servo thread.
 * The lanes take turns, several rounds each, so that a noisy moment hits them all alike. */
#include "lanes.h"
#include "percentile.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>

enum { ROUNDS = 16, WARM_UP = 60, TICKS = 250, TOTAL = ROUNDS * TICKS };

typedef struct {
    int64_t latency_ns[TOTAL], call_ns[TOTAL];
    size_t count;
    double cpu_s;
} result;

static int64_t came_ns[WARM_UP + TICKS];
static atomic_bool sending;

static void *receive(void *argument)
{
    const lane *self = argument;
    for (uint32_t number = 0, next = 0; sending;) {
        if (!self->receive(&number)) continue;
        /* A sample that was skipped counts as come when a newer one did. */
        for (int64_t now_ns = fw_now_ns(); next <= number && next < WARM_UP + TICKS; next++)
            came_ns[next] = now_ns;
    }
    return NULL;
}

static void run_round(const lane *self, result *into)
{
    int64_t began_ns[WARM_UP + TICKS], ended_ns[WARM_UP + TICKS];
    self->open(self);
    sending = true;
    pthread_t receiver;
    pthread_create(&receiver, NULL, receive, (void *)self);
    clock_t cpu = clock();
    int64_t next_ns = fw_now_ns();
    for (uint32_t number = 0; number < WARM_UP + TICKS; number++) {
        came_ns[number] = INT64_MAX / 2;
        fw_sleep_until(next_ns += FW_MS(1));
        began_ns[number] = fw_now_ns();
        self->send(number, began_ns[number]);
        ended_ns[number] = fw_now_ns();
    }
    into->cpu_s += (double)(clock() - cpu) / CLOCKS_PER_SEC;
    fw_sleep_until(next_ns + FW_MS(20));
    sending = false;
    pthread_join(receiver, NULL);
    self->close();
    for (size_t i = WARM_UP; i < WARM_UP + TICKS; i++, into->count++) {
        into->latency_ns[into->count] = came_ns[i] - began_ns[i];
        into->call_ns[into->count] = ended_ns[i] - began_ns[i];
    }
}

int main(void)
{
    static result results[LANES];
    for (int round = 0; round < ROUNDS; round++)
        for (int i = 0; i < LANES; i++) run_round(&lanes[i], &results[i]);

    double raw_us = percentile_us(results[RAW_LANE].latency_ns, TOTAL, 50);
    double enet_us = percentile_us(results[ENET_LANE].call_ns, TOTAL, 50);
    printf("Loopback at 1 kHz, %d samples a lane. A full tick is fw_write, fw_couple and fw_read.\n", TOTAL);
    printf("%-20s %26s %30s %9s\n", "", "one-way latency, us", "servo thread's calls, us", "CPU, %");
    printf("%-20s %8s %8s %8s %12s %8s %8s %9s\n", "", "median", "p99", "x raw", "median", "p99", "x ENet",
           "both ends");
    for (int i = 0; i < LANES; i++) {
        result *one = &results[i];
        double latency_us = percentile_us(one->latency_ns, TOTAL, 50),
               call_us = percentile_us(one->call_ns, TOTAL, 50);
        printf("%-20s %8.1f %8.1f %8.2f %12.2f %8.2f %8.3f %9.1f\n", lanes[i].name, latency_us,
               percentile_us(one->latency_ns, TOTAL, 99), latency_us / raw_us, call_us,
               percentile_us(one->call_ns, TOTAL, 99), call_us / enet_us,
               100 * one->cpu_s / (ROUNDS * (WARM_UP + TICKS) * 1e-3));
    }
    return 0;
}
