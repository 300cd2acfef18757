/* The Application Layer Protocol for Haptic Networking. Its buffers, sender, receiver and network sensing
 * each have a file. */
#ifndef FW_PAPERS_ALPHAN_H
#define FW_PAPERS_ALPHAN_H

#include "transport/papers/alphan_format.h"
#include "transport/papers/station.h"

/* A sending buffer. */
typedef struct {
    fw_update_list sending, retransmission;
    size_t timed_out;        /* keys in the second queue that are to be sent again */
    size_t keys, collisions; /* in the first queue; the second, in either and waiting to leave */
    uint32_t priority;       /* 0 until it is first used */
    uint32_t most_keys;      /* in the second queue */
    double served;           /* bytes over priority */
} fw_alphan_buffer;

/* Which of two updates of an object is later. Timestamps tell how often the sequence number has wrapped. */
typedef struct {
    int64_t stamp_ms; /* 1 + its timestamp; 0 for none */
    uint16_t sequence;
} fw_alphan_place;

typedef struct {
    int64_t sent, stamp_ms; /* how many updates; the last one's timestamp */
    int64_t heard;          /* the last sequence number that came, counted on past its wraps */
    uint32_t unacknowledged;
    fw_alphan_place newest, newest_key, passed; /* that have come; that the application has had */
} fw_alphan_object;

typedef struct {
    fw_alphan_base acknowledged;
    int64_t keys, acknowledged_keys; /* sent in all, and up to that one */
    fw_alphan_base received[FW_KEPT_BASES];
    size_t keys_received;
} fw_alphan_stream;

typedef struct {
    double delay_ns, variation_ns, last_ns;
    int64_t measures, heard_ns;
    int64_t far_lag_ms;
    uint16_t sequence;
} fw_alphan_sensing;

typedef struct {
    fw_station station;
    fw_alphan_sensing sensing;
    int64_t lag_ms;

    fw_alphan_buffer buffers[FW_SOURCES];
    fw_alphan_buffer *in_use[FW_SOURCES];
    size_t used;
    double least_served;

    fw_update_list fragments; /* of updates that have come in part */
    int64_t arrivals;

    fw_alphan_stream streams[FW_WIRE_STREAMS];
    /* The wire has an object's number and its uid exchanged. These hold the two XORed, by each. */
    uint16_t to_wire[FW_OBJECTS], from_wire[FW_OBJECTS];
    fw_alphan_object objects[FW_OBJECTS];
} fw_alphan;

/* alphan_buffers.c */
void fw_alphan_queue(fw_station *station, fw_update *update);
int64_t fw_alphan_ready_ns(const fw_station *station);
/* The buffer whose turn it is, or NULL; and, once it has sent a packet of that size, the end of its turn. */
fw_alphan_buffer *fw_alphan_next_buffer(fw_alphan *alphan, int64_t now_ns);
void fw_alphan_charge(fw_alphan *alphan, fw_alphan_buffer *buffer, size_t size);
/* The next update of the same object that could share this one's packet, or NULL. */
fw_update *fw_alphan_companion(const fw_update *update);
/* All of an update that was owed has left. */
void fw_alphan_note_left(fw_alphan *alphan, int64_t now_ns, fw_update *update);
void fw_alphan_on_timeout(fw_station *station, fw_update *update);
void fw_alphan_on_acknowledgement(fw_alphan *alphan, const fw_alphan_header *header, bool of_fragment);

/* alphan_sender.c */
size_t fw_alphan_fragment_bytes(const fw_alphan *alphan);
void fw_alphan_write(fw_station *station, int64_t now_ns, fw_out *packet);

/* alphan_receiver.c */
void fw_alphan_on_update(fw_alphan *alphan, int64_t now_ns, const fw_alphan_header *header, fw_in *data);
bool fw_alphan_passes(fw_station *station, fw_update *update);

/* alphan_sensing.c */
int64_t fw_alphan_sense(fw_station *station, int64_t now_ns);
void fw_alphan_on_control(fw_alphan *alphan, int64_t now_ns, const fw_alphan_header *header);

#endif
