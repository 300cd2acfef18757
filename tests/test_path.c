/* The path model and the clocks. */
#include "world.h"

static double offset_error_ms(int side)
{
    return (double)(status(side).clock_offset_ns - (clock_of(!side) - clock_of(side))) * 1e-6;
}

TEST(each_direction_is_measured_by_itself)
{
    world_link(1, network(30, 0, 0));
    run_ms(3000);
    *lane_from(A) = network(40, 10, 0.1);
    lane_from(A)->bursts = true;
    lane_from(A)->loss_after_loss = 0.5;
    fw_writer writer = open_writer(0);
    for (int tick = 0; tick < 10000; tick++, run_ms(1)) write_ramp(writer);

    const fw_path forward[] = {status(A).out, status(B).in}, back[] = {status(A).in, status(B).out};
    double kbit_per_s = (double)world.sides[A].lane.offered_bytes * 8e-4 * 5 / 6;
    for (int side = 0; side < 2; side++) {
        assert_near(forward[side].delay_ns, 40e6, 5e6);
        assert_near(forward[side].jitter_ns, 6.7e6, 2.5e6);
        assert_near(forward[side].loss, 1.0 / 6, 0.03);
        assert_near(forward[side].burst, 2, 0.3);
        assert_near(forward[side].kbit_per_s, kbit_per_s, 0.1 * kbit_per_s);
        assert_near(back[side].delay_ns, 30e6, 2e6);
        assert_at_most(back[side].jitter_ns, 0.2e6);
        assert_true(back[side].loss == 0);
    }
    assert_near(status(A).packets_lost_out, world.sides[A].lane.dropped, 100);
}

TEST(reordering_and_duplicates_are_not_loss)
{
    fw_lane_def messy = network(50, 30, 0);
    messy.duplicate = 0.2;
    world_link(1, messy);
    fw_writer writer = open_writer(0);
    for (int tick = 0; tick < 3000; tick++, run_ms(1)) write_ramp(writer);
    assert_int_equal(status(B).packets_lost_in, 0);
    assert_true(status(B).packets_rejected > 400);
}

TEST(offset_and_skew_are_found)
{
    for (uint64_t seed = 0; seed < 6; seed++) {
        fw_lane_def jittery = network(40, 5, 0.1);
        fw_pair_def def = fw_pair_def_default(seed, &jittery);
        double ppm = def.sides[B].clock_skew_ppm = seed % 2 ? 200 : -200;
        world_start(&def);
        run_ms(120000);
        assert_near(status(A).clock_skew_ppm, ppm, 10);
        assert_near(status(B).clock_skew_ppm, -ppm, 10);
        assert_near(offset_error_ms(A), 0, 0.5);
        assert_near(offset_error_ms(B), 0, 0.5);
    }
}

TEST(spikes_move_the_offset_under_a_millisecond_and_never_turn_time_back)
{
    for (uint64_t seed = 0; seed < 4; seed++) {
        fw_lane_def spiky = network(20, 2, 0);
        spiky.spike = 0.01;
        spiky.spike_ns = FW_MS(100);
        world_link(seed, spiky);
        run_ms(2000);
        int64_t far_ns = 0;
        for (int step = 0; step < 6000; step++, run_ms(20)) {
            assert_near(offset_error_ms(A), 0, 0.9);
            assert_true(clock_of(A) + status(A).clock_offset_ns > far_ns);
            far_ns = clock_of(A) + status(A).clock_offset_ns;
        }
    }
}

TEST(a_suspended_clock_is_found_again)
{
    static fw_reading reading;
    world_link(1, network(20, 0, 0));
    fw_writer writer = open_writer(0);
    fw_reader reader = open_reader(0, FW_PLAYOUT_ADAPTIVE, 0);
    for (int tick = 0; tick < 20000; tick++, run_ms(1)) {
        if (tick == 2000 || tick == 11000) {
            int sleeper = tick == 2000 ? A : B;
            world.sides[sleeper].frozen = true;
            run_ms(200000);
            world.sides[sleeper].def.clock_start_ns -= FW_SECONDS(199);
            world.sides[sleeper].frozen = false;
        }
        write_ramp(writer);
        fw_read(site(B), reader, clock_of(B), &reading);
        if (tick % 9000 != 1999) continue;
        assert_near(offset_error_ms(B), 0, 1);
        assert_int_equal(reading.origin, FW_RECEIVED);
        assert_near(lag_ms(&reading), 21, 2);
    }
}

RUN_TESTS(CASE(each_direction_is_measured_by_itself), CASE(reordering_and_duplicates_are_not_loss),
          CASE(offset_and_skew_are_found),
          CASE(spikes_move_the_offset_under_a_millisecond_and_never_turn_time_back),
          CASE(a_suspended_clock_is_found_again))
