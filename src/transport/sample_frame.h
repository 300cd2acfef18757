/* Codes a sample, and earlier ones as differences from it. A frame needs no other to be read. */
#ifndef FW_TRANSPORT_SAMPLE_FRAME_H
#define FW_TRANSPORT_SAMPLE_FRAME_H

#include "base/bytes.h"
#include "base/record.h"

enum { FW_MAX_EARLIER = 15, FW_MAX_SPREAD = 31, FW_NUMBER_BITS = 12, FW_TIME_BITS = 28 };

typedef struct {
    unsigned earlier; /* samples after the first in `records` */
    unsigned spread;  /* how much further back the last of them lies than if they were neighbours */
    uint32_t held_ms; /* above 0 if the first was sent before, this long ago */
    /* Newest first. Read back, the first has only the low bits of its number and time, and the others'
     * count back from those. */
    fw_record records[1 + FW_MAX_EARLIER];
} fw_sample_frame;

/* How many samples before the first the frame's record `index` lies. */
unsigned fw_sample_distance(const fw_sample_frame *frame, unsigned index);

void fw_sample_frame_write(const fw_sample_frame *frame, fw_out *body);
bool fw_sample_frame_read(fw_sample_frame *frame, fw_in *body);

/* Layout and values alone, as a key update carries them. */
void fw_values_write(const fw_record *record, fw_out *body);
bool fw_values_read(fw_record *record, fw_in *body);

#endif
