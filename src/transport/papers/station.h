/* All that the papers' protocols share. A station takes updates from the feed, keeps their timers, paces the
 * packets, and holds what has come until it is due; a protocol gives it the rules. */
#ifndef FW_PAPERS_STATION_H
#define FW_PAPERS_STATION_H

#include "transport/papers/feed.h"
#include "transport/transport.h"

typedef struct fw_station fw_station;

typedef struct {
    void (*queue)(fw_station *station, fw_update *update);
    /* When it has a packet of updates to write. */
    int64_t (*ready_ns)(const fw_station *station);
    /* Writes that packet, once the time has come. */
    void (*write)(fw_station *station, int64_t now_ns, fw_out *packet);
    void (*on_packet)(fw_station *station, int64_t now_ns, fw_in *packet);

    /* The rest may be NULL. */
    void (*on_timeout)(fw_station *station, fw_update *update);
    /* Runs before anything else, then whenever the time that it returned has come, even if the link does not
     * carry. */
    int64_t (*tick)(fw_station *station, int64_t now_ns);
    /* Whether an update that was held and is now due goes to the application. */
    bool (*passes)(fw_station *station, fw_update *update);
} fw_protocol_rules;

/* A protocol's struct starts with this. For a new far site, all that follows it is zeroed. */
struct fw_station {
    fw_transport base;
    const fw_protocol_rules *rules;
    fw_protocol_status status;
    int64_t offset_ns; /* the far clock minus ours */
    uint64_t clock_leaps;
    bool used; /* since the last restart */

    fw_feed feed;
    fw_agenda timers;
    fw_update_list replies; /* whole packets, of acknowledgement or control */
    bool replied;           /* in the last packet */
    fw_bucket allowance;
    int64_t tick_ns;
    size_t written_size; /* of a packet that has yet to find room */
    uint8_t written[FW_MAX_FRAME_BODY];

    /* What has come and is held is due when the far clock, less hold_ns, reaches its time. */
    fw_agenda held;
    int64_t hold_ns, passed_until_ns;
    int64_t promised; /* messages among those */
    fw_update_pool arrivals;
};

/* The transport's calls, for a protocol's struct and its init, which calls fw_station_init(). */
#define FW_STATION_CALLS(type, init)                                                                         \
    {                                                                                                        \
        sizeof(type), sizeof(fw_update) * 2 * FW_POOL_UPDATES, init, fw_station_on_frame,                    \
            fw_station_prepare, fw_station_deadline, fw_station_fill, fw_station_pay, fw_station_restart,    \
            fw_station_describe                                                                              \
    }

void fw_station_init(fw_station *station, const fw_protocol_rules *rules);
void fw_station_on_frame(fw_transport *transport, int64_t now_ns, uint8_t type, fw_in *body);
void fw_station_prepare(fw_transport *transport, int64_t now_ns);
int64_t fw_station_deadline(const fw_transport *transport);
void fw_station_fill(fw_transport *transport, int64_t now_ns, fw_packet *packet);
void fw_station_pay(fw_transport *transport, int64_t now_ns, int64_t counter, size_t size);
void fw_station_restart(fw_transport *transport, int64_t now_ns);
void fw_station_describe(fw_transport *transport, fw_site_status *status);

/* For each time that an update, or a fragment of one that had not left, is written. */
void fw_station_note_sent(fw_station *station, fw_update *update);

/* Starts its timer. One that keeps running out is slowed down, so that a deaf site is not flooded. */
void fw_station_arm(fw_station *station, fw_update *update, int64_t now_ns, int64_t timeout_ns);

/* The sender is done with an update; the second says that a later one has made it obsolete. */
void fw_station_finish(fw_station *station, fw_update *update);
void fw_station_supersede(fw_station *station, fw_update *update);

/* Queues an acknowledgement or a control packet. If thousands wait, the oldest is dropped. */
void fw_station_reply(fw_station *station, const fw_out *packet);

/* Whether an update that has come can be taken, and so acknowledged. If so, a piece of a large update has
 * been taken; any other is to be delivered or held. A stream's key that cannot is made a normal update. */
bool fw_station_admit(fw_station *station, fw_update *update);
void fw_station_deliver(fw_station *station, int64_t now_ns, const fw_update *update);
void fw_station_hold(fw_station *station, const fw_update *update, int64_t due_ns);
void fw_station_note_overtaken(fw_station *station, const fw_update *update);

/* A 32-bit timestamp of the far site's, in full. */
static inline int64_t fw_station_far_ms(const fw_station *station, int64_t now_ns, uint64_t low)
{
    return fw_unwrap(low, 32, (now_ns + station->offset_ns) / FW_MS(1));
}

#endif
