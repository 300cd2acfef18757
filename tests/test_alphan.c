/* ALPHAN's rules: timers, buffers, priorities, sensing, local lag and prediction. */
#include "sim/scribble.h"
#include "tap.h"

static fw_sample sample;
static fw_reading reading;
static fw_message message;

static void write_key(fw_writer writer, double x)
{
    sample.position_m.x = x;
    world.now_ns += FW_US(10);
    assert_ok(fw_write_key(site(A), writer, clock_of(A), &sample));
}

TEST(the_timeout_grows_with_each_retransmission_up_to_the_limit)
{
    fw_protocol_settings settings = fw_protocol_settings_default();
    settings.timer_multiplier = 1.5, settings.max_retransmissions = 4;
    tap_link(FW_PROTOCOL_ALPHAN, &settings, 40);
    write_key(open_writer(0), 1);
    tapped packet;
    for (int resends = 0; resends <= 4; resends++)
        assert_near(tap_await(A, 400, &packet), 1.5 * resends * 40, 0.02 * 60 * resends);
    assert_true(tap_await(A, 400, &packet) < 0);
    assert_true(protocol_status(A).retransmissions == 4 && protocol_status(A).keys_abandoned == 1 &&
                status(A).messages_pending == 0);
}

TEST(one_acknowledgement_stands_for_older_keys_which_are_then_rejected)
{
    tap_link(FW_PROTOCOL_ALPHAN, NULL, 10);
    fw_writer writer = open_writer(0);
    tapped keys[3], acknowledgement;
    for (int i = 0; i < 3; i++) write_key(writer, i), assert_true(tap_next(A, &keys[i]));
    tap_pass(A, &keys[1]);
    tap_pass(A, &keys[0]);
    for (int i = 0; i < 2; i++) assert_true(tap_next(B, &acknowledgement) && acknowledgement.bytes[3] == 1);
    tap_pass(B, &acknowledgement);
    assert_int_equal(status(A).messages_pending, 1);
    run_ms(100);
    for (int i = 1; i < 3; i++)
        assert_true(fw_next_message(site(B), &message) == FW_OK && message.sample.position_m.x == i);
    assert_true(protocol_status(A).keys_superseded == 1 && protocol_status(B).keys_overtaken == 1);
}

TEST(a_late_key_is_a_message_but_does_not_take_the_stream_back)
{
    tap_link(FW_PROTOCOL_ALPHAN, NULL, 10);
    fw_writer writer = open_writer(0);
    fw_reader reader = open_reader(0, FW_PLAYOUT_ADAPTIVE, 0);
    write_key(writer, 1);
    assert_true(tap_next(A, &(tapped){0}));
    run_ms(1);
    sample.position_m.x = 2;
    assert_ok(fw_write(site(A), writer, clock_of(A), &sample));
    run_ms(40);
    assert_true(fw_next_message(site(B), &message) == FW_OK && message.sample.position_m.x == 1);
    assert_true(fw_read(site(B), reader, clock_of(B), &reading) == FW_OK && reading.sample.position_m.x == 2);
}

TEST(local_lag_puts_overtaken_updates_in_order_unless_that_is_turned_off)
{
    fw_protocol_settings settings = fw_protocol_settings_default();
    for (unsigned strict = 0; strict < 2; strict++) {
        settings.strict_order = strict;
        tap_link(FW_PROTOCOL_ALPHAN, &settings, 10);
        fw_writer writer = open_writer(0);
        open_reader(0, FW_PLAYOUT_ADAPTIVE, 0);
        tapped updates[3];
        for (int i = 0; i < 3; i++, world.now_ns += FW_MS(1))
            write_ramp(writer), assert_true(tap_next(A, &updates[i]));
        tap_pass(A, &updates[2]), tap_pass(A, &updates[1]);
        run_ms(20);
        tap_pass(A, &updates[0]);
        run_ms(200);
        assert_true(status(B).samples_received == 2U - strict &&
                    protocol_status(B).updates_overtaken == 1U + strict);
    }
}

TEST(updates_of_one_millisecond_are_played_in_the_order_of_their_numbers)
{
    fw_protocol_settings settings = fw_protocol_settings_default();
    settings.lag_multiplier = 3;
    world_link_by(FW_PROTOCOL_ALPHAN, &settings, 1, network(20, 3, 0));
    fw_writer writer = open_writer(0);
    for (int tick = 0; tick < 2000; tick++, run_ms(0.25)) write_ramp(writer);
    assert_int_equal(protocol_status(B).updates_overtaken, 0);
}

TEST(a_fragment_that_is_acknowledged_before_the_last_has_left_is_not_sent_again)
{
    static const uint8_t TEXT[192];
    fw_protocol_settings settings = fw_protocol_settings_default();
    settings.mtu_bytes = 64;
    tap_link(FW_PROTOCOL_ALPHAN, &settings, 10);
    assert_ok(fw_send_event(site(A), clock_of(A), TEXT, sizeof TEXT));
    tapped packet;
    for (int side = A; side <= B; side++) assert_true(tap_next(side, &packet)), tap_pass(side, &packet);
    while (tap_next(A, &packet)) continue;
    assert_true(tap_await(A, 100, &packet) > 0 && packet.bytes[9] == 1);
}

/* Streams 0 to 2 each write three keys that are lost. */
static int keys_sent(const fw_protocol_settings *settings)
{
    tap_link(FW_PROTOCOL_ALPHAN, settings, 10);
    int sent = 0;
    for (uint32_t stream = 0; stream < 3; stream++) {
        fw_writer writer = open_writer(stream);
        for (int i = 0; i < 3; i++) write_key(writer, i);
        while (tap_next(A, &(tapped){0})) sent++;
    }
    return sent;
}

TEST(a_full_buffer_drops_its_oldest_key_but_the_single_one_blocks)
{
    fw_protocol_settings settings = fw_protocol_settings_default();
    settings.objects[2].buffer = 1;
    settings.queue_sizes[0] = 1, settings.queue_sizes[1] = 4;
    assert_int_equal(keys_sent(&settings), 9);
    assert_true(status(A).messages_pending == 1 + 4 && protocol_status(A).keys_superseded == 4);

    settings.single_buffer = true, settings.single_queue_size = 5;
    assert_int_equal(keys_sent(&settings), 5);
    assert_true(status(A).messages_pending == 9 && protocol_status(A).keys_superseded == 0);
    run_ms(200);
    int keys = 0;
    while (fw_next_message(site(B), &message) == FW_OK) keys++;
    assert_int_equal(keys, 9);
}

/* Two streams want more than the site may send. Gives how many of the first's updates leave for each of the
 * second's. */
static double share(uint32_t second_priority, bool single)
{
    fw_protocol_settings settings = fw_protocol_settings_default();
    settings.send_kbit_per_s = 400, settings.single_buffer = single;
    settings.object_count = 2, settings.objects[0].priority = 5,
    settings.objects[1].priority = second_priority;
    tap_link(FW_PROTOCOL_ALPHAN, &settings, 10);
    fw_writer writers[] = {open_writer(0), open_writer(1)};
    double sent[2] = {0};
    for (int ms = 0; ms < 800; ms++, world.now_ns += FW_MS(1)) {
        for (int i = 0; i < 2; i++) write_ramp(writers[i]);
        for (tapped packet; tap_next(A, &packet);) sent[packet.bytes[7] % 2]++;
    }
    return sent[0] / sent[1];
}

TEST(bandwidth_follows_priority_except_in_the_single_buffer)
{
    for (uint32_t priority = 1; priority <= 5; priority += 2)
        assert_near(share(priority, false), 5.0 / priority, 0.15);
    assert_near(share(1, true), 1, 0.02);
}

TEST(a_collision_goes_before_other_objects)
{
    tap_link(FW_PROTOCOL_ALPHAN, NULL, 10);
    fw_writer_def def = fw_writer_def_default();
    def.stream = 1, def.priority = 1, def.keys.at_collision = true;
    fw_writer busy = open_writer(0), touching = open_writer_as(def);
    for (int i = 0; i < 5; i++) write_key(busy, i);
    sample.force_n.y = 1;
    assert_ok(fw_write(site(A), touching, clock_of(A), &sample));
    tapped packet;
    assert_true(tap_next(A, &packet) && packet.bytes[0] == 0x38 && packet.bytes[7] == 1);
}

TEST(it_senses_delay_variation_and_disconnection)
{
    world_link_by(FW_PROTOCOL_ALPHAN, NULL, 1, network(50, 9, 0.1));
    run_ms(8000);
    assert_near(protocol_status(A).delay_ns, FW_MS(50), FW_MS(2));
    assert_near(protocol_status(A).delay_variation_ns, FW_MS(6), FW_MS(1.5));
    lane_from(B)->loss = 1;
    run_ms(850);
    assert_false(protocol_status(A).disconnected);
    run_ms(350);
    assert_true(protocol_status(A).disconnected && !protocol_status(B).disconnected);
    lane_from(B)->loss = 0;
    run_ms(300);
    assert_false(protocol_status(A).disconnected);
    fw_site_leave(site(B));
    run_ms(1300);
    assert_true(protocol_status(A).disconnected);
}

static void check_lag(fw_protocol_settings settings, double local_ms, double far_ms)
{
    world_link_by(FW_PROTOCOL_ALPHAN, &settings, 2, network(20, 0, 0));
    fw_writer writer = open_writer(0);
    fw_reader reader = open_reader(0, FW_PLAYOUT_ADAPTIVE, 0);
    for (int ms = 0; ms < 1000; ms++) run_ms(1), write_ramp(writer);
    assert_ok(fw_read_local(site(A), writer, clock_of(A), &reading));
    assert_near(lag_ms(&reading), local_ms, 2.01);
    assert_ok(fw_read(site(B), reader, clock_of(B), &reading));
    assert_near(lag_ms(&reading), far_ms, 2.01);
    assert_near((double)reading.age_ns * 1e-6, far_ms, 3);
}

TEST(local_lag_holds_both_sites_back_up_to_the_response_time)
{
    fw_protocol_settings settings = fw_protocol_settings_default();
    settings.lag_multiplier = 3;
    check_lag(settings, 60, 60);
    settings.max_lag_ns = FW_MS(45);
    check_lag(settings, 45, 45);
    settings.local_lag = false;
    check_lag(settings, 0, 20);
}

TEST(prediction_leaves_out_most_updates_and_stays_within_the_bound)
{
    static fw_vec3 written[3000];
    fw_protocol_settings settings = fw_protocol_settings_default();
    settings.local_lag = false;
    tap_link(FW_PROTOCOL_ALPHAN, &settings, 10);
    fw_writer_def def = fw_writer_def_default();
    def.thin = true;
    fw_writer writer = open_writer_as(def);
    fw_reader reader = open_reader(0, FW_PLAYOUT_ADAPTIVE, 0);
    fw_scribble hand = {.random = {1}};
    for (size_t ms = 0; ms < FW_COUNT(written); ms++) {
        fw_scribble_step(&hand);
        written[ms] = sample.position_m = hand.position_m, sample.force_n = hand.force_n;
        assert_ok(fw_write(site(A), writer, clock_of(A), &sample));
        run_ms(1);
        if (ms < 10) continue;
        assert_ok(fw_read(site(B), reader, clock_of(B), &reading));
        assert_at_most(fw_distance(reading.sample.position_m, written[ms - 9]), 0.252e-3);
    }
    assert_at_most(status(A).samples_sent, 750);
    run_ms(200);
    assert_ok(fw_read(site(B), reader, clock_of(B), &reading));
    assert_at_most(fw_distance(reading.sample.position_m, sample.position_m), 1e-6);
}

TEST(a_predicted_force_does_not_run_away_when_its_correction_is_lost)
{
    tap_link(FW_PROTOCOL_ALPHAN, NULL, 10);
    fw_writer_def def = fw_writer_def_default();
    def.thin = true;
    fw_writer writer = open_writer_as(def);
    fw_reader reader = open_reader(0, FW_PLAYOUT_ADAPTIVE, 0);
    for (int ms = 0; ms < 100; ms++, run_ms(1)) {
        sample.force_n = (fw_vec3){0, ms ? 4 : 0, 0};
        lane_from(A)->loss = ms > 1;
        assert_ok(fw_write(site(A), writer, clock_of(A), &sample));
        fw_read(site(B), reader, clock_of(B), &reading);
        assert_between(reading.sample.force_n.y, ms > 15 && ms < 60 ? 4 : 0, 5);
    }
}

TEST(sites_must_agree_on_uids_which_may_be_any)
{
    fw_pair_def def = fw_pair_def_default(3, &(fw_lane_def){0});
    fw_protocol_settings settings = fw_protocol_settings_default();
    settings.object_count = 3, settings.objects[0].uid = 1024, settings.objects[1].uid = 0,
    settings.objects[2].uid = 5;
    fw_pair_def_choose(&def, FW_PROTOCOL_ALPHAN, &settings);
    world_start(&def);
    for (uint32_t stream = 0; stream < 6; stream++) write_key(open_writer(stream), stream);
    assert_ok(fw_send_event(site(A), clock_of(A), "e", 1));
    run_ms(500);
    int messages = 0;
    for (; fw_next_message(site(B), &message) == FW_OK; messages++)
        assert_true(message.kind == FW_EVENT ? message.bytes[0] == 'e'
                                             : message.sample.position_m.x == message.stream);
    assert_int_equal(messages, 7);

    def.sides[B].site.settings.objects[2].uid = 6;
    world_start(&def);
    run_ms(100);
    assert_int_equal(status(A).trouble, FW_ERR_PROTOCOL);
}

RUN_TESTS(CASE(updates_of_one_millisecond_are_played_in_the_order_of_their_numbers),
          CASE(a_fragment_that_is_acknowledged_before_the_last_has_left_is_not_sent_again),
          CASE(local_lag_puts_overtaken_updates_in_order_unless_that_is_turned_off),
          CASE(the_timeout_grows_with_each_retransmission_up_to_the_limit),
          CASE(one_acknowledgement_stands_for_older_keys_which_are_then_rejected),
          CASE(a_late_key_is_a_message_but_does_not_take_the_stream_back),
          CASE(a_full_buffer_drops_its_oldest_key_but_the_single_one_blocks),
          CASE(bandwidth_follows_priority_except_in_the_single_buffer),
          CASE(a_collision_goes_before_other_objects), CASE(it_senses_delay_variation_and_disconnection),
          CASE(local_lag_holds_both_sites_back_up_to_the_response_time),
          CASE(prediction_leaves_out_most_updates_and_stays_within_the_bound),
          CASE(a_predicted_force_does_not_run_away_when_its_correction_is_lost),
          CASE(sites_must_agree_on_uids_which_may_be_any))
