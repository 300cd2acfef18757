#include "transport/sample_frame.h"

#include "base/bits.h"
#include "base/numbers.h"

enum { USUAL_FIELDS = FW_POSITION | FW_FORCE, WAIT_BITS = 6, BASE_BITS = 8, FURTHEST_KNOT = 1024 };

unsigned fw_sample_distance(const fw_sample_frame *frame, unsigned index)
{
    if (frame->thinned) return (unsigned)(frame->records[0].number - frame->records[index].number);
    return index ? index + frame->spread * index * index / (frame->earlier * frame->earlier) : 0;
}

static void put_newest(fw_bits_out *bits, const fw_record *record)
{
    fw_layout layout = record->layout;
    bool unusual = layout.fields != USUAL_FIELDS || layout.channels > 0;
    fw_put_bits(bits, unusual, 1);
    if (unusual)
        fw_put_bits(bits, (unsigned)(layout.channels > 0) << FW_FIELD_COUNT | layout.fields,
                    1 + FW_FIELD_COUNT);
    if (layout.channels > 0) {
        fw_put_bits(bits, layout.channels - 1U, 8);
        fw_put_bits(bits, layout.decimals, 4);
    }
    uint8_t sizes[FW_MAX_GROUPS];
    const uint32_t *values = (const uint32_t *)record->values;
    for (size_t g = 0, groups = fw_layout_groups(layout, sizes); g < groups; values += sizes[g++])
        fw_put_run(bits, values, sizes[g]);
}

static bool get_newest(fw_bits_in *bits, fw_record *record)
{
    bool unusual = fw_get_bits(bits, 1), has_channels = unusual && fw_get_bits(bits, 1);
    fw_layout layout = {.fields = unusual ? (uint8_t)fw_get_bits(bits, FW_FIELD_COUNT) : USUAL_FIELDS};
    if (has_channels) {
        layout.channels = (uint16_t)(fw_get_bits(bits, 8) + 1);
        layout.decimals = (uint8_t)fw_get_bits(bits, 4);
    }
    if (!fw_layout_valid(layout)) return false;
    record->layout = layout;
    uint8_t sizes[FW_MAX_GROUPS];
    uint32_t *values = (uint32_t *)record->values;
    for (size_t g = 0, groups = fw_layout_groups(layout, sizes); g < groups; values += sizes[g++])
        fw_get_run(bits, values, sizes[g]);
    return true;
}

static void count_from(const fw_record *record, const int32_t *base, fw_record *difference)
{
    fw_record_copy(difference, record);
    for (size_t i = 0, count = fw_layout_field_values(record->layout); i < count; i++)
        difference->values[i] = fw_wrap32((int64_t)record->values[i] - base[i]);
}

static size_t value_bits(const fw_record *record)
{
    uint8_t sizes[FW_MAX_GROUPS];
    const uint32_t *values = (const uint32_t *)record->values;
    size_t bits = 0;
    for (size_t g = 0, groups = fw_layout_groups(record->layout, sizes); g < groups; values += sizes[g++])
        bits += (size_t)sizes[g] * fw_bit_width(fw_spread_bits(values, sizes[g]));
    return bits;
}

bool fw_shorter_from(const fw_record *record, const int32_t *base)
{
    fw_record difference;
    count_from(record, base, &difference);
    return value_bits(&difference) + BASE_BITS + WAIT_BITS + 3 < value_bits(record);
}

void fw_sample_frame_add_base(fw_sample_frame *frame, const int32_t *base)
{
    for (size_t i = 0, count = fw_layout_field_values(frame->records[0].layout); i < count; i++)
        for (unsigned row = 0; row <= frame->earlier; row++)
            frame->records[row].values[i] = fw_wrap32((int64_t)frame->records[row].values[i] + base[i]);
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
    if (frame->spread == 0 && !frame->thinned) return step_before;
    int64_t a = fw_sample_distance(frame, row - 2), b = fw_sample_distance(frame, row - 1);
    return (uint32_t)(fw_wrap32(step_before) * (fw_sample_distance(frame, row) - b) / (b - a));
}

/* These code `size` values from `at` on in each row, with arithmetic that wraps at 32 bits. Smooth values,
 * such as positions, are best coded by their change of slope, and noisy ones by their plain steps. Each group
 * takes whichever is narrower. */
static void put_earlier(fw_bits_out *bits, const fw_sample_frame *frame, const uint32_t *const *rows,
                        size_t at, size_t size)
{
    uint32_t steps[FW_MAX_EARLIER * FW_CHANNELS_PER_GROUP], bends[FW_COUNT(steps)], of_steps = 0,
                                                                                    of_bends = 0;
    for (size_t i = 0; i < size; i++) steps[i] = rows[1][at + i] - rows[0][at + i];
    fw_put_run(bits, steps, size);
    if (frame->earlier == 1) return;
    size_t rest = 0;
    for (unsigned row = 2; row <= frame->earlier; row++) {
        for (size_t i = 0; i < size; i++, rest++) {
            uint32_t step = steps[size + rest] = rows[row][at + i] - rows[row - 1][at + i];
            bends[rest] = step - sloped_step(frame, row, steps[rest]);
            of_steps |= fw_zigzag(step), of_bends |= fw_zigzag(bends[rest]);
        }
    }
    fw_put_bits(bits, of_bends < of_steps, 1);
    fw_put_run(bits, of_bends < of_steps ? bends : steps + size, rest);
}

static void get_earlier(fw_bits_in *bits, const fw_sample_frame *frame, uint32_t *const *rows, size_t at,
                        size_t size)
{
    uint32_t steps[FW_MAX_EARLIER * FW_CHANNELS_PER_GROUP];
    fw_get_run(bits, steps, size);
    for (size_t i = 0; i < size; i++) rows[1][at + i] = rows[0][at + i] + steps[i];
    if (frame->earlier == 1) return;
    bool bent = fw_get_bits(bits, 1);
    uint32_t *step = steps + size;
    fw_get_run(bits, step, (frame->earlier - 1) * size);
    for (unsigned row = 2; row <= frame->earlier; row++) {
        for (size_t i = 0; i < size; i++, step++) {
            if (bent) *step += sloped_step(frame, row, *(step - size));
            rows[row][at + i] = rows[row - 1][at + i] + *step;
        }
    }
}

static void put_manner(fw_bits_out *bits, const fw_sample_frame *frame)
{
    bool unusual = frame->thinned || frame->wait_ms > 0 || frame->incremental;
    fw_put_bits(bits, unusual, 1);
    if (!unusual) return;
    fw_put_bits(bits, frame->thinned, 1);
    fw_put_bits(bits, frame->wait_ms != FW_USUAL_WAIT_MS, 1);
    if (frame->wait_ms != FW_USUAL_WAIT_MS) fw_put_bits(bits, frame->wait_ms, WAIT_BITS);
    fw_put_bits(bits, frame->incremental, 1);
    if (frame->incremental) fw_put_bits(bits, frame->base, BASE_BITS);
}

static void get_manner(fw_bits_in *bits, fw_sample_frame *frame)
{
    bool unusual = fw_get_bits(bits, 1);
    frame->thinned = unusual && fw_get_bits(bits, 1);
    frame->wait_ms = !unusual ? 0 : fw_get_bits(bits, 1) ? fw_get_bits(bits, WAIT_BITS) : FW_USUAL_WAIT_MS;
    frame->incremental = unusual && fw_get_bits(bits, 1);
    frame->base = frame->incremental ? (uint8_t)fw_get_bits(bits, BASE_BITS) : 0;
}

static void put_places(fw_bits_out *bits, const fw_sample_frame *frame)
{
    fw_put_bits(bits, frame->earlier, 4);
    if (frame->earlier == 0) return;
    uint32_t left_out[FW_MAX_EARLIER];
    for (unsigned i = 0; frame->thinned && i < frame->earlier; i++)
        left_out[i] = fw_unzigzag((uint32_t)(frame->records[i].number - frame->records[i + 1].number - 1));
    if (frame->thinned) fw_put_run(bits, left_out, frame->earlier);
    else fw_put_bits(bits, frame->spread, 5);
}

/* Numbers the earlier records. */
static bool get_places(fw_bits_in *bits, fw_sample_frame *frame)
{
    fw_record *records = frame->records;
    uint32_t left_out[FW_MAX_EARLIER];
    frame->earlier = fw_get_bits(bits, 4);
    frame->spread = frame->earlier > 0 && !frame->thinned ? fw_get_bits(bits, 5) : 0;
    if (frame->earlier > 0 && frame->thinned) fw_get_run(bits, left_out, frame->earlier);
    for (unsigned i = 1; i <= frame->earlier; i++)
        records[i].number = frame->thinned ? records[i - 1].number - 1 - fw_zigzag(left_out[i - 1])
                                           : records[0].number - fw_sample_distance(frame, i);
    return records[0].number - records[frame->earlier].number <= FURTHEST_KNOT;
}

size_t fw_sample_frame_write(const fw_sample_frame *frame, const int32_t *base, fw_out *body)
{
    const fw_record *records = frame->records;
    fw_bits_out bits = {.out = body};
    fw_put_bits(&bits, (uint32_t)records[0].number, FW_NUMBER_BITS);
    fw_put_bits(&bits, (uint32_t)(records[0].time_ns / 1000), FW_TIME_BITS);
    fw_put_bits(&bits, frame->held_ms > 0, 1);
    if (frame->held_ms > 0) fw_put_bits(&bits, frame->held_ms, 32);
    put_manner(&bits, frame);
    put_places(&bits, frame);
    fw_record difference;
    if (base) count_from(&records[0], base, &difference);
    put_newest(&bits, base ? &difference : &records[0]);
    size_t newest_size = body->size + (bits.count + 7) / 8;

    if (frame->earlier > 0) {
        uint32_t times_us[FW_COUNT(frame->records)];
        const uint32_t *rows[FW_COUNT(times_us)];
        for (unsigned row = 0; row <= frame->earlier; row++)
            times_us[row] = (uint32_t)(records[row].time_ns / 1000), rows[row] = &times_us[row];
        put_earlier(&bits, frame, rows, 0, 1);
        for (unsigned row = 0; row <= frame->earlier; row++)
            rows[row] = (const uint32_t *)records[row].values;
        uint8_t sizes[FW_MAX_GROUPS];
        for (size_t g = 0, at = 0, groups = fw_layout_groups(records[0].layout, sizes); g < groups;
             at += sizes[g++])
            put_earlier(&bits, frame, rows, at, sizes[g]);
    }
    fw_end_bits(&bits);
    return newest_size;
}

bool fw_sample_frame_read(fw_sample_frame *frame, fw_in *body)
{
    fw_record *records = frame->records;
    fw_bits_in bits = {.in = body};
    records[0].number = fw_get_bits(&bits, FW_NUMBER_BITS);
    uint32_t times_us[FW_COUNT(frame->records)], *rows[FW_COUNT(times_us)];
    times_us[0] = fw_get_bits(&bits, FW_TIME_BITS);
    records[0].time_ns = FW_US(times_us[0]);
    frame->held_ms = fw_get_bits(&bits, 1) ? fw_get_bits(&bits, 32) : 0;
    get_manner(&bits, frame);
    if (!get_places(&bits, frame) || !get_newest(&bits, &records[0])) return false;
    if (frame->earlier == 0) return !body->failed;

    for (unsigned row = 0; row <= frame->earlier; row++) rows[row] = &times_us[row];
    get_earlier(&bits, frame, rows, 0, 1);
    for (unsigned row = 1; row <= frame->earlier; row++) {
        int64_t step_us = fw_wrap32(times_us[row] - times_us[row - 1]);
        if (step_us >= 0) return false;
        records[row].time_ns = records[row - 1].time_ns + FW_US(step_us);
        records[row].layout = records[0].layout;
    }
    for (unsigned row = 0; row <= frame->earlier; row++) rows[row] = (uint32_t *)records[row].values;
    uint8_t sizes[FW_MAX_GROUPS];
    for (size_t g = 0, at = 0, groups = fw_layout_groups(records[0].layout, sizes); g < groups;
         at += sizes[g++])
        get_earlier(&bits, frame, rows, at, sizes[g]);
    return !body->failed;
}
