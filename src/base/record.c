#include "base/record.h"

#include "base/numbers.h"

#include <math.h>
#include <string.h>

typedef struct {
    size_t offset; /* of the first double in fw_sample */
    double steps_per_unit;
    uint8_t count;
    bool extrapolated; /* a guessed force or speed can overshoot, so those are held instead */
} field;

/* In the order of the FW_POSITION... bits. The last, the buttons, are bits and not a quantity. */
static const field FIELDS[FW_FIELD_COUNT] = {
    {offsetof(fw_sample, position_m), 1e6, 3, true},
    {offsetof(fw_sample, orientation), 1e6, 4, true},
    {offsetof(fw_sample, velocity_m_per_s), 1e6, 3, false},
    {offsetof(fw_sample, force_n), 1e3, 3, false},
    {offsetof(fw_sample, torque_nm), 1e5, 3, false},
    {offsetof(fw_sample, gripper), 1e6, 1, true},
    {offsetof(fw_sample, buttons), 1, 1, false},
};
enum { ORIENTATION = 1, BUTTONS = 6 };

static const double POWERS_OF_TEN[FW_MAX_DECIMALS + 1] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};

double fw_power_of_ten(unsigned decimals)
{
    return POWERS_OF_TEN[decimals];
}

static bool has(fw_layout layout, unsigned index)
{
    return layout.fields >> index & 1;
}

bool fw_layout_valid(fw_layout layout)
{
    return layout.fields <= FW_ALL_FIELDS && layout.channels <= FW_MAX_CHANNELS &&
           layout.decimals <= FW_MAX_DECIMALS && (layout.fields || layout.channels);
}

size_t fw_layout_groups(fw_layout layout, uint8_t sizes[FW_MAX_GROUPS])
{
    size_t count = 0;
    for (unsigned i = 0; i < FW_FIELD_COUNT; i++)
        if (has(layout, i)) sizes[count++] = FIELDS[i].count;
    for (int left = layout.channels; left > 0; left -= FW_CHANNELS_PER_GROUP)
        sizes[count++] = (uint8_t)fw_min(left, FW_CHANNELS_PER_GROUP);
    return count;
}

void fw_record_copy(fw_record *to, const fw_record *from)
{
    memcpy(to, from, offsetof(fw_record, values) + fw_layout_values(from->layout) * sizeof *from->values);
}

/* Copies of a known size are a few moves; others take several times as long. */
static void copy_field(void *to, const void *from, size_t count)
{
    if (count == 3) memcpy(to, from, sizeof(fw_vec3));
    else if (count == 4) memcpy(to, from, sizeof(fw_quat));
    else memcpy(to, from, sizeof(double));
}

static bool normalise(double *quaternion)
{
    double squared = 0;
    for (size_t i = 0; i < 4; i++) squared += quaternion[i] * quaternion[i];
    if (!(squared > 1e-6 && squared < 1e12)) return false;
    double length = sqrt(squared);
    for (size_t i = 0; i < 4; i++) quaternion[i] /= length;
    return true;
}

static bool quantise(const double *values, size_t count, double steps_per_unit, int32_t *steps)
{
    for (size_t i = 0; i < count; i++) {
        double scaled = values[i] * steps_per_unit;
        if (!(fabs(scaled) <= INT32_MAX)) return false;
        steps[i] = (int32_t)fw_round(scaled);
    }
    return true;
}

bool fw_record_from_sample(fw_record *record, const fw_sample *sample)
{
    fw_layout layout = record->layout;
    record->thinned = false;
    int32_t *steps = record->values;
    for (unsigned i = 0; i < BUTTONS; i++) {
        if (!has(layout, i)) continue;
        double values[4] = {0};
        copy_field(values, (const char *)sample + FIELDS[i].offset, FIELDS[i].count);
        if (i == ORIENTATION && !normalise(values)) return false;
        if (!quantise(values, FIELDS[i].count, FIELDS[i].steps_per_unit, steps)) return false;
        steps += FIELDS[i].count;
    }
    if (has(layout, BUTTONS)) *steps++ = fw_wrap32(sample->buttons);
    return quantise(sample->channels, layout.channels, POWERS_OF_TEN[layout.decimals], steps);
}

static void mix(const int32_t *a, const int32_t *b, size_t count, double of_a, double of_b,
                double steps_per_unit, double *values)
{
    for (size_t i = 0; i < count; i++) values[i] = (a[i] * of_a + b[i] * of_b) / steps_per_unit;
}

/* q and -q are the same rotation; blending takes the short way between them. */
static bool opposed(const int32_t *a, const int32_t *b)
{
    double dot = 0;
    for (size_t i = 0; i < 4; i++) dot += (double)a[i] * b[i];
    return dot < 0;
}

void fw_record_blend(const fw_record *a, const fw_record *b, double share, fw_sample *sample)
{
    fw_layout layout = b->layout;
    sample->position_m = sample->velocity_m_per_s = sample->force_n = sample->torque_nm = (fw_vec3){0};
    sample->orientation = (fw_quat){.w = 1};
    sample->gripper = sample->buttons = 0;
    sample->fields = layout.fields;
    sample->channel_count = layout.channels;

    size_t at = 0;
    for (unsigned i = 0; i < BUTTONS; i++) {
        if (!has(layout, i)) continue;
        const int32_t *from = a->values + at, *to = b->values + at;
        double of_b = share > 1 && !FIELDS[i].extrapolated ? 1 : share;
        double of_a = i == ORIENTATION && opposed(from, to) ? of_b - 1 : 1 - of_b;
        double values[4] = {0};
        mix(from, to, FIELDS[i].count, of_a, of_b, FIELDS[i].steps_per_unit, values);
        if (i != ORIENTATION || normalise(values))
            copy_field((char *)sample + FIELDS[i].offset, values, FIELDS[i].count);
        at += FIELDS[i].count;
    }
    if (has(layout, BUTTONS)) sample->buttons = (uint32_t)(share < 1 ? a : b)->values[at++];
    mix(a->values + at, b->values + at, layout.channels, 1 - share, share, POWERS_OF_TEN[layout.decimals],
        sample->channels);
}
