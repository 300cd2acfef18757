#include "world.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

fw_pair world;
static uint64_t world_seed;

void check_between(double value, double low, double high, const char *what, const char *file, int line)
{
    if (value >= low && value <= high) return;
    print_error("%s is %.9g, outside %.9g to %.9g (seed %llu, at %.3f s)\n", what, value, low, high,
                (unsigned long long)world_seed, fw_seconds(world.now_ns));
    _fail(file, line);
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (strstr(text, part)) return;
    print_error("'%s' is not in '%.300s'\n", part, text);
    _fail(file, line);
}

void skip_long_case(void **state)
{
    (void)state;
    print_message("skipped: a long simulation of one thread, which the other sanitizers run\n");
    skip();
}

fw_lane_def network(double delay_ms, double jitter_ms, double loss)
{
    return (fw_lane_def){.delay_ns = FW_MS(delay_ms), .jitter_ns = FW_MS(jitter_ms), .loss = loss};
}

void world_start(const fw_pair_def *def)
{
    fw_pair_free(&world);
    world_seed = def->seed;
    assert_ok(fw_pair_init(&world, def, NULL));
}

void world_await_link(void)
{
    for (int ms = 0; status(A).state != FW_LINK_UP || status(B).state != FW_LINK_UP; ms++) {
        assert_at_most(ms, 3000);
        run_ms(1);
    }
}

void world_link(uint64_t seed, fw_lane_def both_ways)
{
    world_link_by(FW_PROTOCOL_NATIVE, NULL, seed, both_ways);
}

void world_link_by(fw_protocol protocol, const fw_protocol_settings *settings, uint64_t seed,
                   fw_lane_def both_ways)
{
    fw_pair_def def = fw_pair_def_default(seed, &both_ways);
    fw_pair_def_choose(&def, protocol, settings);
    world_start(&def);
    world_await_link();
}

fw_site *site(int side)
{
    return world.sides[side].site;
}

fw_site_status status(int side)
{
    return fw_site_get_status(site(side));
}

fw_protocol_status protocol_status(int side)
{
    return fw_site_get_protocol_status(site(side));
}

int64_t clock_of(int side)
{
    return fw_pair_clock(&world, side);
}

fw_lane_def *lane_from(int side)
{
    return &world.sides[side].lane.def;
}

void set_network(fw_lane_def both_ways)
{
    *lane_from(A) = *lane_from(B) = both_ways;
}

void run_ms(double ms)
{
    fw_pair_run(&world, fw_round(ms * 1e6));
}

fw_writer open_writer(uint32_t stream)
{
    fw_writer_def def = fw_writer_def_default();
    def.stream = stream;
    return open_writer_as(def);
}

fw_writer open_writer_as(fw_writer_def def)
{
    fw_writer writer;
    assert_ok(fw_writer_open(site(A), &def, &writer, NULL));
    return writer;
}

fw_reader open_reader(uint32_t stream, fw_playout_mode mode, int64_t buffer_ns)
{
    fw_reader_def def = fw_reader_def_default();
    def.stream = stream;
    def.playout = mode;
    def.buffer_ns = buffer_ns;
    fw_reader reader;
    assert_ok(fw_reader_open(site(B), &def, &reader, NULL));
    return reader;
}

/* Half a metre a second keeps an hour within a stream's range. */
static const double RAMP_M_PER_S = 0.5;

void write_ramp(fw_writer writer)
{
    static fw_sample sample = {.force_n = {2, 0, 0}};
    sample.position_m.x = RAMP_M_PER_S * fw_seconds(world.now_ns);
    assert_ok(fw_write(site(A), writer, clock_of(A), &sample));
}

double lag_ms(const fw_reading *reading)
{
    return 1e3 * (fw_seconds(world.now_ns) - reading->sample.position_m.x / RAMP_M_PER_S);
}

char *read_text(const char *variable, const char *path)
{
    enum { MOST = 1 << 20 };
    char name[4096];
    const char *folder = getenv(variable);
    snprintf(name, sizeof name, "%s/%s", folder ? folder : "", path);
    FILE *file = folder ? fopen(name, "rb") : NULL;
    if (!file) return NULL;
    char *text = calloc(1, MOST + 1);
    if (text) text[fread(text, 1, MOST, file)] = 0;
    fclose(file);
    return text;
}
