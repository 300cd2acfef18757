#include "link/noise.h"
#include "world.h"

#include <jansson.h>
#include <sodium.h>
#include <string.h>

typedef struct {
    uint8_t bytes[128];
    size_t size;
} blob;

static blob from_hex(const json_t *text)
{
    blob result = {0};
    const char *hex = json_string_value(text);
    assert_int_equal(sodium_hex2bin(result.bytes, sizeof result.bytes, hex, json_string_length(text), NULL,
                                    &result.size, NULL),
                     0);
    return result;
}

static void check_vector(const json_t *vector)
{
    blob prologue = from_hex(json_object_get(vector, "init_prologue"));
    blob ephemerals[] = {from_hex(json_object_get(vector, "init_ephemeral")),
                         from_hex(json_object_get(vector, "resp_ephemeral"))};
    fw_key psk;
    blob key = from_hex(json_array_get(json_object_get(vector, "init_psks"), 0));
    memcpy(psk.bytes, key.bytes, sizeof psk.bytes);
    fw_noise ends[2];
    fw_session_keys keys[2];
    for (int end = 0; end < 2; end++) fw_noise_start(&ends[end], prologue.bytes, prologue.size, &psk);

    const json_t *messages = json_object_get(vector, "messages");
    assert_int_equal(json_array_size(messages), 6);
    for (size_t i = 0; i < 6; i++) {
        blob payload = from_hex(json_object_get(json_array_get(messages, i), "payload"));
        blob wanted = from_hex(json_object_get(json_array_get(messages, i), "ciphertext")), made, read;
        size_t from = i % 2;
        if (i < 2) {
            assert_true(
                fw_noise_write(&ends[from], ephemerals[from].bytes, payload.bytes, payload.size, made.bytes));
            assert_true(fw_noise_read(&ends[!from], wanted.bytes, read.bytes, payload.size));
        } else {
            fw_noise_seal(keys[from].send, i / 2 - 1, NULL, 0, payload.bytes, payload.size, made.bytes);
            assert_true(fw_noise_open(keys[!from].receive, i / 2 - 1, NULL, 0, wanted.bytes, payload.size,
                                      read.bytes));
        }
        assert_memory_equal(made.bytes, wanted.bytes, wanted.size);
        assert_memory_equal(read.bytes, payload.bytes, payload.size);
        for (int end = 0; i == 1 && end < 2; end++) fw_noise_split(&ends[end], end == 0, &keys[end]);
    }
    blob hash = from_hex(json_object_get(vector, "handshake_hash"));
    assert_memory_equal(ends[0].hash, hash.bytes, hash.size);
}

TEST(matches_the_public_vectors)
{
    assert_true(sodium_init() >= 0);
    char *text = read_text("FEELWIRE_SHARED", "noise-vectors.json");
    if (!text) {
        print_message("skipped: FEELWIRE_SHARED holds no noise-vectors.json\n");
        skip();
    }
    json_t *root = json_loads(text, 0, NULL);
    const json_t *vector = json_array_get(json_object_get(root, "vectors"), 0);
    assert_string_equal(json_string_value(json_object_get(vector, "protocol_name")),
                        "Noise_NNpsk0_25519_ChaChaPoly_SHA256");
    check_vector(vector);
    json_decref(root);
    free(text);
}

TEST(a_changed_bit_fails_and_leaves_the_handshake_usable)
{
    fw_key psk = {{1}};
    fw_noise caller, listener;
    uint8_t message[FW_NOISE_OVERHEAD + 1], payload = 7, ephemeral[FW_NOISE_KEY] = {0, 9};
    fw_noise_start(&caller, psk.bytes, 0, &psk);
    fw_noise_start(&listener, psk.bytes, 0, &psk);
    assert_true(fw_noise_write(&caller, ephemeral, &payload, 1, message));
    for (size_t bit = 0; bit < 8 * sizeof message; bit++) {
        message[bit / 8] ^= (uint8_t)(1 << bit % 8);
        assert_false(fw_noise_read(&listener, message, &payload, 1));
        message[bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
    assert_true(fw_noise_read(&listener, message, &payload, 1));
    assert_int_equal(payload, 7);
}

RUN_TESTS(CASE(matches_the_public_vectors), CASE(a_changed_bit_fails_and_leaves_the_handshake_usable))
