#include "sim/advice.h"
#include "world.h"

#include <math.h>
#include <sodium.h>
#include <stdlib.h>

typedef struct {
    fw_lane_def lanes[2];
    double skew_ppm; /* of the listener's clock */
    double hz, seconds;
    int64_t stop_ns, kill_ns; /* when `victim` is interrupted or killed; 0 for never */
    int victim;
    fw_recorder *recorder; /* of the caller */
} trial;

static struct {
    trial def;
    int64_t now_ns;
    fw_sounding *ends[2];
    fw_lane lanes[2];
    fw_findings findings[2];
    uint64_t ticks_of_other_sizes;
} run;

static const fw_way_findings *const FORWARD = &run.findings[A].ways[FW_FORWARD], *const BACK =
                                                                                     &run.findings[A]
                                                                                          .ways[FW_BACK];

static void clear(void)
{
    for (int side = 0; side < 2; side++) {
        fw_sounding_destroy(run.ends[side]);
        fw_lane_free(&run.lanes[side]);
        free(run.findings[side].rows);
    }
    memset(&run, 0, sizeof run);
}

static int64_t clock_ns(int side)
{
    return side == A ? FW_SECONDS(7) + run.now_ns
                     : FW_SECONDS(900000) + fw_round((double)run.now_ns * (1 + run.def.skew_ppm * 1e-6));
}

static bool is_gone(int side)
{
    return fw_sounding_is_over(run.ends[side]) ||
           (side == run.def.victim && run.def.kill_ns && run.now_ns >= run.def.kill_ns);
}

static void serve(int side)
{
    fw_sounding *end = run.ends[side];
    fw_address own = {.port = (uint16_t)(1 + side)};
    fw_datagram datagram;
    for (fw_flight *flight; (flight = fw_lane_take(&run.lanes[!side], run.now_ns)); free(flight)) {
        fw_flight_open(flight, &datagram);
        if (!is_gone(side)) fw_sounding_receive(end, clock_ns(side), &datagram);
    }
    if (side == run.def.victim && run.def.stop_ns && run.now_ns >= run.def.stop_ns)
        fw_sounding_stop(end, clock_ns(side));
    for (int64_t sent = end->sent; !is_gone(side) && fw_sounding_transmit(end, clock_ns(side), &datagram);
         sent = end->sent) {
        run.ticks_of_other_sizes +=
            end->sent > sent && datagram.size + FW_IP_UDP_HEADERS != FW_SOUNDING_PACKET_BYTES;
        fw_lane_offer(&run.lanes[side], run.now_ns, &own, &datagram.address, datagram.bytes, datagram.size);
    }
}

static int64_t due_ns(int side)
{
    int64_t own_ns = is_gone(side)
                         ? FW_NEVER
                         : run.now_ns + fw_max(fw_sounding_deadline(run.ends[side]) - clock_ns(side), 0);
    return fw_min(own_ns, fw_lane_deadline(&run.lanes[!side]));
}

static void probe(trial def)
{
    assert_true(sodium_init() >= 0);
    clear();
    run.def = def;
    for (int side = 0; side < 2; side++) {
        run.ends[side] = fw_sounding_create(&(fw_key){{1}}, (uint8_t[FW_NOISE_KEY]){(uint8_t)side});
        fw_lane_init(&run.lanes[side], &def.lanes[side], 11 + (uint64_t)side);
    }
    assert_ok(fw_sounding_record(run.ends[A], def.recorder, NULL));
    assert_true(fw_sounding_call(run.ends[A], &(fw_address){.port = 2}, 1, def.hz > 0 ? def.hz : 1000,
                                 def.seconds > 0 ? def.seconds : 5));
    while (!is_gone(A) || !is_gone(B)) {
        int side = due_ns(B) < due_ns(A);
        run.now_ns = due_ns(side);
        assert_true(run.now_ns < FW_SECONDS(60));
        serve(side);
    }
    for (int side = 0; side < 2; side++)
        assert_ok(fw_findings_draw(run.ends[side], &run.findings[side], NULL));
}

static void assert_both_ends_agree(fw_sounding_state ending)
{
    assert_true(run.ends[A]->state == ending && run.ends[B]->state == ending);
    assert_int_equal(run.findings[A].ticks, run.findings[B].ticks);
    assert_memory_equal(run.findings[A].rows, run.findings[B].rows,
                        run.findings[A].ticks * sizeof(fw_transit));
}

static void assert_reads_back(const fw_way_findings *way, double delay_ms, double jitter_ms, double loss)
{
    assert_near(way->median_ms, delay_ms, 0.5);
    assert_near(way->jitter_ms, jitter_ms, 0.3);
    assert_near(way->loss, loss, 0.02);
    assert_true(isnan(way->rate_kbit));
}

TEST(recovers_what_was_set_between_skewed_clocks)
{
    fw_lane_def bad = network(50, 10, 0.2);
    bad.duplicate = 0.05;
    probe((trial){.lanes = {bad, bad}, .skew_ppm = 200, .seconds = 10});
    assert_both_ends_agree(FW_SOUNDING_COMPLETE);
    assert_int_equal(run.findings[A].ticks, 10000);
    assert_near(run.findings[A].skew_ppm, 200, 10);
    assert_at_most(run.ticks_of_other_sizes, 500); /* the link's reports ride in a few */
    for (const fw_way_findings *way = FORWARD; way <= BACK; way++) {
        assert_reads_back(way, 50, 10, 0.2);
        assert_near(way->least_ms, 40, 0.1);
        assert_near(way->most_ms, 60, 0.1);
        assert_near(way->loss_after_loss, 0.2, 0.03);
        assert_near(way->duplicated, 0.05, 0.01);
        assert_between(way->reordered, 0.5, 0.8);
        assert_true(!way->likeness.bursts && !way->likeness.outage_ns && way->faded == 0);
    }
    fw_advice advice = fw_advise(&run.findings[A]);
    for (int use = 0; use < FW_USES; use++) assert_int_equal(advice.overall[use], FW_GOOD);
    assert_between(advice.stiffness_n_per_m, 400, 474);
    assert_between(advice.hold_ms, 62, 66);
    assert_true(!advice.thin && !advice.unbuffered && !advice.any_architecture);
}

TEST(each_direction_has_its_own_figures)
{
    fw_lane_def bursts = network(28, 8, 0.03);
    bursts.bursts = true, bursts.loss_after_loss = 0.8;
    probe((trial){.lanes = {bursts, network(20, 0, 0)}, .skew_ppm = -500});
    assert_reads_back(FORWARD, 28, 8, 0.13);
    assert_true(FORWARD->likeness.bursts);
    assert_near(FORWARD->likeness.loss, 0.03, 0.007);
    assert_near(FORWARD->loss_after_loss, 0.8, 0.04);
    assert_near(BACK->most_ms, 20, 0.02);
    assert_true(BACK->loss == 0 && BACK->reordered == 0 && BACK->duplicated == 0 &&
                isnan(BACK->loss_after_loss));
    assert_near(BACK->longest_silence_ms, 1, 0.01);
}

TEST(a_lopsided_delay_is_split_evenly)
{
    probe((trial){.lanes = {network(3, 0, 0), network(1, 0, 0)}, .seconds = 1});
    assert_reads_back(FORWARD, 2, 0, 0);
    assert_reads_back(BACK, 2, 0, 0);
    fw_advice advice = fw_advise(&run.findings[A]);
    assert_true(advice.unbuffered && advice.any_architecture && run.findings[A].skew_ppm == 0);
}

TEST(an_outage_that_the_link_notices_is_measured_through)
{
    for (int ways = 1; ways <= 2; ways++) {
        trial def = {.lanes = {network(30, 2, 0.01), network(30, 2, 0.01)}, .hz = 250, .seconds = 6};
        for (int way = 0; way < ways; way++)
            def.lanes[way].outage_at_ns = FW_SECONDS(2), def.lanes[way].outage_ns = FW_MS(2500);
        probe(def);
        assert_both_ends_agree(FW_SOUNDING_COMPLETE);
        assert_true(run.ends[A]->link.outages > 0);
        assert_near(FORWARD->longest_silence_ms, 2500, 15);
        assert_near(FORWARD->likeness.outage_ns, FW_MS(2500), FW_MS(15));
        assert_near(FORWARD->likeness.loss, 0.01, 0.01);
        assert_near(BACK->longest_silence_ms, ways == 2 ? 2500 : 10, 15);
        fw_advice advice = fw_advise(&run.findings[A]);
        assert_int_equal(advice.grades[FW_USE_COUPLING][FW_BY_SILENCE], FW_POOR);
        assert_near(advice.in_gaps, 2.5 / 6, 0.01);
        assert_between(advice.hold_ms, 36, 46);
        assert_int_equal(advice.architecture, FW_ARCHITECTURE_TURNS);
    }
}

TEST(finds_a_rate_limit_with_any_queue)
{
    static const double CASES[][2] = {{150, 100}, {400, 2}, {600, 5000}};
    for (size_t i = 0; i < FW_COUNT(CASES); i++) {
        fw_lane_def narrow = network(20, 0, 0);
        narrow.rate_kbit = CASES[i][0], narrow.queue_ns = FW_MS(CASES[i][1]);
        probe((trial){.lanes = {narrow, network(20, 0, 0)}, .skew_ppm = 100, .seconds = 3});
        assert_both_ends_agree(FW_SOUNDING_COMPLETE);
        assert_near(FORWARD->rate_kbit, CASES[i][0], 0.03 * CASES[i][0]);
        assert_near(run.findings[A].skew_ppm, 100, 5);
        assert_true(isnan(BACK->rate_kbit));
        if (i == 0) assert_near(FORWARD->queue_ms, 100, 10);
        fw_advice advice = fw_advise(&run.findings[A]);
        assert_true(advice.thin && isnan(advice.hold_ms));
        assert_at_most(advice.fitting_hz * FW_SOUNDING_PACKET_BYTES * 8e-3, CASES[i][0]);
    }
}

TEST(an_outage_hides_no_rate_limit)
{
    fw_lane_def narrow = network(20, 0, 0);
    narrow.rate_kbit = 300, narrow.queue_ns = FW_MS(100);
    narrow.outage_at_ns = FW_SECONDS(3), narrow.outage_ns = FW_MS(500);
    probe((trial){.lanes = {narrow, network(20, 0, 0)}});
    assert_near(FORWARD->rate_kbit, 300, 10);
}

TEST(a_slow_probe_vouches_only_for_its_own_rate)
{
    probe((trial){.lanes = {network(20, 0, 0), network(20, 0, 0)}, .hz = 120});
    fw_advice advice = fw_advise(&run.findings[A]);
    assert_true(advice.thin && !advice.limited && advice.overall[FW_USE_COUPLING] == FW_POOR);
    assert_int_equal(advice.overall[FW_USE_STREAMING], FW_FAIR);
    assert_near(advice.hold_ms, 30, 1);
}

TEST(a_change_of_route_is_neither_skew_nor_a_limit)
{
    fw_net_trace_row rows[] = {{0, FW_MS(20)}, {FW_MS(2700), FW_MS(45)}, {FW_SECONDS(60), 0}};
    fw_lane_def stepping = network(0, 0, 0.05);
    stepping.trace = &(fw_net_trace){.rows = rows, .row_count = FW_COUNT(rows)};
    probe((trial){.lanes = {stepping, stepping}, .hz = 250});
    assert_near(run.findings[A].skew_ppm, 0, 1);
    assert_near(FORWARD->least_ms, 20, 0.01);
    assert_near(FORWARD->most_ms, 45, 0.01);
    assert_true(isnan(FORWARD->rate_kbit));
}

TEST(either_end_may_stop_or_die)
{
    for (int victim = 0; victim < 2; victim++) {
        trial def = {
            .lanes = {network(40, 5, 0.2), network(40, 5, 0.2)}, .hz = 250, .seconds = 600, .victim = victim};
        def.stop_ns = FW_SECONDS(3);
        probe(def);
        assert_both_ends_agree(FW_SOUNDING_STOPPED);
        assert_between(run.findings[A].ticks, 600, 750);

        def.stop_ns = 0, def.kill_ns = FW_SECONDS(4);
        probe(def);
        assert_int_equal(run.ends[!victim]->state, FW_SOUNDING_BROKEN);
        assert_between(run.findings[!victim].ticks, 400, 1000);
        assert_near(run.findings[!victim].ways[FW_FORWARD].median_ms, 40, 1);
        assert_near(run.findings[!victim].ways[FW_BACK].loss, 0.2, 0.06);
    }
}

TEST(its_trace_plays_the_path_again)
{
    enum { TICKS = 4000 };
    probe((trial){.lanes = {network(50, 10, 0.2), network(42, 2, 0)}, .seconds = TICKS / 1e3});
    static fw_net_trace_row rows[2][TICKS];
    fw_net_trace traces[2];
    trial again = run.def;
    for (int way = 0; way < 2; way++) {
        for (size_t i = 0; i < TICKS; i++) {
            fw_transit row = run.findings[A].rows[i];
            rows[way][i] = (fw_net_trace_row){fw_round(row.time_ns),
                                              isnan(row.delay_ns[way]) ? -1 : fw_round(row.delay_ns[way])};
        }
        traces[way] = (fw_net_trace){.rows = rows[way], .row_count = TICKS};
        again.lanes[way] = (fw_lane_def){.trace = &traces[way], .trace_overtakes = true};
    }
    double reordered = FORWARD->reordered;
    probe(again);
    assert_reads_back(FORWARD, 50, 10, 0.2);
    assert_reads_back(BACK, 42, 2, 0);
    assert_near(FORWARD->reordered, reordered, 0.02);
}

TEST(a_long_path_is_graded_by_its_delay)
{
    static const struct {
        double delay_ms;
        fw_fitness coupling, carrying;
    } CASES[] = {{150, FW_FAIR, FW_GOOD}, {300, FW_POOR, FW_FAIR}, {600, FW_POOR, FW_POOR}};
    for (size_t i = 0; i < FW_COUNT(CASES); i++) {
        fw_lane_def far = network(CASES[i].delay_ms, 0, 0);
        probe((trial){.lanes = {far, far}, .seconds = 1});
        assert_both_ends_agree(FW_SOUNDING_COMPLETE);
        fw_advice advice = fw_advise(&run.findings[A]);
        assert_true(advice.overall[FW_USE_COUPLING] == CASES[i].coupling &&
                    advice.overall[FW_USE_CARRYING] == CASES[i].carrying);
        assert_int_equal(advice.overall[FW_USE_STREAMING], FW_GOOD);
        assert_near(advice.hold_ms, CASES[i].delay_ms + 2, 1);
    }
}

/* Of the ticks on which the clocks are sure; on the others any delay is missed. */
static double share_missed(fw_lane_def both_ways, double hold_ms, int ticks)
{
    static fw_reading reading;
    world_link(1, both_ways);
    fw_writer writer = open_writer(0);
    fw_reader reader = open_reader(0, FW_PLAYOUT_ADAPTIVE, 0);
    assert_ok(fw_site_hold_delay(site(B), clock_of(B), FW_MS(hold_ms)));
    double missed = 0;
    for (int tick = -1000; tick < ticks; tick += FW_LOAD(&site(B)->synchronised)) {
        write_ramp(writer);
        run_ms(1);
        fw_read(site(B), reader, clock_of(B), &reading);
        missed += tick >= 0 && reading.hold_missed && FW_LOAD(&site(B)->synchronised) ? 1 : 0;
        assert_true(world.now_ns < FW_SECONDS(60));
    }
    return missed / ticks;
}

TEST(the_delay_that_it_advises_can_be_held)
{
    fw_lane_def bad = network(50, 10, 0.2);
    probe((trial){.lanes = {bad, bad}});
    double hold_ms = fw_advise(&run.findings[A]).hold_ms;
    assert_at_most(share_missed(bad, hold_ms, 5000), FW_MAY_MISS);
    assert_true(share_missed(bad, 0.75 * hold_ms, 1000) > FW_MAY_MISS);
}

TEST(one_stall_may_not_use_up_all_that_may_miss)
{
    /* It makes four ticks of 5000 late, by less and less. The next may be a little longer. */
    fw_net_trace_row rows[] = {{0, 0}, {FW_SECONDS(2), FW_MS(4)}, {FW_MS(2001), 0}, {FW_SECONDS(60), 0}};
    fw_lane_def stalling = network(20, 0, 0);
    stalling.trace = &(fw_net_trace){.rows = rows, .row_count = FW_COUNT(rows)};
    probe((trial){.lanes = {stalling, network(20, 0, 0)}});
    assert_near(FORWARD->p999_ms, 20, 0.01);
    assert_near(FORWARD->steady_ms, 23, 0.01);
    assert_near(BACK->steady_ms, 20, 0.01);
}

TEST(it_allows_for_longer_bursts_than_it_has_met)
{
    fw_lane_def bursty = network(20, 0, 0.004);
    bursty.bursts = true, bursty.loss_after_loss = 0.8;
    probe((trial){.lanes = {bursty, bursty}, .seconds = 3});
    /* 2 % of the ticks are lost, and 0.8^14 of those, just under 0.1 % of all, wait for over 14 more. */
    assert_at_most(BACK->longest_silence_ms, 11);
    for (const fw_way_findings *way = FORWARD; way <= BACK; way++)
        assert_between(way->steady_ms, 20 + 14, 20 + 28);
}

TEST(it_records_each_tick_with_its_age_and_the_path_ten_times_a_second)
{
    static uint64_t words[FW_MOST_NOTE_WORDS];
    fw_recorder *recorder = fw_tape_create(1);
    fw_lane_def lossy = network(30, 0, 0.1);
    probe((trial){.lanes = {lossy, lossy}, .skew_ppm = 100, .hz = 250, .seconds = 2, .recorder = recorder});
    size_t sent = 0, received = 0, paths = 0;
    for (const fw_note *note = (void *)words; fw_tape_take(recorder, words);) {
        paths += note->kind == FW_NOTE_PATH && sent > 0 && sent < 500;
        if (note->kind != FW_NOTE_UPDATE) continue;
        if (note->update.outgoing) assert_near(note->update.values[0], sent, 0), sent++;
        else assert_near(note->update.age_ms, 30, 0.2), received++;
    }
    assert_int_equal(sent, 500);
    assert_near(received, 500 * (1 - BACK->loss), 1e-6);
    assert_near(paths, 20, 1);
    fw_tape_release(recorder);
}

RUN_TESTS(CASE(it_records_each_tick_with_its_age_and_the_path_ten_times_a_second),
          CASE(one_stall_may_not_use_up_all_that_may_miss), CASE(it_allows_for_longer_bursts_than_it_has_met),
          CASE(the_delay_that_it_advises_can_be_held), CASE(an_outage_hides_no_rate_limit),
          CASE(a_slow_probe_vouches_only_for_its_own_rate), CASE(recovers_what_was_set_between_skewed_clocks),
          CASE(each_direction_has_its_own_figures), CASE(a_lopsided_delay_is_split_evenly),
          CASE(an_outage_that_the_link_notices_is_measured_through), CASE(finds_a_rate_limit_with_any_queue),
          CASE(a_change_of_route_is_neither_skew_nor_a_limit), CASE(either_end_may_stop_or_die),
          CASE(its_trace_plays_the_path_again), CASE(a_long_path_is_graded_by_its_delay))
