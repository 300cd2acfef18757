/* An event or key update, as both ends hold it. */
#ifndef FW_TRANSPORT_MESSAGE_H
#define FW_TRANSPORT_MESSAGE_H

#include "feelwire/stream.h"

enum {
    /* Order is kept within a lane: one for each stream's key updates, and one for events. */
    FW_EVENT_LANE = FW_MAX_STREAMS,
    FW_LANES = FW_EVENT_LANE + 1,
    FW_COLLISION_BIT = 0x80, /* beside a lane */
    FW_MESSAGE_WINDOW = FW_MAX_PENDING_MESSAGES,
    FW_MAX_PAYLOAD = 1128, /* the widest key update */
};

typedef struct {
    int64_t time_ns;
    int64_t place; /* in its lane, from 0 */
    uint8_t lane;
    bool collision;
    uint16_t size;
    uint8_t payload[FW_MAX_PAYLOAD];
} fw_envelope;

#endif
