#include "base/utf8.h"
#include "tape/tape.h"

static size_t name_size(fw_in marker)
{
    size_t size = 0;
    while (size < marker.left && marker.bytes[size] != '=') size++;
    return size;
}

bool fw_marker_valid(fw_in marker)
{
    size_t name = name_size(marker);
    return name > 0 && name <= FW_MAX_MARKER_NAME && name < marker.left &&
           marker.left - name - 1 <= FW_MAX_MARKER_VALUE && fw_is_printable(marker.bytes, name) &&
           fw_is_text(marker.bytes, marker.left);
}

/* FNV-1a. */
uint32_t fw_marker_hash(fw_in marker)
{
    uint32_t hash = 0x811c9dc5;
    for (size_t i = 0, size = name_size(marker); i < size; i++) hash = (hash ^ marker.bytes[i]) * 0x01000193;
    return hash;
}

bool fw_marker_write(const char *name, const char *value, fw_out *out)
{
    if (!name || !value) return false;
    fw_put_bytes(out, name, strlen(name));
    fw_put_uint(out, '=', 1);
    fw_put_bytes(out, value, strlen(value));
    fw_in marker = {out->bytes, out->size, false};
    return !out->failed && name_size(marker) == strlen(name) && fw_marker_valid(marker);
}

bool fw_tap_marker(fw_tap tap, int64_t now_ns, double room_time_s, uint32_t member, fw_in marker)
{
    size_t name = name_size(marker);
    fw_note note = {.kind = FW_NOTE_MARKER,
                    .room_time_s = room_time_s,
                    .tail = marker.bytes + name + 1,
                    .tail_size = (uint32_t)(marker.left - name - 1),
                    .marker.member = member};
    memcpy(note.marker.name, marker.bytes, name);
    return FW_TAP(tap, now_ns, &note, marker);
}

bool fw_tap_mark(fw_tap tap, int64_t now_ns, double room_time_s, uint32_t member, const char *name,
                 const char *value)
{
    uint8_t bytes[FW_MOST_MARKER_BYTES];
    fw_out out = FW_OUT(bytes);
    return tap.recorder && fw_marker_write(name, value, &out) &&
           fw_tap_marker(tap, now_ns, room_time_s, member, (fw_in){bytes, out.size, false});
}

const char *fw_digits(uint32_t number, unsigned decimals, char text[FW_DIGITS_SIZE])
{
    for (; decimals > 0 && number % 10 == 0; decimals--) number /= 10;
    char *at = text + FW_DIGITS_SIZE;
    *--at = 0;
    for (unsigned place = 0; number > 0 || place <= decimals; place++, number /= 10) {
        if (place == decimals && place > 0) *--at = '.';
        *--at = (char)('0' + number % 10);
    }
    return at;
}

void fw_tap_hold(fw_tap tap, int64_t now_ns, double room_time_s, uint32_t member, int64_t hold_ns)
{
    char text[FW_DIGITS_SIZE];
    fw_tap_mark(tap, now_ns, room_time_s, member, FW_HOLD_MARKER,
                fw_digits((uint32_t)(hold_ns / 1000), 3, text));
}

fw_status fw_recorder_mark(fw_recorder *recorder, int64_t now_ns, const char *name, const char *value)
{
    uint8_t bytes[FW_MOST_MARKER_BYTES];
    fw_out out = FW_OUT(bytes);
    if (!recorder || !fw_time_fits(now_ns) || !fw_marker_write(name, value, &out)) return FW_ERR_INVALID;
    return fw_tap_marker((fw_tap){recorder, FW_ANY_SITE}, now_ns, NAN, 0, (fw_in){bytes, out.size, false})
               ? FW_OK
               : FW_ERR_FULL;
}
