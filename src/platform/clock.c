#include "platform/clock.h"

#include <errno.h>
#include <sys/prctl.h>
#include <time.h>

static int64_t read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return FW_SECONDS(now.tv_sec) + now.tv_nsec;
}

int64_t fw_now_ns(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

int64_t fw_unix_ns(void)
{
    return read_clock(CLOCK_REALTIME);
}

void fw_tighten_timers(void)
{
    prctl(PR_SET_TIMERSLACK, 1UL, 0UL, 0UL, 0UL);
}

void fw_sleep_until(int64_t when_ns)
{
    fw_tighten_timers();
    struct timespec when = {(time_t)(when_ns / FW_SECONDS(1)), (long)(when_ns % FW_SECONDS(1))};
    while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &when, NULL) == EINTR) continue;
}
