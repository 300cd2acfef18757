#include "transport/sample_frame.h"

#include "base/bits.h"
#include "base/numbers.h"

enum { WIDTH_BITS = 5, WIDEST_CODE = 31 };

/* One group's values in every record of a frame. All arithmetic on them wraps at 32 bits. */
typedef uint32_t columns[1 + FW_MAX_EARLIER][FW_CHANNELS_PER_GROUP];

unsigned fw_sample_distance(const fw_sample_frame *frame, unsigned index)
{
    return index ? index + frame->spread * index * index / (frame->earlier * frame->earlier) : 0;
}

static uint32_t spread_bits(const uint32_t *values, size_t count)
{
    uint32_t all = 0;
    for (size_t i = 0; i < count; i++) all |= fw_zigzag(values[i]);
    return all;
}

/* A width, then each value in that many bits. */
static void put_run(fw_bits_out *bits, const uint32_t *values, size_t count)
{
    unsigned width = fw_bit_width(spread_bits(values, count));
    if (width >= WIDEST_CODE) width = 32;
    fw_put_bits(bits, width == 32 ? WIDEST_CODE : width, WIDTH_BITS);
    for (size_t i = 0; i < count; i++) fw_put_bits(bits, fw_zigzag(values[i]), width);
}

static void get_run(fw_bits_in *bits, uint32_t *values, size_t count)
{
    unsigned width = fw_get_bits(bits, WIDTH_BITS);
    if (width == WIDEST_CODE) width = 32;
    for (size_t i = 0; i < count; i++) values[i] = fw_unzigzag(fw_get_bits(bits, width));
}

static void put_newest(fw_bits_out *bits, const fw_record *record)
{
    fw_layout layout = record->layout;
    fw_put_bits(bits, layout.channels > 0, 1);
    fw_put_bits(bits, layout.fields, FW_FIELD_COUNT);
    if (layout.channels > 0) {
        fw_put_bits(bits, layout.channels - 1U, 8);
        fw_put_bits(bits, layout.decimals, 4);
    }
    uint8_t sizes[FW_MAX_GROUPS];
    const uint32_t *values = (const uint32_t *)record->values;
    for (size_t g = 0, groups = fw_layout_groups(layout, sizes); g < groups; values += sizes[g++])
        put_run(bits, values, sizes[g]);
}

static bool get_newest(fw_bits_in *bits, fw_record *record)
{
    bool has_channels = fw_get_bits(bits, 1);
    fw_layout layout = {.fields = (uint8_t)fw_get_bits(bits, FW_FIELD_COUNT)};
    if (has_channels) {
        layout.channels = (uint16_t)(fw_get_bits(bits, 8) + 1);
        layout.decimals = (uint8_t)fw_get_bits(bits, 4);
    }
    if (!fw_layout_valid(layout)) return false;
    record->layout = layout;
    uint8_t sizes[FW_MAX_GROUPS];
    uint32_t *values = (uint32_t *)record->values;
    for (size_t g = 0, groups = fw_layout_groups(layout, sizes); g < groups; values += sizes[g++])
        get_run(bits, values, sizes[g]);
    return true;
}

void fw_values_write(const fw_record *record, fw_out *body)
{
    fw_bits_out bits = {.out = body};
    put_newest(&bits, record);
    fw_end_bits(&bits);
}

bool fw_values_read(fw_record *record, fw_in *body)
{
    return get_newest(&(fw_bits_in){.in = body}, record) && !body->failed;
}

/* The step from record `row` - 1 to `row`, if the one before it is carried on at the same slope. */
static uint32_t sloped_step(const fw_sample_frame *frame, unsigned row, uint32_t step_before)
{
    if (frame->spread == 0) return step_before;
    int64_t a = fw_sample_distance(frame, row - 2), b = fw_sample_distance(frame, row - 1);
    return (uint32_t)(fw_wrap32(step_before) * (fw_sample_distance(frame, row) - b) / (b - a));
}

/* Smooth values, such as positions, are best coded by their change of slope, and noisy ones by their
 * plain steps. Each group takes whichever is narrower. */
static void put_earlier(fw_bits_out *bits, const fw_sample_frame *frame, columns rows, size_t size)
{
    uint32_t steps[FW_MAX_EARLIER * FW_CHANNELS_PER_GROUP] = {0}, bends[FW_COUNT(steps)];
    size_t rest = 0;
    for (unsigned row = 1; row <= frame->earlier; row++) {
        for (size_t i = 0; i < size; i++) {
            size_t at = (row - 1) * size + i;
            steps[at] = rows[row][i] - rows[row - 1][i];
            if (row > 1) bends[rest++] = steps[at] - sloped_step(frame, row, steps[at - size]);
        }
    }
    put_run(bits, steps, size);
    if (frame->earlier == 1) return;
    bool bent = spread_bits(bends, rest) < spread_bits(steps + size, rest);
    fw_put_bits(bits, bent, 1);
    put_run(bits, bent ? bends : steps + size, rest);
}

static void get_earlier(fw_bits_in *bits, const fw_sample_frame *frame, columns rows, size_t size)
{
    uint32_t steps[FW_MAX_EARLIER * FW_CHANNELS_PER_GROUP] = {0};
    get_run(bits, steps, size);
    bool bent = frame->earlier > 1 && fw_get_bits(bits, 1);
    if (frame->earlier > 1) get_run(bits, steps + size, (frame->earlier - 1) * size);
    for (unsigned row = 1; row <= frame->earlier; row++) {
        for (size_t i = 0; i < size; i++) {
            size_t at = (row - 1) * size + i;
            if (bent && row > 1) steps[at] += sloped_step(frame, row, steps[at - size]);
            rows[row][i] = rows[row - 1][i] + steps[at];
        }
    }
}

void fw_sample_frame_write(const fw_sample_frame *frame, fw_out *body)
{
    const fw_record *records = frame->records;
    fw_bits_out bits = {.out = body};
    fw_put_bits(&bits, (uint32_t)records[0].number, FW_NUMBER_BITS);
    fw_put_bits(&bits, (uint32_t)(records[0].time_ns / 1000), FW_TIME_BITS);
    fw_put_bits(&bits, frame->held_ms > 0, 1);
    if (frame->held_ms > 0) fw_put_bits(&bits, frame->held_ms, 32);
    fw_put_bits(&bits, frame->earlier, 4);
    if (frame->earlier > 0) fw_put_bits(&bits, frame->spread, 5);
    put_newest(&bits, &records[0]);

    if (frame->earlier > 0) {
        columns rows = {{0}};
        for (unsigned row = 0; row <= frame->earlier; row++)
            rows[row][0] = (uint32_t)(records[row].time_ns / 1000);
        put_earlier(&bits, frame, rows, 1);
        uint8_t sizes[FW_MAX_GROUPS];
        for (size_t g = 0, at = 0, groups = fw_layout_groups(records[0].layout, sizes); g < groups;
             at += sizes[g++]) {
            for (unsigned row = 0; row <= frame->earlier; row++)
                memcpy(rows[row], records[row].values + at, sizes[g] * sizeof(uint32_t));
            put_earlier(&bits, frame, rows, sizes[g]);
        }
    }
    fw_end_bits(&bits);
}

bool fw_sample_frame_read(fw_sample_frame *frame, fw_in *body)
{
    fw_record *records = frame->records;
    fw_bits_in bits = {.in = body};
    records[0].number = fw_get_bits(&bits, FW_NUMBER_BITS);
    columns rows = {{fw_get_bits(&bits, FW_TIME_BITS)}};
    records[0].time_ns = FW_US(rows[0][0]);
    frame->held_ms = fw_get_bits(&bits, 1) ? fw_get_bits(&bits, 32) : 0;
    frame->earlier = fw_get_bits(&bits, 4);
    frame->spread = frame->earlier > 0 ? fw_get_bits(&bits, 5) : 0;
    if (!get_newest(&bits, &records[0])) return false;
    if (frame->earlier == 0) return !body->failed;

    get_earlier(&bits, frame, rows, 1);
    for (unsigned row = 1; row <= frame->earlier; row++) {
        int64_t step_us = fw_wrap32(rows[row][0] - rows[row - 1][0]);
        if (step_us >= 0) return false;
        records[row].number = records[0].number - fw_sample_distance(frame, row);
        records[row].time_ns = records[row - 1].time_ns + FW_US(step_us);
        records[row].layout = records[0].layout;
    }
    uint8_t sizes[FW_MAX_GROUPS];
    for (size_t g = 0, at = 0, groups = fw_layout_groups(records[0].layout, sizes); g < groups;
         at += sizes[g++]) {
        memcpy(rows[0], records[0].values + at, sizes[g] * sizeof(uint32_t));
        get_earlier(&bits, frame, rows, sizes[g]);
        for (unsigned row = 1; row <= frame->earlier; row++)
            memcpy(records[row].values + at, rows[row], sizes[g] * sizeof(uint32_t));
    }
    return !body->failed;
}
