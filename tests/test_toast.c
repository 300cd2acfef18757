/* SCTP, Smoothed SCTP and Light TCP: their packets, and the thesis's worked examples. */
#include "tap.h"
#include "transport/papers/updatable_queue.h"

#include <stdlib.h>

static fw_sample sample = {.position_m = {1, 0, -2}, .force_n = {0, 0.5, 0}};
static fw_reading reading;
static fw_message message;

#define SIX                                                                                                  \
    "3ff0000000000000 0000000000000000 c000000000000000 0000000000000000 3fe0000000000000 0000000000000000"

static void write_sample(fw_writer writer, bool key, double x)
{
    sample.position_m.x = x;
    world.now_ns += FW_US(10);
    assert_ok((key ? fw_write_key : fw_write)(site(A), writer, clock_of(A), &sample));
}

TEST(sctp_packets_follow_tables_3_2_and_3_3)
{
    tap_link(FW_PROTOCOL_SCTP, NULL, 10);
    fw_writer writer = open_writer(5);
    write_sample(writer, false, 1);
    assert_sends(A, "00 00000001 00 0000000000001000 0005 04" SIX);
    write_sample(writer, true, 1);
    assert_sends(A, "00 00000002 01 0000000000001000 0005 05" SIX);
    assert_sends(B, "01 00000002 01 0005");
    assert_int_equal(status(A).messages_pending, 0);
}

TEST(sctp_times_only_the_latest_key_and_passes_only_higher_numbers)
{
    tap_link(FW_PROTOCOL_SCTP, NULL, 10);
    fw_writer writer = open_writer(0);
    tapped older, newer, again;
    write_sample(writer, true, 1), assert_true(tap_next(A, &older));
    write_sample(writer, true, 2), assert_true(tap_next(A, &newer));
    for (int i = 0; i < 2; i++) {
        assert_near(tap_await(A, 100, &again), 2 * 20, 0.2);
        assert_memory_equal(again.bytes, newer.bytes, newer.size);
    }
    tap_pass(A, &again), tap_pass(A, &older), tap_pass(A, &newer);
    run_ms(100);
    assert_true(fw_next_message(site(B), &message) == FW_OK && message.sample.position_m.x == 2);
    assert_int_equal(fw_next_message(site(B), &message), FW_ERR_EMPTY);
    assert_int_equal(protocol_status(A).keys_superseded, 1);
}

TEST(sctp_sequence_numbers_wrap)
{
    tap_link(FW_PROTOCOL_SCTP, NULL, 10);
    open_reader(0, FW_PLAYOUT_OFF, 0);
    tap_inject_hex("00 7fffffff 00 0000000000001000 0000 04" SIX);
    tap_inject_hex("00 fffffffe 00 0000000000001000 0000 04" SIX);
    tap_inject_hex("00 00000001 00 0000000000001000 0000 04" SIX);
    tap_inject_hex("00 ffffffff 00 0000000000001000 0000 04" SIX);
    run_ms(200);
    assert_true(status(B).samples_received == 3 && protocol_status(B).updates_overtaken == 1);
}

static void run_until_ms(double ms)
{
    fw_pair_run(&world, FW_MS(ms) - clock_of(A));
}

/* Section 3.2: with buckets of 10 ms and a delay of 40, what is stamped 12345670 to 12345679 is read at
 * 12345720. */
TEST(the_bucket_example)
{
    fw_lane_def lane = network(20, 0, 0);
    fw_pair_def def = fw_pair_def_default(1, &lane);
    fw_protocol_settings settings = fw_protocol_settings_default();
    settings.bucket_ns = FW_MS(10), settings.enforced_delay_ns = FW_MS(40);
    fw_pair_def_choose(&def, FW_PROTOCOL_SMOOTHED_SCTP, &settings);
    def.sides[A].clock_start_ns = FW_MS(12345000);
    world_start(&def);
    fw_writer writer = open_writer(0);
    fw_reader reader = open_reader(0, FW_PLAYOUT_ADAPTIVE, 0);
    const double stamps[] = {12345670, 12345678, 12345680};
    for (int i = 0; i < 3; i++) run_until_ms(stamps[i]), write_sample(writer, false, i);

    run_until_ms(12345719.9);
    assert_int_equal(fw_read(site(B), reader, clock_of(B), &reading), FW_ERR_EMPTY);
    assert_int_equal(fw_read_local(site(A), writer, clock_of(A), &reading), FW_ERR_EMPTY);
    for (int i = 1; i < 3; i++) {
        run_until_ms(12345710.1 + 10 * i);
        assert_true(fw_read(site(B), reader, clock_of(B), &reading) == FW_OK &&
                    reading.sample.position_m.x == i);
        assert_true(fw_read_local(site(A), writer, clock_of(A), &reading) == FW_OK &&
                    reading.sample.position_m.x == i);
        assert_int_equal(status(B).samples_received, i);
    }

    /* A last key that misses its bucket is acknowledged, and the sites then disagree for good. */
    lane_from(A)->delay_ns = FW_MS(50);
    write_sample(writer, true, 3);
    run_ms(1000);
    assert_true(fw_read(site(B), reader, clock_of(B), &reading) == FW_OK && reading.sample.position_m.x == 2);
    assert_true(status(A).messages_pending == 0 && protocol_status(B).keys_late == 1);
}

static void stream_for(fw_writer writer, int ms, int every_ms)
{
    for (; ms > 0; ms -= every_ms, run_ms(every_ms)) write_ramp(writer);
}

TEST(smoothing_adjusts_itself_alike_at_both_sites)
{
    world_link_by(FW_PROTOCOL_SMOOTHED_SCTP, NULL, 1, network(50, 10, 0.05));
    fw_writer writer = open_writer(0);
    const double delays_ms[] = {50, 90, 30};
    for (size_t i = 0; i < FW_COUNT(delays_ms); i++) {
        set_network(network(delays_ms[i], 10, 0.05));
        stream_for(writer, i == 2 ? 8000 : 3000, 1);
        uint64_t late = protocol_status(B).updates_late;
        stream_for(writer, 1000, 1);
        assert_at_most(protocol_status(B).updates_late - late, 10);
        for (int side = 0; side < 2; side++) {
            assert_between(protocol_status(side).local_lag_ns, FW_MS(delays_ms[i] + 8),
                           FW_MS(delays_ms[i] + 17));
            assert_int_equal(protocol_status(side).bucket_ns, FW_MS(1));
        }
    }
    stream_for(writer, 2000, 40);
    assert_true(protocol_status(A).bucket_ns == FW_MS(10) && protocol_status(B).bucket_ns == FW_MS(10));
}

static fw_updatable_queue queue;
static fw_update updates[16];
static size_t made;

static fw_update *named(const char *name, bool key, bool left)
{
    fw_update *update = &updates[made++];
    *update = (fw_update){.object = (uint16_t)(name[0] - '0'),
                          .key = key,
                          .left = left,
                          .payload = {(uint8_t)name[0], (uint8_t)name[1]}};
    return update;
}

static void check_flushed(const char *wanted)
{
    char order[64] = "";
    for (size_t at = 0; queue.updates.first; at += 3) {
        memcpy(order + at, fw_updatable_take(&queue)->payload, 2);
        order[at + 2] = queue.updates.first ? ' ' : 0;
    }
    assert_string_equal(order, wanted);
}

TEST(figure_3_3)
{
    fw_updatable_add(&queue, named("1A", false, false));
    fw_update *sent = fw_updatable_take(&queue);
    sent->left = true;
    const char *const names[] = {"1B", "2A", "3A", "1C", "2B"};
    for (size_t i = 0; i < FW_COUNT(names); i++) fw_updatable_add(&queue, named(names[i], i == 4, false));
    assert_ptr_equal(fw_updatable_add_again(&queue, sent), sent);
    assert_null(fw_updatable_add(&queue, named("1D", false, false)));
    check_flushed("1C 2A 3A 2B 1D");
}

TEST(a_timed_out_update_replaces_only_another)
{
    assert_null(fw_updatable_add_again(&queue, named("1A", false, true)));
    fw_updatable_add(&queue, named("2A", true, false));
    fw_updatable_add_again(&queue, named("1B", false, true));
    fw_updatable_add(&queue, named("2B", false, false));
    check_flushed("1B 2A 2B");
}

TEST(light_tcp_bundles_and_is_acknowledged_as_in_table_3_5)
{
    fw_protocol_settings settings = fw_protocol_settings_default();
    settings.participant = 7;
    tap_link(FW_PROTOCOL_LIGHT_TCP, &settings, 10);
    fw_writer first = open_writer(1), second = open_writer(2);
    write_sample(second, true, 1);
    write_sample(first, false, 9);
    write_sample(first, false, 1);
    assert_sends(A, "00001000 02 0002 05" SIX "00 00000001 0001 04" SIX "00");
    assert_sends(B, "00001000 fe 0007 0002 0001");
    assert_false(status(A).messages_pending || tap_await(A, 400, &(tapped){0}) >= 0);
}

TEST(light_tcp_times_out_by_jacobson)
{
    tap_link(FW_PROTOCOL_LIGHT_TCP, NULL, 20);
    fw_writer writer = open_writer(0);
    tapped packet;
    write_sample(writer, false, 1);
    assert_true(tap_next(A, &packet));
    assert_near(tap_await(A, 300, &packet), 200, 0.11);
    world.now_ns = world.now_ns / FW_MS(1) * FW_MS(1) + FW_MS(40);
    tap_pass(A, &packet);
    assert_true(tap_next(B, &packet));
    tap_pass(B, &packet);
    run_ms(300);
    /* The error is 40 - 200, so the round trip becomes 180 and its deviation 40. */
    assert_int_equal(protocol_status(A).timeout_ns, FW_MS(180 + 4 * 40));
    stream_for(writer, 500, 1);
    assert_between(protocol_status(A).timeout_ns, FW_MS(40), FW_MS(42));
}

TEST(plain_udp_passes_updates_as_they_come)
{
    tap_link(FW_PROTOCOL_UDP, NULL, 10);
    fw_writer writer = open_writer(0);
    fw_reader reader = open_reader(0, FW_PLAYOUT_ADAPTIVE, 0);
    tapped older, newer;
    write_sample(writer, false, 1), assert_true(tap_next(A, &older));
    write_sample(writer, false, 2), assert_true(tap_next(A, &newer));
    assert_bytes(&older, "8a80fa01 0000 04" SIX);
    tap_pass(A, &newer), tap_pass(A, &older);
    assert_true(fw_read(site(B), reader, clock_of(B), &reading) == FW_OK && reading.sample.position_m.x == 1);
}

RUN_TESTS(CASE(sctp_packets_follow_tables_3_2_and_3_3),
          CASE(sctp_times_only_the_latest_key_and_passes_only_higher_numbers),
          CASE(sctp_sequence_numbers_wrap), CASE(the_bucket_example),
          CASE(smoothing_adjusts_itself_alike_at_both_sites), CASE(figure_3_3),
          CASE(a_timed_out_update_replaces_only_another),
          CASE(light_tcp_bundles_and_is_acknowledged_as_in_table_3_5), CASE(light_tcp_times_out_by_jacobson),
          CASE(plain_udp_passes_updates_as_they_come))
