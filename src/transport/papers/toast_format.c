#include "transport/papers/toast_format.h"

#include "transport/papers/payload.h"

enum { KEY = 1, COLLISION = 2, SIX_NUMBERS = 4, NUMBERS = 6 };
static const fw_layout SIX = {.fields = FW_POSITION | FW_FORCE};

static bool is_six(const fw_update *update)
{
    return fw_subject_of(update->object) == FW_OF_STREAM && fw_payload_word(update, 0) == fw_layout_word(SIX);
}

size_t fw_toast_size(const fw_update *update)
{
    return 3 + (is_six(update) ? NUMBERS * sizeof(double) : 2 + update->size);
}

static void write_six(const fw_update *update, fw_out *out)
{
    fw_record record;
    fw_sample sample;
    if (!fw_payload_to_record(update, &record)) return;
    fw_record_to_sample(&record, &sample);
    const fw_vec3 vectors[] = {sample.position_m, sample.force_n};
    uint64_t bits[NUMBERS];
    memcpy(bits, vectors, sizeof bits);
    for (size_t i = 0; i < NUMBERS; i++) fw_put_uint(out, bits[i], sizeof *bits);
}

void fw_toast_write(const fw_update *update, fw_out *out)
{
    fw_put_uint(out, update->object, 2);
    fw_put_uint(out,
                (update->key ? KEY : 0U) | (update->collision ? COLLISION : 0U) |
                    (is_six(update) ? SIX_NUMBERS : 0U),
                1);
    if (is_six(update)) {
        write_six(update, out);
        return;
    }
    fw_put_uint(out, update->size, 2);
    fw_put_bytes(out, update->payload, update->size);
}

static bool read_six(fw_update *update, fw_in *in)
{
    uint64_t bits[NUMBERS];
    for (size_t i = 0; i < NUMBERS; i++) bits[i] = fw_get_uint(in, sizeof *bits);
    fw_sample sample;
    memcpy(&sample.position_m, bits, sizeof(fw_vec3));
    memcpy(&sample.force_n, bits + NUMBERS / 2, sizeof(fw_vec3));
    fw_record record;
    record.layout = SIX;
    if (in->failed || !fw_record_from_sample(&record, &sample)) return false;
    fw_payload_from_record(update, &record);
    return fw_subject_of(update->object) == FW_OF_STREAM;
}

bool fw_toast_read(fw_update *update, fw_in *in)
{
    fw_update_clear(update);
    update->object = (uint16_t)fw_get_uint(in, 2);
    uint64_t form = fw_get_uint(in, 1);
    update->key = form & KEY;
    update->collision = form & COLLISION;
    if (form & SIX_NUMBERS) return read_six(update, in);
    size_t size = fw_get_uint(in, 2);
    const uint8_t *bytes = fw_get_bytes(in, size);
    if (!bytes || size > sizeof update->payload) return false;
    memcpy(update->payload, bytes, update->size = size);
    return true;
}
