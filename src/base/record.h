/* A sample as the library keeps and sends it: whole steps, in the order of its layout. */
#ifndef FW_BASE_RECORD_H
#define FW_BASE_RECORD_H

#include "feelwire/stream.h"

enum {
    FW_FIELD_COUNT = 7,
    FW_ALL_FIELDS = (1 << FW_FIELD_COUNT) - 1,
    FW_FIELD_VALUES = 18,
    FW_MAX_VALUES = FW_FIELD_VALUES + FW_MAX_CHANNELS,
    FW_MAX_DECIMALS = 9,
    FW_CHANNELS_PER_GROUP = 8,
    FW_MAX_GROUPS = FW_FIELD_COUNT + FW_MAX_CHANNELS / FW_CHANNELS_PER_GROUP,
};

typedef struct {
    uint8_t fields, decimals;
    uint16_t channels;
} fw_layout;

typedef struct {
    int64_t number;   /* counts the stream's samples */
    int64_t time_ns;  /* when it was taken, on its writer's clock */
    int64_t local_ns; /* the same instant on this site's clock */
    fw_layout layout;
    bool thinned; /* it came in a frame that left samples out */
    int32_t values[FW_MAX_VALUES];
} fw_record;

static inline fw_layout fw_layout_of(const fw_writer_def *def)
{
    return (fw_layout){(uint8_t)def->fields, (uint8_t)def->channel_decimals, (uint16_t)def->channel_count};
}

bool fw_layout_valid(fw_layout layout);
double fw_power_of_ten(unsigned decimals);

static inline size_t fw_layout_values(fw_layout layout)
{
    /* For each choice of the first four fields, and of the last three. */
    static const uint8_t FIRST[] = {0, 3, 4, 7, 3, 6, 7, 10, 3, 6, 7, 10, 6, 9, 10, 13},
                         LAST[] = {0, 3, 1, 4, 1, 4, 2, 5};
    return (size_t)layout.channels + FIRST[layout.fields & 15] + LAST[layout.fields >> 4 & 7];
}

static inline size_t fw_layout_field_values(fw_layout layout)
{
    return fw_layout_values(layout) - layout.channels;
}

static inline bool fw_same_layout(const fw_record *a, const fw_record *b)
{
    return a->layout.fields == b->layout.fields && a->layout.decimals == b->layout.decimals &&
           a->layout.channels == b->layout.channels;
}

/* Values of like size form a group: each field, then the channels eight at a time. Returns how many. */
size_t fw_layout_groups(fw_layout layout, uint8_t sizes[FW_MAX_GROUPS]);

/* Copies only the values in use. */
void fw_record_copy(fw_record *to, const fw_record *from);

/* Fills the values of record->layout. False if one is not finite or out of range. */
bool fw_record_from_sample(fw_record *record, const fw_sample *sample);

/* The sample that lies `share` of the way from a to b, which have one layout. A share above 1
 * extrapolates the pose, gripper and channels, and keeps the rest as in b. */
void fw_record_blend(const fw_record *a, const fw_record *b, double share, fw_sample *sample);

static inline void fw_record_to_sample(const fw_record *record, fw_sample *sample)
{
    fw_record_blend(record, record, 0, sample);
}

#endif
