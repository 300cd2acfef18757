/* A site's settings, each by name, so that no secret comes along with a struct. */
#include "base/numbers.h"
#include "tape/tape.h"

static void tell(fw_tap tap, uint8_t kind, const char *name, const void *value, size_t size)
{
    if (!tap.recorder) return;
    fw_note note = {.kind = kind, .tail = value, .tail_size = (uint32_t)size};
    memcpy(note.marker.name, name, strlen(name));
    FW_TAP(tap, 0, &note, marker);
}

void fw_tap_text(fw_tap tap, const char *name, const char *value)
{
    tell(tap, FW_NOTE_TEXT_SETTING, name, value, strlen(value));
}

void fw_tap_number(fw_tap tap, const char *name, double value)
{
    tell(tap, FW_NOTE_NUMBER_SETTING, name, &value, sizeof value);
}

void fw_tap_stream(fw_tap tap, unsigned stream, const char *name, double value)
{
    char digits[FW_DIGITS_SIZE], whole[FW_NAME_SIZE] = {0};
    const char *parts[] = {"stream", fw_digits(stream, 0, digits), "_", name};
    fw_out out = {(uint8_t *)whole, sizeof whole - 1, 0, false};
    for (size_t i = 0; i < FW_COUNT(parts); i++) fw_put_bytes(&out, parts[i], strlen(parts[i]));
    fw_tap_number(tap, whole, value);
}

#define TELL(of, field) fw_tap_number(tap, #field, (double)(of)->field)

void fw_tap_device(fw_tap tap, const fw_device *device)
{
    TELL(device, mass_kg);
    TELL(device, max_force_n);
    TELL(device, resolution_m);
    TELL(device, max_stiffness_n_per_m);
    TELL(device, max_damping_ns_per_m);
    TELL(device, max_slew_n_per_s);
    TELL(device, rate_hz);
}

void fw_tap_protocol(fw_tap tap, const char *name, const fw_protocol_settings *settings)
{
    fw_tap_text(tap, "protocol", name);
    TELL(settings, send_kbit_per_s);
    TELL(settings, participant);
    TELL(settings, timer_multiplier);
    TELL(settings, max_retransmissions);
    TELL(settings, local_lag);
    TELL(settings, lag_multiplier);
    TELL(settings, max_lag_ns);
    TELL(settings, strict_order);
    TELL(settings, mtu_bytes);
    TELL(settings, max_update_count);
    TELL(settings, single_buffer);
    TELL(settings, single_queue_size);
    TELL(settings, key_timeout_ns);
    TELL(settings, bucket_ns);
    TELL(settings, enforced_delay_ns);
}
