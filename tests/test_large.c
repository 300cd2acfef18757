/* Large updates: whole, once, in order, and never in a sample's way. */
#include "world.h"

#include <sodium.h>
#include <string.h>

static uint8_t sent[FW_MAX_LARGE_BYTES], came[FW_MAX_LARGE_BYTES];
static fw_reading reading;

static fw_pipe_writer open_pipe(uint32_t number, uint32_t priority)
{
    fw_pipe_def def = fw_pipe_def_default();
    def.pipe = number, def.priority = priority;
    fw_pipe_writer writer;
    assert_ok(fw_pipe_writer_open(site(A), &def, &writer, NULL));
    return writer;
}

static fw_pipe_reader read_pipe(uint32_t number)
{
    fw_pipe_def def = fw_pipe_def_default();
    def.pipe = number;
    fw_pipe_reader reader;
    assert_ok(fw_pipe_reader_open(site(B), &def, &reader, NULL));
    return reader;
}

/* An update's size says which bytes it has. */
static fw_status send_update(fw_pipe_writer writer, size_t size)
{
    if (!sent[0] && !sent[1])
        randombytes_buf_deterministic(sent, sizeof sent, (const uint8_t[randombytes_SEEDBYTES]){0});
    return fw_send_large(site(A), writer, sent + sizeof sent - size, size);
}

static bool take_update(fw_pipe_reader reader, size_t wanted)
{
    size_t size;
    if (fw_next_large(site(B), reader, came, sizeof came, &size) != FW_OK) return false;
    assert_true(size == wanted && memcmp(came, sent + sizeof sent - size, size) == 0);
    return true;
}

TEST(sixteen_mebibytes_are_repaired_fragment_by_fragment_and_delay_no_sample)
{
    world_link(1, network(10, 0, 0.1));
    fw_pipe_writer in = open_pipe(0, 1);
    fw_pipe_reader out = read_pipe(0);
    fw_writer writer = open_writer(0);
    fw_reader reader = open_reader(0, FW_PLAYOUT_OFF, 0);
    assert_ok(send_update(in, FW_MAX_LARGE_BYTES));
    assert_true(send_update(in, FW_MAX_LARGE_BYTES) == FW_ERR_FULL && status(A).large_pending == 1);
    int ticks = 0, prompt = 0;
    for (; !take_update(out, FW_MAX_LARGE_BYTES); ticks++, run_ms(1)) {
        write_ramp(writer);
        prompt += fw_read(site(B), reader, clock_of(B), &reading) == FW_OK && lag_ms(&reading) < 10.01;
        assert_at_most(ticks, 5000);
    }
    assert_near((double)prompt / ticks, 0.9, 0.03);
    assert_at_most(world.sides[A].lane.offered_bytes, 1.25 * FW_MAX_LARGE_BYTES);
    run_ms(300);
    assert_int_equal(fw_large_pending(site(A), in), 0);
}

static size_t size_of(unsigned update)
{
    static const size_t EDGES[] = {0, 1, 27, 28, 29, 60, 1200};
    return update < FW_COUNT(EDGES) ? EDGES[update] : fw_random_bits(&(fw_random){update}) % 30000;
}

TEST(updates_of_any_size_come_once_and_in_order_through_loss_disorder_and_an_outage)
{
    enum { UPDATES = 40 };
    for (uint64_t seed = 0; seed < 4; seed++) {
        fw_lane_def bad = network(30, 20, 0.1 * (double)seed);
        bad.duplicate = 0.1, bad.spike = 0.02, bad.spike_ns = FW_MS(300);
        bad.outage_at_ns = FW_MS(800), bad.outage_ns = FW_MS(700 * seed);
        world_link(seed, bad);
        fw_pipe_writer in = open_pipe(3, 1);
        fw_pipe_reader out = read_pipe(3);
        unsigned next = 0;
        for (unsigned step = 0; next < UPDATES; step++, run_ms(20)) {
            if (step < UPDATES) assert_ok(send_update(in, size_of(step)));
            while (take_update(out, size_of(next))) next++;
            assert_at_most(step, 1500);
        }
    }
}

TEST(a_reader_that_is_absent_or_slow_holds_the_writer_back_and_loses_nothing)
{
    enum { SIZE = 5000001, UPDATES = 5 };
    world_link(1, network(1, 0, 0));
    fw_pipe_writer in = open_pipe(0, 1);
    fw_pipe_reader out = {0};
    unsigned queued = 0, next = 0;
    for (int step = 0; next < UPDATES; step++, run_ms(100)) {
        while (queued < UPDATES && send_update(in, SIZE + queued) == FW_OK) queued++;
        if (step == 20) out = read_pipe(0);
        if (step == 80) assert_int_equal(fw_large_pending(site(A), in), 2);
        if (step >= 80) next += take_update(out, SIZE + next);
        assert_at_most(step, 120);
    }
    assert_at_most(world.sides[A].lane.offered_bytes, 1.1 * SIZE * UPDATES);
}

TEST(an_update_that_a_restart_cuts_starts_again_and_a_cut_one_is_never_given)
{
    world_link(1, network(20, 0, 0));
    fw_pipe_writer in = open_pipe(0, 1);
    fw_pipe_reader out = read_pipe(0);
    assert_true(send_update(in, 100) == FW_OK && send_update(in, 300000) == FW_OK);
    run_ms(300);
    assert_true(take_update(out, 100) && !take_update(out, 0));
    assert_ok(fw_pair_restart(&world, B, NULL));
    out = read_pipe(0);
    run_ms(4000);
    assert_true(take_update(out, 300000));

    assert_ok(send_update(in, FW_MAX_LARGE_BYTES));
    run_ms(100);
    assert_ok(fw_pair_restart(&world, A, NULL));
    assert_ok(send_update(open_pipe(0, 1), 5000));
    run_ms(3000);
    assert_true(take_update(out, 5000) && !take_update(out, 0));
}

TEST(pipes_share_by_priority_and_an_event_overtakes_them)
{
    static fw_message message;
    world_link(1, network(20, 0, 0));
    lane_from(A)->rate_kbit = 2000, lane_from(A)->queue_ns = FW_MS(200);
    fw_pipe_reader outs[] = {read_pipe(0), read_pipe(1)};
    fw_pipe_writer ins[] = {open_pipe(0, 1), open_pipe(1, 4)};
    int counts[2] = {0};
    for (int i = 0; i < 600; i++) assert_ok(send_update(ins[i % 2], 10000));
    run_ms(2000);
    for (int step = 0; step < 200; step++) {
        assert_ok(fw_send_event(site(A), clock_of(A), "now", 3));
        run_ms(40);
        assert_ok(fw_next_message(site(B), &message));
        for (int i = 0; i < 2; i++)
            while (take_update(outs[i], 10000)) counts[i]++;
    }
    assert_near((double)counts[1] / counts[0], 4, 0.3);
    assert_true(counts[0] + counts[1] > 160);
}

TEST(too_much_is_refused_and_too_little_room_keeps_the_update)
{
    world_link(1, network(1, 0, 0));
    fw_pipe_writer in = open_pipe(0, 1);
    fw_pipe_reader out = read_pipe(0);
    assert_int_equal(fw_send_large(site(A), in, sent, FW_MAX_LARGE_BYTES + 1), FW_ERR_INVALID);
    assert_int_equal(fw_send_large(site(A), (fw_pipe_writer){0}, sent, 1), FW_ERR_INVALID);
    assert_ok(send_update(in, 500));
    run_ms(100);
    size_t size;
    assert_true(fw_next_large(site(B), out, NULL, 0, &size) == FW_ERR_FULL && size == 500);
    assert_true(take_update(out, 500));
}

RUN_TESTS(CASE(sixteen_mebibytes_are_repaired_fragment_by_fragment_and_delay_no_sample),
          CASE(updates_of_any_size_come_once_and_in_order_through_loss_disorder_and_an_outage),
          CASE(a_reader_that_is_absent_or_slow_holds_the_writer_back_and_loses_nothing),
          CASE(an_update_that_a_restart_cuts_starts_again_and_a_cut_one_is_never_given),
          CASE(pipes_share_by_priority_and_an_event_overtakes_them),
          CASE(too_much_is_refused_and_too_little_room_keeps_the_update))
