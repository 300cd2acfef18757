/* ALPHAN's header, and its payload types. */
#ifndef FW_PAPERS_ALPHAN_FORMAT_H
#define FW_PAPERS_ALPHAN_FORMAT_H

#include "transport/papers/payload.h"

/* Types from 4 on are the application's. */
enum { FW_ALPHAN_KEY, FW_ALPHAN_NORMAL, FW_ALPHAN_INCREMENTAL, FW_ALPHAN_CONTROL };

/* Payload types: those of fw_payload, then ours. */
enum {
    FW_ALPHAN_POSITION_FORCE = 32,
    FW_ALPHAN_ANY_SAMPLE,
    FW_ALPHAN_EVENT,
    FW_ALPHAN_ROW,
    FW_ALPHAN_PIECE,
    FW_ALPHAN_PREDICTED = 0x40, /* beside any of them */
};

/* A packet's size tells these apart: the acknowledgement of an update, that of a fragment, and an update. */
enum { FW_ALPHAN_ACK_BYTES = 8, FW_ALPHAN_FRAGMENT_ACK_BYTES = 12, FW_ALPHAN_HEADER_BYTES = 16 };

typedef struct {
    bool haptic, collision, end;
    uint8_t type, payload;
    uint16_t sequence, participant, object;
    uint16_t count, length; /* of fragments before this one, or of updates; of one's data */
    uint32_t timestamp;
} fw_alphan_header;

/* Writes its first `size` bytes. */
void fw_alphan_put_header(const fw_alphan_header *header, size_t size, fw_out *out);

/* Reads as much of it as there is. False for another version, or a size that no packet has. */
bool fw_alphan_get_header(fw_alphan_header *header, fw_in *in);

bool fw_alphan_payload_fits(fw_payload payload, fw_layout layout);

/* Sets the header's payload type and haptic flag for an update, and writes its data. */
void fw_alphan_encode(const fw_update *update, fw_alphan_header *header, fw_out *data);

/* Makes the update's payload, given its object. False if the two do not go together. */
bool fw_alphan_decode(fw_update *update, uint8_t payload, const uint8_t *data, size_t size);

/* An incremental update counts from a key's data. */
enum { FW_ALPHAN_BASE_WORDS = 20 };

typedef struct {
    int64_t sequence;
    size_t size; /* 0: none */
    uint8_t data[FW_WORD * FW_ALPHAN_BASE_WORDS];
} fw_alphan_base;

void fw_alphan_base_set(fw_alphan_base *base, int64_t sequence, const uint8_t *data, size_t size);

/* False if a difference takes more than 16 bits. */
bool fw_alphan_subtract(const fw_alphan_base *base, const uint8_t *data, size_t size, fw_out *increments);

/* `increments` follow the key's sequence number. */
bool fw_alphan_add(const fw_alphan_base *base, fw_in *increments, fw_out *data);

#endif
