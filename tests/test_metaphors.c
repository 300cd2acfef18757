/* Network models, the manager's protocol, metaphors, and what they do to a hand. */
#include "room/room.h"
#include "sim/ordeal.h"

#include "allocations.h"
#include "company.h"

static fw_ordeal *ordeal(fw_ordeal_def def, fw_lane_def bad)
{
    fw_ordeal *made = fw_ordeal_new(&def);
    assert_non_null(made);
    made->bad = bad;
    return made;
}

static double level(const fw_ordeal *o, size_t site, fw_actuator actuator, size_t of)
{
    return fw_metaphors_level(o->metaphors[site], actuator, o->ids[of]);
}

static fw_network_model model_at(const fw_ordeal *o, size_t site, size_t of)
{
    fw_network_model models[FW_MAX_MEMBERS];
    for (size_t i = fw_room_networks(o->party.sites[site].room, models, FW_MAX_MEMBERS); i-- > 0;)
        if (models[i].member == o->ids[of]) return models[i];
    return (fw_network_model){0};
}

TEST(one_of_three_is_blamed_alone_whatever_its_trouble)
{
    const fw_lane_def troubles[] = {network(25, 3, 0.2), network(225, 3, 0), network(45, 40, 0),
                                    network(25, 3, 1)};
    for (size_t i = 0; i < 4 * FW_COUNT(troubles); i += STRIDE) {
        fw_ordeal *o = ordeal((fw_ordeal_def){i + 1, 3, .hands = FW_HANDS_MOVING}, troubles[i / 4]);
        fw_ordeal_figures figures = fw_ordeal_impair(o, i % 2 * 2, i & 2, FW_SECONDS(3), FW_SECONDS(4));
        assert_false(figures.wrong);
        assert_at_most(figures.all_s, 1.6);
        assert_at_most(figures.gone_s, 3.5);
        fw_ordeal_free(o);
    }
}

TEST(loss_shows_within_a_second_on_every_transport_and_delivery)
{
    for (unsigned i = 0; i < FW_PROTOCOL_COUNT + 2; i += STRIDE) {
        bool bundled = i >= FW_PROTOCOL_COUNT;
        fw_ordeal_def def = {i + 1, 3, bundled ? FW_PROTOCOL_NATIVE : i, bundled ? 1 + i % 2 : 0,
                             .hands = FW_HANDS_HOLDING};
        fw_ordeal *o = ordeal(def, network(25, 3, 0.2));
        fw_ordeal_figures figures = fw_ordeal_impair(o, 1, false, FW_SECONDS(1), FW_SECONDS(3));
        assert_false(figures.wrong);
        assert_at_most(figures.all_s, 1);
        assert_at_most(figures.gone_s, 3);
        fw_ordeal_free(o);
    }
}

TEST(of_two_the_host_is_the_reference)
{
    const fw_lane_def troubles[] = {network(25, 3, 0.2), network(225, 3, 0), network(25, 3, 1)};
    for (size_t i = 0; i < 2 * FW_COUNT(troubles); i += STRIDE) {
        fw_ordeal *o = ordeal((fw_ordeal_def){i + 1, 2, .hands = FW_HANDS_MOVING}, troubles[i / 2]);
        fw_ordeal_figures figures = fw_ordeal_impair(o, i % 2, false, FW_SECONDS(3), FW_SECONDS(4));
        assert_true(!figures.wrong && figures.all_s < 2 && figures.gone_s < 4);
        fw_ordeal_free(o);
    }
}

TEST(a_bad_path_between_two_good_sites_brings_no_weather)
{
    fw_ordeal *o = ordeal((fw_ordeal_def){1, 3, .hands = FW_HANDS_MOVING}, network(25, 3, 0.2));
    o->senders = o->receivers = 6;
    o->needs_both = true;
    fw_ordeal_run(o, FW_SECONDS(6));
    for (size_t site = 0; site < 3; site++)
        for (size_t other = 0; other < 3; other++)
            assert_int_equal(fw_ordeal_blames(o, site, other), site * other == 2);
    fw_ordeal_free(o);
}

TEST(a_held_delay_keeps_the_real_path_from_showing)
{
    fw_ordeal *o = ordeal((fw_ordeal_def){1, 2, .hands = FW_HANDS_MOVING}, network(120, 3, 0.2));
    o->senders = o->receivers = 3;
    fw_ordeal_run(o, FW_SECONDS(3));
    assert_true(level(o, 1, FW_ACTUATOR_RAIN, 1) > 0 && level(o, 1, FW_ACTUATOR_VISCOSITY, 1) > 0);
    assert_ok(fw_room_hold_delay(o->party.sites[0].room, FW_MS(200)));
    fw_ordeal_run(o, FW_SECONDS(4));
    for (fw_actuator actuator = 0; actuator < FW_OWN_ACTUATORS; actuator++)
        assert_true(level(o, 1, actuator, 1) == 0 && level(o, 0, actuator, 1) == 0);
    assert_true(model_at(o, 1, 1).loss > 0.1);
    fw_ordeal_free(o);
}

TEST(steady_loss_does_not_flicker_and_a_larger_room_agrees)
{
    fw_ordeal *o = ordeal((fw_ordeal_def){1, 5, .hands = FW_HANDS_MOVING}, network(25, 3, 0.12));
    o->senders = o->receivers = 8;
    fw_ordeal_run(o, FW_SECONDS(3));
    for (int tenths = 0; tenths < 100; tenths++, fw_ordeal_run(o, FW_MS(100)))
        for (size_t site = 0; site < 5; site++)
            for (size_t other = 0; other < 5; other++)
                assert_int_equal(fw_ordeal_blames(o, site, other), other == 3);
    fw_ordeal_free(o);
}

TEST(spectators_and_a_resting_victim_find_out_too)
{
    for (size_t i = 0; i < 3; i += STRIDE) {
        fw_ordeal_def def = {i + 1, 3, .hands = i < 2 ? FW_HANDS_NONE : FW_HANDS_MOVING, .resting = 6};
        fw_ordeal *o = ordeal(def, network(25, 3, 0.2));
        fw_ordeal_figures figures = fw_ordeal_impair(o, 1, i > 0, FW_SECONDS(15), FW_SECONDS(i < 2 ? 30 : 5));
        assert_true(!figures.wrong && isfinite(figures.all_s) && isfinite(figures.gone_s));
        fw_ordeal_free(o);
    }
}

TEST(delay_is_gauged_and_felt_by_all_and_darkens_one)
{
    fw_ordeal *o = ordeal((fw_ordeal_def){1, 3, .hands = FW_HANDS_MOVING}, network(150, 0, 0));
    o->senders = o->receivers = 4;
    fw_ordeal_run(o, FW_SECONDS(4));
    assert_near(model_at(o, 0, 2).path_delay_ns, FW_MS(150), FW_MS(3));
    assert_near(model_at(o, 2, 0).path_delay_ns, FW_MS(150), FW_MS(3));
    assert_near(level(o, 2, FW_ACTUATOR_GAUGE, 0), level(o, 0, FW_ACTUATOR_GAUGE, 2), 0.02);
    assert_true(level(o, 0, FW_ACTUATOR_GAUGE, 1) == 0 && level(o, 2, FW_ACTUATOR_GHOSTS, 0) == 0);
    assert_true(level(o, 2, FW_ACTUATOR_DARKNESS, 2) > 0 && level(o, 2, FW_ACTUATOR_RAIN, 2) == 0);
    assert_between(fw_metaphors_area_m(o->metaphors[2]), 0.08, 0.25);
    assert_true(isinf(fw_metaphors_area_m(o->metaphors[0])));
    assert_true(model_at(o, 0, 0).bits_per_s > model_at(o, 1, 0).bits_per_s &&
                model_at(o, 1, 0).bits_per_s > 1e4);

    fw_ghost ghosts[FW_MAX_GHOSTS];
    assert_int_equal(fw_metaphors_ghosts(o->metaphors[0], o->ids[1], ghosts), 0);
    assert_int_equal(fw_metaphors_ghosts(o->metaphors[0], o->ids[2], ghosts), FW_MAX_GHOSTS);
    double sum = 0;
    for (size_t i = 0; i < FW_MAX_GHOSTS; i++) {
        sum += ghosts[i].likelihood;
        assert_between(ghosts[i].likelihood, 0.01, ghosts[0].likelihood);
        assert_at_most(fw_distance(ghosts[i].position_m, (fw_vec3){1, 0.033, 0.05}), 0.11);
    }
    assert_near(sum, 1, 1e-9);

    double thinner = level(o, 0, FW_ACTUATOR_VISCOSITY, 0);
    o->bad.delay_ns = FW_MS(250);
    fw_ordeal_run(o, FW_SECONDS(3));
    assert_true(thinner > 0.3 && level(o, 0, FW_ACTUATOR_VISCOSITY, 0) > thinner + 0.3);
    fw_ordeal_free(o);
}

TEST(a_failure_is_news_once_and_the_weather_clears_for_one_left_alone)
{
    fw_ordeal *o = ordeal((fw_ordeal_def){1, 3, .hands = FW_HANDS_NONE}, network(0, 0, 1));
    o->senders = 2;
    fw_ordeal_run(o, FW_SECONDS(2));
    for (size_t site = 0; site < 3; site++) {
        assert_true(o->failures[site] == 2 && model_at(o, site, 1).failed);
        o->failures[site] = 0;
    }
    fw_ordeal_run(o, FW_SECONDS(60));
    assert_true(!o->failures[0] && !o->failures[1] && !model_at(o, 0, 1).member && !model_at(o, 1, 1).member);
    assert_false(fw_ordeal_run(o, FW_SECONDS(1)));
    o->senders = 0;
    assert_false(fw_ordeal_run(o, FW_SECONDS(4)));
    assert_true(model_at(o, 0, 1).member && model_at(o, 1, 2).member);

    fw_room_leave(o->party.sites[2].room);
    assert_false(fw_ordeal_run(o, FW_SECONDS(4)));
    assert_true(model_at(o, 0, 1).member && !model_at(o, 0, 2).member);
    fw_ordeal_free(o);
}

TEST(nothing_fires_in_ten_minutes_of_a_good_network)
{
    for (fw_hands hands = FW_HANDS_NONE; hands <= FW_HANDS_MOVING; hands += 2) {
        fw_ordeal *o = ordeal((fw_ordeal_def){1, hands ? 2 : 3, .hands = hands}, network(0, 0, 0));
        o->tick_ns = hands ? FW_MS(20) : FW_MS(100);
        assert_false(fw_ordeal_run(o, FW_SECONDS(600)));
        fw_ordeal_free(o);
    }
}

TEST(probing_adds_under_two_kbit_per_second)
{
    for (unsigned i = 0; i < 3; i += STRIDE) {
        double kbit_per_s[2][3];
        for (int mute = 0; mute < 2; mute++) {
            fw_ordeal *o = ordeal((fw_ordeal_def){1, 3, .hands = i == 2, .mute = mute}, network(25, 3, 0.2));
            o->senders = o->receivers = i == 1 ? 2 : 0;
            for (size_t site = 0; site < 3; site++) o->party.sites[site].bytes_sent = 0;
            fw_ordeal_run(o, FW_SECONDS(60));
            for (size_t site = 0; site < 3; site++)
                kbit_per_s[mute][site] = (double)o->party.sites[site].bytes_sent * 8e-3 / 60;
            fw_ordeal_free(o);
        }
        for (size_t site = 0; site < 3; site++)
            assert_between(kbit_per_s[0][site] - kbit_per_s[1][site], 0.2, 2);
    }
}

/* One site, which is alone, with models that the test makes up. */
enum { OTHER = 7 };
static struct {
    company *c;
    fw_metaphors *metaphors;
    fw_network_model models[2];
    size_t count;
    fw_vec3 place_m;
    fw_body body;
} lab;

static size_t supply(void *context, fw_network_model *models, size_t count)
{
    assert_true(context == &lab && count == 0);
    memcpy(models, lab.models, sizeof lab.models);
    return lab.count;
}

static void update_lab(company *c)
{
    if (lab.metaphors && c->party.now_ns % FW_MS(10) == 0)
        fw_metaphors_update(lab.metaphors, fw_party_clock(&c->party, 0), lab.place_m);
}

static void open_lab(const char *device, bool felt)
{
    memset(&lab, 0, sizeof lab);
    lab.c = company_new(1, network(0, 0, 0));
    lab.c->def.device = fw_device_model_named(device)->device;
    company_gather(lab.c, 1);
    fw_metaphors_def def = fw_metaphors_def_default();
    def.felt = felt;
    def.model = supply;
    def.context = &lab;
    assert_ok(fw_metaphors_create(room_of(lab.c, 0), &def, &lab.metaphors, NULL));
    lab.models[0].member = id_of(lab.c, 0);
    lab.models[1].member = OTHER;
    lab.count = 2;
    lab.c->on_tick = update_lab;
    company_run(lab.c, FW_MS(10));
}

static void close_lab(void)
{
    fw_metaphors_destroy(lab.metaphors);
    company_free(lab.c);
}

static double level_after(double ms, fw_actuator actuator, size_t model)
{
    company_run(lab.c, fw_round(ms * 1e6));
    return fw_metaphors_level(lab.metaphors, actuator, lab.models[model].member);
}

static double given_value(void *value, const fw_network_model *model)
{
    (void)model;
    return *(double *)value;
}

static double halved(void *context, const fw_network_model *model, double strength)
{
    (void)context;
    return model->failed ? NAN : strength / 2;
}

TEST(an_own_metaphor_has_hysteresis_hold_times_and_logic)
{
    open_lab("omega", false);
    double value = 0;
    fw_metaphor_def def = fw_metaphor_def_default();
    def.conditions[def.condition_count++] = (fw_condition){0, given_value, 4, 2, 10, FW_MS(100), FW_MS(200)};
    def.context = &value;
    def.response_count = 1;
    def.responses[0].gain = 1;
    fw_actuator *hum = &def.responses[0].actuator;
    fw_metaphor own;
    assert_ok(fw_metaphors_add_actuator(lab.metaphors, FW_COMBINE_SUM, hum));
    assert_ok(fw_metaphors_add(lab.metaphors, &def, &own, NULL));
    assert_true(*hum == FW_OWN_ACTUATORS && own == FW_OWN_METAPHORS);
    const struct {
        double value, ms, level;
    } steps[] = {{3.9, 500, 0}, {10, 80, 0},      {0, 20, 0},     {10, 190, 0.2},
                 {10, 500, 1},  {3, 2000, 0.125}, {0, 180, 0.05}, {3, 500, 0.125},
                 {NAN, 400, 0}, {3, 500, 0},      {6, 500, 0.5}};
    for (size_t i = 0; i < FW_COUNT(steps); i++) {
        value = steps[i].value;
        assert_near(level_after(steps[i].ms, *hum, 1), steps[i].level, 1e-4);
    }
    assert_true(level_after(0, *hum, 0) == 0);

    /* A second one shares the actuator, and also needs the throughput to have fallen. */
    lab.models[1].bits_per_s = 5000;
    def.conditions[def.condition_count++] = (fw_condition){FW_QUANTITY_BITS_PER_S, .on = 1000, .off = 2000};
    def.needs_all = true;
    def.logic = halved;
    assert_ok(fw_metaphors_add(lab.metaphors, &def, NULL, NULL));
    assert_near(level_after(500, *hum, 1), 0.5, 1e-9);
    lab.models[1].bits_per_s = 0;
    assert_near(level_after(500, *hum, 1), 0.75, 1e-9);
    assert_ok(fw_metaphors_set(lab.metaphors, own, NULL, NULL));
    assert_near(level_after(10, *hum, 1), 0.25, 1e-9);
    lab.models[1].failed = true;
    assert_true(level_after(500, *hum, 1) == 0);
    close_lab();
}

TEST(stock_metaphors_share_the_area_and_can_be_retuned_or_removed)
{
    open_lab("omega", false);
    lab.models[0].loss = 0.1675;
    lab.models[0].delay_ns = FW_US(182500);
    assert_near(level_after(500, FW_ACTUATOR_RAIN, 0), 0.5, 1e-9);
    assert_near(level_after(0, FW_ACTUATOR_AREA, 0), 0.75, 1e-9);
    fw_metaphor_def def;
    assert_ok(fw_metaphors_get(lab.metaphors, FW_METAPHOR_WEATHER, &def));
    def.conditions[0].full = 0.1;
    assert_ok(fw_metaphors_set(lab.metaphors, FW_METAPHOR_WEATHER, &def, NULL));
    assert_true(level_after(500, FW_ACTUATOR_RAIN, 0) == 1);
    assert_near(fw_metaphors_area_m(lab.metaphors), 0.08, 1e-9);
    assert_ok(fw_metaphors_set(lab.metaphors, FW_METAPHOR_WEATHER, NULL, NULL));
    assert_int_equal(fw_metaphors_get(lab.metaphors, FW_METAPHOR_WEATHER, &def), FW_ERR_UNKNOWN);
    assert_near(level_after(10, FW_ACTUATOR_AREA, 0), 0.5, 1e-9);
    lab.count = 0;
    assert_true(level_after(10, FW_ACTUATOR_DARKNESS, 0) == 0 && isinf(fw_metaphors_area_m(lab.metaphors)));
    close_lab();
}

TEST(bad_definitions_and_too_many_are_refused)
{
    open_lab("omega", true);
    fw_error error;
    fw_metaphors *second;
    fw_metaphors_def set = fw_metaphors_def_default();
    assert_int_equal(fw_metaphors_create(room_of(lab.c, 0), &set, &second, &error), FW_ERR_INVALID);
    assert_contains(error.message, "already feels");
    set.felt = false;
    set.narrowest_m = NAN;
    assert_int_equal(fw_metaphors_create(room_of(lab.c, 0), &set, &second, &error), FW_ERR_INVALID);
    assert_null(second);

    fw_metaphor_def good, bad[8];
    assert_ok(fw_metaphors_get(lab.metaphors, FW_METAPHOR_GAUGE, &good));
    for (size_t i = 0; i < FW_COUNT(bad); i++) bad[i] = good;
    bad[0].size = 0;
    bad[1].condition_count = FW_MAX_CONDITIONS + 1;
    bad[2].conditions[0].on = good.conditions[0].off;
    bad[3].conditions[0].full = INFINITY;
    bad[4].conditions[0].quantity = FW_QUANTITY_COUNT;
    bad[5].responses[0].actuator = FW_OWN_ACTUATORS;
    bad[6].responses[0].gain = NAN;
    bad[7].fall_ns = -1;
    for (size_t i = 0; i < FW_COUNT(bad); i++)
        assert_int_equal(fw_metaphors_add(lab.metaphors, &bad[i], NULL, &error), FW_ERR_INVALID);
    assert_int_equal(fw_metaphors_set(lab.metaphors, FW_MAX_METAPHORS, &good, NULL), FW_ERR_UNKNOWN);
    for (int i = FW_OWN_METAPHORS; i <= FW_MAX_METAPHORS; i++)
        assert_int_equal(fw_metaphors_add(lab.metaphors, &good, NULL, NULL),
                         i < FW_MAX_METAPHORS ? FW_OK : FW_ERR_FULL);
    for (int i = FW_OWN_ACTUATORS; i <= FW_MAX_ACTUATORS; i++)
        assert_int_equal(fw_metaphors_add_actuator(lab.metaphors, FW_COMBINE_LAYERS, &(fw_actuator){0}),
                         i < FW_MAX_ACTUATORS ? FW_OK : FW_ERR_FULL);
    assert_true(level_after(10, FW_MAX_ACTUATORS, 0) == 0);
    close_lab();
}

/* Moves the tool evenly, and gives the force at the end. */
static fw_vec3 slide(fw_vec3 to_m, int ms)
{
    fellow *one = &lab.c->fellows[0];
    fw_vec3 step_m = fw_scale(fw_sub(to_m, one->tool.position_m), 1.0 / ms);
    lab.c->tick_ns = FW_MS(1);
    one->has_tool = true;
    for (int i = 0; i < ms; i++, company_run(lab.c, FW_MS(1)))
        one->tool.position_m = fw_add(one->tool.position_m, step_m);
    return one->feeling.force_n;
}

TEST(viscosity_is_gentle_and_passive_on_every_device)
{
    for (size_t i = 0; i < FW_DEVICE_MODELS; i += STRIDE) {
        const fw_device_model *model = &fw_device_models[i];
        open_lab(model->name, true);
        fellow *one = &lab.c->fellows[0];
        assert_true(fw_length(slide((fw_vec3){0.06, 0, 0}, 600)) == 0);
        lab.models[0].path_delay_ns = FW_MS(300);
        double damping = -slide((fw_vec3){0.32, 0, 0}, 2600).x / 0.1;
        assert_between(damping, 1.5, fmin(4.001, model->device.max_damping_ns_per_m / 2));
        assert_at_most(one->largest_step_n, 0.001);

        /* With no friction of its own to help, a handle that is let go of must still only lose energy. */
        lab.body = fw_body_at(model, fw_hand_model_named("released"), one->tool.position_m);
        lab.body.model.friction_n = lab.body.model.damping_ns_per_m = 0;
        lab.body.velocity_m_per_s.x = 0.3;
        one->body = &lab.body;
        for (int ms = 0; ms < 500; ms++, company_run(lab.c, FW_MS(1))) assert_at_most(lab.body.work_j, 0);
        assert_at_most(fw_length(lab.body.velocity_m_per_s), 0.003);

        one->body = NULL;
        fw_metaphors_destroy(lab.metaphors);
        lab.metaphors = NULL;
        if (i == 0) assert_true(fw_length(slide((fw_vec3){0}, 2100)) == 0);
        close_lab();
    }
}

enum { WALL = 1, BALL };

/* A ball of 3 cm at x = 0.2, with a handle on its near side, and a floor at y = -0.05. */
static void furnish_lab(void)
{
    fw_object_def def = fw_object_def_default();
    def.id = WALL;
    def.matter.shape = FW_PLANE;
    def.movement.position_m.y = -0.05;
    company_furnish(lab.c, &def);
    def.id = BALL;
    def.matter = (fw_matter){FW_SPHERE,
                             .radius_m = 0.03,
                             .mass_kg = 0.2,
                             .handle_count = 1,
                             .handles_m = {{-0.04, 0, 0}},
                             .handle_reach_m = 0.02,
                             .handle_pull_n = 2};
    def.movement.position_m = (fw_vec3){0.2, 0, 0};
    company_furnish(lab.c, &def);
}

static void set_outage(bool on)
{
    lab.models[0].failed = on;
    company_run(lab.c, FW_MS(on ? 600 : 1800));
    assert_true(on == (bool)isfinite(fw_metaphors_area_m(lab.metaphors)));
}

TEST(beyond_the_area_only_walls_and_what_is_held_are_felt)
{
    open_lab("omega", true);
    furnish_lab();
    fellow *one = &lab.c->fellows[0];
    slide((fw_vec3){0}, 1);
    set_outage(true);
    size_t before = count_allocations() ? allocations_made : 0;
    slide((fw_vec3){0.18, 0, 0}, 200);
    assert_int_equal(allocations_made, before);
    set_outage(false);
    slide((fw_vec3){0.1, 0, 0}, 100);
    assert_true(one->peak_force_n == 0);

    assert_true(slide((fw_vec3){0.1685, 0, 0}, 200).x < -1);
    set_outage(true);
    assert_true(one->feeling.touching == BALL && one->feeling.force_n.x < -1);
    assert_true(slide((fw_vec3){0.12, -0.0485, 0}, 400).y > 1);

    slide((fw_vec3){0.12, 0, 0}, 100);
    one->tool.grasping = true;
    one->peak_force_n = 0;
    slide((fw_vec3){0.15, 0, 0}, 100);
    set_outage(false);
    assert_true(!one->feeling.holding && one->peak_force_n == 0);
    one->tool.grasping = false;
    company_run(lab.c, FW_MS(1));
    one->tool.grasping = true;
    set_outage(true);
    assert_true(one->feeling.holding && one->feeling.force_n.x > 1);
    close_lab();
}

TEST(nothing_is_felt_unless_it_is_asked_for_and_renewed)
{
    for (int felt = 0; felt < 2; felt++) {
        open_lab("omega", felt);
        furnish_lab();
        slide((fw_vec3){0}, 1);
        lab.models[0].path_delay_ns = felt ? 0 : FW_MS(300);
        set_outage(true);
        if (felt) lab.c->on_tick = NULL;
        slide((fw_vec3){0.1, 0, 0}, 1100);
        assert_true(lab.c->fellows[0].peak_force_n == 0 && slide((fw_vec3){0.1685, 0, 0}, 200).x < -1);
        close_lab();
    }
}

static void update_claimants(company *c)
{
    fw_metaphors **sets = c->context;
    for (size_t i = 0; i < 2; i++)
        fw_metaphors_update(sets[i], fw_party_clock(&c->party, 1 + i), (fw_vec3){0});
}

TEST(a_replica_turns_solid_or_fades)
{
    company *c = company_new(1, network(100, 0, 0));
    company_gather(c, 3);
    fw_object_def def = fw_object_def_default();
    def.id = BALL;
    def.exclusive = true;
    company_furnish(c, &def);
    company_run(c, FW_SECONDS(2));
    fw_metaphors *sets[2];
    fw_metaphors_def usual = fw_metaphors_def_default();
    c->context = sets;
    for (size_t i = 0; i < 2; i++) {
        assert_ok(fw_metaphors_create(room_of(c, 1 + i), &usual, &sets[i], NULL));
        assert_ok(fw_object_request(room_of(c, 1 + i), BALL));
        company_run(c, FW_MS(30));
        assert_ok(fw_object_move(room_of(c, 1 + i), BALL,
                                 &(fw_movement){{0.1 * (double)(1 + i), 0, 0}, .orientation.w = 1}));
    }
    c->on_tick = update_claimants;
    company_run(c, FW_MS(30));
    fw_replica won, lost;
    assert_int_equal(fw_metaphors_replicas(sets[1], &lost, 1), 1);
    assert_true(lost.object == BALL && lost.solidity < 0.5 && lost.fading == 0);
    company_run(c, FW_MS(300));
    assert_true(fw_metaphors_replicas(sets[0], &won, 1) && fw_metaphors_replicas(sets[1], &lost, 1));
    assert_true(won.solidity > 0.5 && won.fading == 0);
    assert_between(lost.fading, 0.5, 0.99);
    assert_near(lost.refused_at.position_m.x, 0.2, 1e-9);
    company_run(c, FW_SECONDS(1));
    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(fw_metaphors_replicas(sets[i], &won, 1), 0);
        fw_metaphors_destroy(sets[i]);
    }
    company_free(c);
}

TEST(the_alive_frame_is_as_documented_and_a_short_or_late_one_is_ignored)
{
    static fw_link link, far;
    link = (fw_link){.state = FW_LINK_UP, .path.timed = true, .word = FW_WORD_AILING | FW_SUSPECT};
    fw_bucket budget = {1, FW_ALIVE_ALONE_BYTES, FW_ALIVE_ALONE_BYTES, 0};
    fw_alive alive = {.budget = &budget}, far_alive = {0};
    fw_vitals vitals = {.loss = 0.2};
    fw_packet packet = {0};
    fw_alive_tell(&alive, 0, false);
    fw_alive_fill(&alive, &link, &vitals, 0, &packet);
    assert_int_equal(packet.size, 5);
    assert_memory_equal(packet.bytes, "\x1b\x03\x52\x01\x33", 5);

    far = (fw_link){.arrived = 5};
    fw_alive_on_frame(&far_alive, &far, &vitals, 0, &(fw_in){packet.bytes + 2, 2, false});
    assert_int_equal(far.far_word, 0);
    fw_alive_on_frame(&far_alive, &far, &vitals, 0, &(fw_in){packet.bytes + 2, 3, false});
    far.arrived = 4;
    fw_alive_on_frame(&far_alive, &far, &vitals, 0, &(fw_in){(const uint8_t[3]){0}, 3, false});
    assert_true(far.far_word == link.word && vitals.out_loss == 0.2);

    fw_packet_clear(&packet);
    fw_alive_fill(&alive, &link, &vitals, FW_MS(100), &packet);
    assert_true(packet.size == 0 && fw_alive_deadline(&alive) == FW_NEVER);
}

RUN_TESTS(CASE(one_of_three_is_blamed_alone_whatever_its_trouble),
          LONG_CASE(loss_shows_within_a_second_on_every_transport_and_delivery),
          CASE(of_two_the_host_is_the_reference), CASE(a_bad_path_between_two_good_sites_brings_no_weather),
          LONG_CASE(a_held_delay_keeps_the_real_path_from_showing),
          LONG_CASE(steady_loss_does_not_flicker_and_a_larger_room_agrees),
          CASE(spectators_and_a_resting_victim_find_out_too),
          CASE(delay_is_gauged_and_felt_by_all_and_darkens_one),
          CASE(a_failure_is_news_once_and_the_weather_clears_for_one_left_alone),
          LONG_CASE(nothing_fires_in_ten_minutes_of_a_good_network),
          CASE(probing_adds_under_two_kbit_per_second),
          CASE(an_own_metaphor_has_hysteresis_hold_times_and_logic),
          CASE(stock_metaphors_share_the_area_and_can_be_retuned_or_removed),
          CASE(bad_definitions_and_too_many_are_refused),
          CASE(viscosity_is_gentle_and_passive_on_every_device),
          CASE(beyond_the_area_only_walls_and_what_is_held_are_felt),
          CASE(nothing_is_felt_unless_it_is_asked_for_and_renewed), CASE(a_replica_turns_solid_or_fades),
          CASE(the_alive_frame_is_as_documented_and_a_short_or_late_one_is_ignored))
