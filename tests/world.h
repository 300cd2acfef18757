/* What the tests of two simulated sites share. */
#ifndef TESTS_WORLD_H
#define TESTS_WORLD_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/numbers.h"
#include "base/vec.h"
#include "feelwire/feelwire.h"
#include "sim/pair.h"

enum { A = FW_CALLER, B = FW_LISTENER };

#define TEST(name) static void name(void **state __attribute__((unused)))
#define RUN_TESTS(...)                                                                                       \
    int main(void)                                                                                           \
    {                                                                                                        \
        const struct CMUnitTest tests[] = {__VA_ARGS__};                                                     \
        return cmocka_run_group_tests(tests, NULL, NULL);                                                    \
    }
#define CASE cmocka_unit_test

/* A simulation has one thread, so the thread sanitizer, at ten times the cost, takes only every tenth of its
 * cases, and leaves the longest that have only one to the other sanitizers. */
#ifdef __SANITIZE_THREAD__
enum { STRIDE = 10 };
#else
enum { STRIDE = 1 };
#endif
#define LONG_CASE(name)                                                                                      \
    {                                                                                                        \
#name, STRIDE == 1 ? (name) : skip_long_case, NULL, NULL, NULL                                       \
    }
void skip_long_case(void **state);

#define assert_ok(call) assert_int_equal(call, FW_OK)
#define assert_between(value, low, high)                                                                     \
    check_between((double)(value), (double)(low), (double)(high), #value, __FILE__, __LINE__)
#define assert_at_most(value, high) assert_between(value, -INFINITY, high)
#define assert_near(value, wanted, error)                                                                    \
    assert_between(value, (double)(wanted) - (double)(error), (double)(wanted) + (double)(error))
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
void check_between(double value, double low, double high, const char *what, const char *file, int line);
void check_contains(const char *text, const char *part, const char *file, int line);

/* The pair under test. Starting a new one frees the last, and a failed check names its seed. */
extern fw_pair world;

fw_lane_def network(double delay_ms, double jitter_ms, double loss);
void world_start(const fw_pair_def *def);
void world_await_link(void);
void world_link(uint64_t seed, fw_lane_def both_ways);
void world_link_by(fw_protocol protocol, const fw_protocol_settings *settings, uint64_t seed,
                   fw_lane_def both_ways);

fw_site *site(int side);
fw_site_status status(int side);
fw_protocol_status protocol_status(int side);
int64_t clock_of(int side);
fw_lane_def *lane_from(int side);
void set_network(fw_lane_def both_ways);
void run_ms(double ms);

/* Default streams from A to B. */
fw_writer open_writer(uint32_t stream);
fw_writer open_writer_as(fw_writer_def def);
fw_reader open_reader(uint32_t stream, fw_playout_mode mode, int64_t buffer_ns);

/* Writes a sample whose x grows evenly with the true time, so that a reading shows its own lag. */
void write_ramp(fw_writer writer);
double lag_ms(const fw_reading *reading);

/* A file under the folder that an environment variable names, or NULL. The caller frees it. */
char *read_text(const char *variable, const char *path);

#endif
