/* Makes updates of what the application has written. A message always finds room; a sample that does not is
 * dropped; rows and pieces are taken only as fast as they leave. */
#ifndef FW_PAPERS_FEED_H
#define FW_PAPERS_FEED_H

#include "transport/papers/update.h"
#include "transport/transport.h"

typedef struct {
    int64_t key_ns;         /* the samples up to this one have been fed */
    int64_t fed;            /* the last that became an update */
    int64_t quiet_ns;       /* when a predicted stream must speak */
    fw_record before, last; /* what its receiver predicts from */
} fw_feed_stream;

/* Zeroed, and given its pool, it is empty. */
typedef struct {
    fw_update_list fresh; /* for the station to take */
    int64_t messages;
    fw_outflow_counts counts;
    size_t waiting[FW_SOURCES], open[FW_SOURCES]; /* updates that have not left, and that are not done */
    fw_feed_stream streams[FW_WIRE_STREAMS];

    bool busy[FW_FIRST_ROW_OBJECT]; /* of the objects that take turns */
    unsigned next_event, next_piece, busy_pieces, next_sender;
    uint32_t fragments[FW_MAX_PIPES];
    fw_bucket pace; /* of rows and pieces */

    int64_t sweep_ns;
    size_t moving[FW_MAX_TABLES]; /* rows whose last update was no key */
    int64_t rest_ns[FW_OBJECTS];  /* when such a row counts as at rest; 0 for other rows */

    fw_update_pool pool;
} fw_feed;

/* How much of a large update goes in one piece. */
int64_t fw_piece_grains(const fw_protocol_settings *settings);

void fw_feed_collect(fw_feed *feed, const fw_transport *transport, int64_t now_ns);
void fw_feed_skip(fw_feed *feed, const fw_transport *transport, int64_t now_ns);
int64_t fw_feed_deadline(const fw_feed *feed, const fw_ends *ends);

void fw_feed_note_left(fw_feed *feed, fw_update *update);
void fw_feed_take_back(fw_feed *feed, fw_ends *ends, fw_update *update);

/* For a new far site: takes back every update, and makes the pending messages fresh again. Empties the
 * agenda. */
void fw_feed_restart(fw_feed *feed, fw_ends *ends, fw_agenda *timers);
void fw_feed_describe(const fw_feed *feed, const fw_ends *ends, fw_site_status *status);

/* The rest is for the feed's own files. */

/* A fresh update, which the pool has. */
fw_update *fw_feed_add(fw_feed *feed, unsigned source, unsigned object, int64_t made_ns);

/* The next object of the `count` from `first` that is not busy; there is one. */
unsigned fw_feed_take_turn(fw_feed *feed, unsigned *next, unsigned first, unsigned count);

void fw_feed_collect_parcels(fw_feed *feed, const fw_transport *transport, int64_t now_ns);
int64_t fw_feed_parcels_deadline(const fw_feed *feed, const fw_ends *ends);
void fw_feed_restart_parcels(fw_feed *feed, fw_ends *ends);

#endif
