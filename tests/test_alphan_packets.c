/* ALPHAN's packets, written out from the thesis's figures 3-1 to 3-3. A first byte is the bits VV H C E TTT.
 */
#include "tap.h"

#include <stdio.h>

static fw_sample sample;
static fw_reading reading;
static fw_message message;

/* Participant 7 writes object 342, which is 0x156. */
static fw_protocol_settings plain(void)
{
    fw_protocol_settings settings = fw_protocol_settings_default();
    settings.local_lag = false;
    settings.participant = 7;
    settings.object_count = 1;
    settings.objects[0].uid = 342;
    return settings;
}

static fw_writer begin(fw_protocol_settings settings, uint32_t fields, uint32_t channels,
                       fw_alphan_marks marks)
{
    tap_link(FW_PROTOCOL_ALPHAN, &settings, 10);
    fw_writer_def def = fw_writer_def_default();
    def.fields = fields, def.channel_count = channels, def.alphan = marks;
    sample = (fw_sample){.position_m = {1e-6, 2e-6, -3e-6},
                         .velocity_m_per_s = {4e-6, 5e-6, 6e-6},
                         .force_n = {7e-3, 8e-3, 9e-3}};
    return open_writer_as(def);
}

static fw_writer begin_position(fw_protocol_settings settings)
{
    return begin(settings, FW_POSITION, 0, (fw_alphan_marks){0});
}

static void write_next(fw_writer writer, double after_ms)
{
    world.now_ns += FW_MS(after_ms);
    assert_ok(fw_write(site(A), writer, clock_of(A), &sample));
}

static void read_now(fw_reader reader)
{
    tap_next(B, &(tapped){0});
    assert_ok(fw_read(site(B), reader, clock_of(B), &reading));
}

#define POSITION "00000001 00000002 fffffffd"
#define VELOCITY "00000004 00000005 00000006"
#define FORCE "00000007 00000008 00000009"

TEST(an_update_a_key_a_collision_and_their_acknowledgements)
{
    fw_writer writer = begin_position(plain());
    write_next(writer, 0);
    assert_sends(A, "29 01 0000 0007 0156 0000 000c 00001000" POSITION);
    assert_false(tap_next(B, &(tapped){0}));

    assert_ok(fw_write_key(site(A), writer, clock_of(A) + FW_US(1), &sample));
    assert_sends(A, "28 01 0001 0007 0156 0000 000c 00001000" POSITION);
    assert_sends(B, "28 01 0001 0007 0156");
    assert_ok(fw_write_collision(site(A), writer, clock_of(A) + FW_US(2), &sample));
    assert_sends(A, "38 01 0002 0007 0156 0000 000c 00001000" POSITION);
    assert_sends(B, "38 01 0002 0007 0156");
    assert_int_equal(status(A).messages_pending, 0);

    assert_ok(fw_send_event(site(A), clock_of(A), "go", 2));
    assert_sends(A, "08 22 0000 0007 0400 0000 0002 00001000 676f 0000");
}

TEST(every_payload_type)
{
    static const struct {
        fw_payload payload;
        uint32_t fields, channels;
        const char *start, *data;
    } TYPES[] = {
        {FW_PAYLOAD_HAPTIC_POSITION, FW_POSITION, 0, "29 01", POSITION},
        {FW_PAYLOAD_HAPTIC_FORCE, FW_FORCE, 0, "29 02", FORCE},
        {FW_PAYLOAD_HAPTIC_VELOCITY, FW_VELOCITY, 0, "29 03", VELOCITY},
        {FW_PAYLOAD_HAPTIC_POSITION_VELOCITY, FW_POSITION | FW_VELOCITY, 0, "29 04", POSITION VELOCITY},
        {FW_PAYLOAD_HAPTIC_FORCE_VELOCITY, FW_FORCE | FW_VELOCITY, 0, "29 05", FORCE VELOCITY},
        {FW_PAYLOAD_GRAPHIC_POSITION, FW_POSITION, 0, "09 06", POSITION},
        {FW_PAYLOAD_GRAPHIC_ROTATION, 0, 3, "09 07", POSITION},
        {FW_PAYLOAD_GRAPHIC_TRANSLATION, 0, 3, "09 08", POSITION},
        {FW_PAYLOAD_GRAPHIC_MATRIX, 0, 16, "09 09",
         POSITION "00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 "
                  "00000000 00000000 000f4240"},
        {FW_PAYLOAD_AUTOMATIC, FW_POSITION | FW_FORCE, 0, "29 20", POSITION FORCE},
        {FW_PAYLOAD_AUTOMATIC, FW_FORCE, 1, "29 21", "08060001" FORCE "00000001"},
    };
    for (size_t i = 0; i < FW_COUNT(TYPES); i++) {
        fw_payload payload = TYPES[i].payload;
        fw_alphan_marks marks = {.payload =
                                     payload >= FW_PAYLOAD_GRAPHIC_POSITION ? payload : FW_PAYLOAD_AUTOMATIC};
        fw_writer writer = begin(plain(), TYPES[i].fields, TYPES[i].channels, marks);
        fw_reader reader = open_reader(0, FW_PLAYOUT_ADAPTIVE, 0);
        sample.channels[0] = 1e-6, sample.channels[1] = 2e-6, sample.channels[2] = -3e-6,
        sample.channels[15] = 1;
        size_t digits = 0;
        for (const char *at = TYPES[i].data; *at; at++) digits += *at != ' ';
        char hex[256];
        snprintf(hex, sizeof hex, "%s 0000 0007 0156 0000 %04zx 00001000 %s", TYPES[i].start, digits / 2,
                 TYPES[i].data);
        write_next(writer, 0);
        assert_sends(A, hex);
        read_now(reader);
        assert_true(reading.alphan.payload == payload && reading.sample.fields == TYPES[i].fields);
        if (TYPES[i].fields & FW_FORCE) assert_true(reading.sample.force_n.z == 9e-3);
        if (TYPES[i].fields & FW_VELOCITY) assert_true(reading.sample.velocity_m_per_s.x == 4e-6);
        if (TYPES[i].channels) assert_true(reading.sample.channels[0] == 1e-6);
    }
    fw_writer_def def = fw_writer_def_default();
    def.stream = 1, def.alphan.payload = FW_PAYLOAD_GRAPHIC_MATRIX;
    assert_int_equal(fw_writer_open(site(A), &def, &(fw_writer){0}, NULL), FW_ERR_INVALID);
}

TEST(an_application_type_is_reliable_only_with_the_collision_flag)
{
    fw_writer writer = begin(plain(), FW_POSITION, 0, (fw_alphan_marks){.application_type = 6});
    fw_reader reader = open_reader(0, FW_PLAYOUT_ADAPTIVE, 0);
    write_next(writer, 0);
    assert_sends(A, "2e 01 0000 0007 0156 0000 000c 00001000" POSITION);
    assert_false(tap_next(B, &(tapped){0}));
    read_now(reader);
    assert_int_equal(reading.alphan.application_type, 6);

    tap_inject_hex("3e 01 0001 0007 0156 0000 000c 00001000" POSITION);
    assert_sends(B, "3e 01 0001 0007 0156");
    assert_ok(fw_next_message(site(B), &message));
    assert_true(message.collision);
}

TEST(incremental_updates_count_from_the_acknowledged_key)
{
    fw_writer writer = begin(plain(), FW_POSITION, 0, (fw_alphan_marks){.incremental = true});
    fw_reader reader = open_reader(0, FW_PLAYOUT_ADAPTIVE, 0);
    assert_ok(fw_write_key(site(A), writer, clock_of(A), &sample));
    assert_sends(A, "28 01 0000 0007 0156 0000 000c 00001000" POSITION);
    write_next(writer, 1);
    assert_sends(A, "29 01 0001 0007 0156 0000 000c 00001001" POSITION);
    assert_sends(B, "28 01 0000 0007 0156");

    sample.position_m = (fw_vec3){17e-6, 0, -3e-6};
    write_next(writer, 1);
    assert_sends(A, "2a 01 0002 0007 0156 0000 0008 00001002 0000 0010 fffe 0000");
    read_now(reader);
    assert_true(reading.alphan.incremental && fw_distance(reading.sample.position_m, sample.position_m) == 0);
    sample.position_m.x = 0.04;
    write_next(writer, 1);
    assert_sends(A, "29 01 0003 0007 0156 0000 000c 00001003 00009c40 00000000 fffffffd");
}

TEST(aggregates_have_a_common_timestamp_or_their_own)
{
    fw_protocol_settings settings = plain();
    settings.max_update_count = 3;
    fw_writer writer = begin_position(settings);
    fw_reader reader = open_reader(0, FW_PLAYOUT_ADAPTIVE, 0);
    tapped packet;
    for (int i = 0; i < 3; i++) {
        assert_false(tap_next(A, &packet));
        write_next(writer, i ? 1 : 0);
    }
    assert_sends(A, "29 01 0000 0007 0156 0003 000c 00001000" POSITION POSITION POSITION);
    for (int i = 0; i < 3; i++) write_next(writer, 2);
    assert_sends(A,
                 "21 01 0003 0007 0156 0003 000c 00001004" POSITION "00001006" POSITION "00001008" POSITION);
    read_now(reader);
    assert_int_equal(status(B).samples_received, 6);

    write_next(writer, 1);
    assert_near(tap_await(A, 10, &packet), 3, 0.1);
    write_next(writer, 1);
    assert_ok(fw_write_key(site(A), writer, clock_of(A) + FW_US(1), &sample));
    assert_true(tap_next(A, &packet) && packet.bytes[0] == 0x29 && tap_next(A, &packet) &&
                packet.bytes[0] == 0x28);
}

TEST(only_the_lost_fragment_is_sent_again)
{
    fw_protocol_settings settings = plain();
    settings.mtu_bytes = 64;
    begin_position(settings);
    uint8_t text[150];
    for (size_t i = 0; i < sizeof text; i++) text[i] = (uint8_t)i;
    assert_ok(fw_send_event(site(A), clock_of(A), text, sizeof text));
    tapped fragments[3], again;
    for (int i = 0; i < 3; i++) assert_true(tap_next(A, &fragments[i]));
    tap_pass(A, &fragments[2]);
    assert_sends(B, "08 22 0000 0007 0400 0002 0000");
    tap_pass(A, &fragments[0]);
    assert_sends(B, "00 22 0000 0007 0400 0000 0000");
    assert_bytes(&fragments[2],
                 "08 22 0000 0007 0400 0002 0016 00001000 808182838485868788898a8b8c8d8e8f909192939495 0000");

    assert_near(tap_await(A, 100, &again), 20, 1.1);
    assert_true(again.size == 16 + 64 && memcmp(again.bytes, fragments[1].bytes, again.size) == 0);
    assert_false(tap_next(A, &(tapped){0}));
    assert_int_equal(fw_next_message(site(B), &message), FW_ERR_EMPTY);
    tap_pass(A, &again);
    assert_sends(B, "00 22 0000 0007 0400");
    assert_ok(fw_next_message(site(B), &message));
    assert_true(message.size == sizeof text && memcmp(message.bytes, text, sizeof text) == 0);
    assert_int_equal(status(A).messages_pending, 0);
}

TEST(a_large_update_is_one_update_in_counted_fragments)
{
    static const uint8_t LARGE[3000];
    begin_position(plain());
    fw_pipe_def def = fw_pipe_def_default();
    fw_pipe_writer pipe;
    assert_ok(fw_pipe_writer_open(site(A), &def, &pipe, NULL));
    for (int i = 0; i < 2; i++) assert_ok(fw_send_large(site(A), pipe, LARGE, sizeof LARGE));
    for (int i = 0; i < 6; i++) {
        tapped packet;
        assert_between(tap_await(A, 2, &packet), 0, 2);
        assert_true(packet.bytes[0] == (i % 3 == 2 ? 0x08 : 0) && packet.bytes[3] == i / 3 &&
                    packet.bytes[9] == i % 3);
        assert_at_most(packet.datagram.size, FW_MAX_DATAGRAM);
    }
}

TEST(another_version_is_ignored_and_a_control_update_is_returned)
{
    begin_position(plain());
    tap_inject_hex("68 01 0001 0007 0156 0000 000c 00001000" POSITION);
    assert_false(tap_next(B, &(tapped){0}));
    uint64_t sent = status(B).packets_sent;
    tap_inject_hex("03 00 0009 0007 0000 0000 0000 00000ff6");
    assert_false(tap_next(B, &(tapped){0}));
    assert_int_equal(status(B).packets_sent, sent + 1);
}

RUN_TESTS(CASE(an_update_a_key_a_collision_and_their_acknowledgements), CASE(every_payload_type),
          CASE(an_application_type_is_reliable_only_with_the_collision_flag),
          CASE(incremental_updates_count_from_the_acknowledged_key),
          CASE(aggregates_have_a_common_timestamp_or_their_own), CASE(only_the_lost_fragment_is_sent_again),
          CASE(a_large_update_is_one_update_in_counted_fragments),
          CASE(another_version_is_ignored_and_a_control_update_is_returned))
