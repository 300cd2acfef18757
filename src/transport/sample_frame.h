/* Codes a sample, and earlier ones as differences from it. A frame needs no other samples frame to be read.
 */
#ifndef FW_TRANSPORT_SAMPLE_FRAME_H
#define FW_TRANSPORT_SAMPLE_FRAME_H

#include "base/bytes.h"
#include "base/record.h"

enum {
    FW_MAX_EARLIER = 15,
    FW_MAX_SPREAD = 31,
    FW_USUAL_WAIT_MS = 10,
    FW_MAX_WAIT_MS = 63,
    FW_NUMBER_BITS = 12,
    FW_TIME_BITS = 28
};

typedef struct {
    unsigned earlier; /* samples after the first in `records` */
    unsigned spread;  /* how much further back the last of them lies than if they were neighbours */
    uint32_t held_ms; /* above 0 if the first could have been sent, or was, this long ago */
    bool thinned; /* the samples between its own were left out on purpose; their numbers say where they lie */
    unsigned wait_ms; /* how long the writer lets a sample wait for a packet */
    bool incremental; /* its fields count from a key update... */
    uint8_t base;     /* ...whose place in its lane has these low bits */
    /* Newest first. Read back, the first has only the low bits of its number and time, and the others'
     * count back from those. */
    fw_record records[1 + FW_MAX_EARLIER];
} fw_sample_frame;

/* How many samples before the first the frame's record `index` lies. */
unsigned fw_sample_distance(const fw_sample_frame *frame, unsigned index);

/* `base` is the key's fields if the frame is incremental. Returns the bytes that it would take without
 * earlier samples. */
size_t fw_sample_frame_write(const fw_sample_frame *frame, const int32_t *base, fw_out *body);

/* An incremental frame is whole only after fw_sample_frame_add_base(). */
bool fw_sample_frame_read(fw_sample_frame *frame, fw_in *body);
void fw_sample_frame_add_base(fw_sample_frame *frame, const int32_t *base);

/* Whether counting the record's fields from these saves more than naming the key costs. */
bool fw_shorter_from(const fw_record *record, const int32_t *base);

/* Layout and values alone, as a key update carries them. */
void fw_values_write(const fw_record *record, fw_out *body);
bool fw_values_read(fw_record *record, fw_in *body);

#endif
