/* One end of `feelwire probe`. Over a link of its own, each end sends a packet a tick, never twice and never
 * slower, and notes what becomes of the other's. The packets also carry those notes back, so that both ends
 * have both directions, even of a run that breaks off. It does no I/O. docs/wire.md has the frames. */
#ifndef FW_SIM_SOUNDING_H
#define FW_SIM_SOUNDING_H

#include "files/transits.h"
#include "site/site.h"

enum {
    FW_SOUNDING_LEAST_HZ = 30,
    FW_SOUNDING_MOST_HZ = 4000,
    FW_SOUNDING_MOST_SECONDS = 3600,
    FW_SOUNDING_PACKET_BYTES = FW_ENVELOPE + 34, /* as an exact stream's on a lossy path */
    FW_SOUNDING_TAGS = 16384,
};

/* A packet's note: these flags, and above them its transit time in µs plus a bias. */
enum { FW_NOTE_FINAL = 1, FW_NOTE_ARRIVED = 2, FW_NOTE_OVERTAKEN = 4, FW_NOTE_DUPLICATED = 8 };

typedef enum {
    FW_SOUNDING_WAITING,
    FW_SOUNDING_RUNNING,
    FW_SOUNDING_COMPLETE, /* this and the rest are endings */
    FW_SOUNDING_STOPPED,  /* early, at either end's request */
    FW_SOUNDING_BROKEN,   /* the far end fell silent or was replaced */
} fw_sounding_state;

typedef struct {
    fw_link link;
    bool calls;
    fw_sounding_state state;
    double hz;
    int64_t planned;    /* ticks; 0 until the listener has heard the plan */
    uint32_t *notes[2]; /* forward and back */

    uint64_t far_sites; /* the link's count at the start */
    int64_t start_ns, sent_ns, progress_ns;
    int64_t sent, to_send, far_sent;
    bool stopping, far_ended, far_has_all;
    int64_t most_late_ns; /* that this end has been with a tick */

    int64_t highest; /* of the far ticks that have come, plus one */
    int64_t settled_ns;
    int64_t settled, settling;          /* notes below the first are final; below the second, next */
    int64_t offered;                    /* the next final note to send */
    int64_t known, far_settled, wanted; /* of the far end's notes, all below the first are here */
    struct {
        uint64_t tag;
        int64_t tick;
    } recent[FW_SOUNDING_TAGS]; /* the link refuses a duplicate, so it is known by its last bytes */

    fw_tap tap;
    fw_link_diary diary;
    fw_traffic_note traffic;
    int64_t far_start_ns; /* on the far clock; known once a tick has been recorded as received */
} fw_sounding;

/* A listener, until fw_sounding_call(). NULL if there is no memory. `entropy` seeds the ephemeral keys. */
fw_sounding *fw_sounding_create(const fw_key *key, const uint8_t entropy[FW_NOISE_KEY]);
void fw_sounding_destroy(fw_sounding *sounding);

/* From now on it records its path, its traffic and every tick. Accepts NULL. Returns FW_OK or FW_ERR_FULL. */
fw_status fw_sounding_record(fw_sounding *sounding, fw_recorder *recorder, fw_error *error);

/* False if the plan is out of bounds, or there is no memory for it. */
bool fw_sounding_call(fw_sounding *sounding, const fw_address *addresses, size_t count, double hz,
                      double seconds);

void fw_sounding_receive(fw_sounding *sounding, int64_t now_ns, const fw_datagram *datagram);
bool fw_sounding_transmit(fw_sounding *sounding, int64_t now_ns, fw_datagram *datagram);
int64_t fw_sounding_deadline(const fw_sounding *sounding);

/* Ends the ticks at both ends. The notes are still exchanged, but with less patience. */
void fw_sounding_stop(fw_sounding *sounding, int64_t now_ns);

/* It has ended, and said goodbye. */
bool fw_sounding_is_over(const fw_sounding *sounding);

/* How many ticks, from the first, have final notes in both directions. */
size_t fw_sounding_ticks(const fw_sounding *sounding);
fw_transit fw_sounding_transit(const fw_sounding *sounding, size_t tick);

#endif
