/* The feed's streams and messages. */
#include "transport/papers/feed.h"

#include "transport/bound.h"
#include "transport/papers/payload.h"

enum { MOST_SAMPLES_WAITING = 1024, RESERVED_FROM_SAMPLES = 3 * FW_MESSAGE_WINDOW };
/* A predicted stream speaks this often, so that a force does not fade when one update is lost. */
static const int64_t LONGEST_QUIET_NS = FW_MS(20), PAUSED_AFTER_NS = FW_MS(2);
/* Further back, a 32-bit timestamp could be taken for the future. */
static const int64_t OLDEST_NS = FW_SECONDS(86400);

static void make_fresh(fw_feed *feed, fw_update *update)
{
    feed->waiting[update->source]++;
    feed->open[update->source]++;
    fw_list_insert(&feed->fresh, update, NULL);
}

fw_update *fw_feed_add(fw_feed *feed, unsigned source, unsigned object, int64_t made_ns)
{
    fw_update *update = fw_pool_take(&feed->pool);
    update->source = (uint8_t)source;
    update->object = (uint16_t)object;
    update->made_ns = made_ns;
    make_fresh(feed, update);
    return update;
}

unsigned fw_feed_take_turn(fw_feed *feed, unsigned *next, unsigned first, unsigned count)
{
    unsigned object;
    do object = first + (*next)++ % count;
    while (feed->busy[object]);
    feed->busy[object] = true;
    return object;
}

static fw_update *add_sample(fw_feed *feed, const fw_outflow *outflow, int64_t now_ns,
                             const fw_record *record)
{
    fw_feed_stream *stream = &feed->streams[outflow->stream];
    fw_update *update = fw_feed_add(feed, outflow->stream, outflow->stream, record->time_ns);
    update->marks = outflow->marks;
    update->predicted = outflow->thin;
    fw_payload_from_record(update, record);
    if (!outflow->thin) return update;
    fw_record_copy(&stream->before, &stream->last);
    fw_record_copy(&stream->last, record);
    stream->quiet_ns = now_ns + LONGEST_QUIET_NS;
    return update;
}

/* ALPHAN's signal prediction: the just-noticeable difference is the stream's bound. */
static bool foreseen(const fw_feed_stream *stream, const fw_outflow *outflow, const fw_record *record)
{
    if (!fw_same_layout(&stream->last, record)) return false;
    fw_sample truth, guess;
    fw_record_to_sample(record, &truth);
    fw_predict_line(&stream->before, &stream->last, record->time_ns - stream->last.time_ns, &guess);
    return fw_bound_error(&outflow->bound, &truth, &guess) <= 1;
}

static void feed_sample(fw_feed *feed, const fw_outflow *outflow, int64_t now_ns, const fw_record *record)
{
    feed->streams[outflow->stream].fed = record->number;
    if (feed->waiting[outflow->stream] < MOST_SAMPLES_WAITING &&
        fw_pool_has(&feed->pool, RESERVED_FROM_SAMPLES))
        add_sample(feed, outflow, now_ns, record);
    else feed->counts.dropped++;
}

/* Feeds the samples up to `newest` that were written before before_ns. */
static void feed_samples(fw_feed *feed, fw_outflow *outflow, int64_t now_ns, int64_t newest,
                         int64_t before_ns)
{
    fw_feed_stream *stream = &feed->streams[outflow->stream];
    int64_t kept_from = fw_max(newest - FW_OUTFLOW_SAMPLES, outflow->sent);
    feed->counts.dropped += (uint64_t)(kept_from - outflow->sent);
    fw_record record;
    for (int64_t number = kept_from + 1; number <= newest; fw_outflow_note_gone(outflow, now_ns, number++)) {
        if (!fw_history_get(&outflow->history, number, &record)) {
            feed->counts.dropped++;
        } else if (record.time_ns >= before_ns) {
            return;
        } else if (record.time_ns < stream->key_ns) {
            stream->fed = number;
        } else if (outflow->thin && (number < newest || now_ns < stream->quiet_ns) &&
                   foreseen(stream, outflow, &record)) {
            feed->counts.thinned++;
            atomic_fetch_add_explicit(&outflow->thinned, 1, memory_order_relaxed);
        } else {
            feed_sample(feed, outflow, now_ns, &record);
        }
    }
}

/* A predicted stream that has paused must end on its last sample, not on a guess. */
static int64_t last_due_ns(const fw_feed *feed, const fw_outflow *outflow)
{
    const fw_feed_stream *stream = &feed->streams[outflow->stream];
    return outflow->thin && stream->fed < outflow->sent ? stream->quiet_ns + PAUSED_AFTER_NS : FW_NEVER;
}

static void feed_last(fw_feed *feed, fw_outflow *outflow, int64_t now_ns)
{
    fw_feed_stream *stream = &feed->streams[outflow->stream];
    fw_record record;
    if (now_ns < last_due_ns(feed, outflow)) return;
    stream->fed = outflow->sent;
    if (!fw_history_get(&outflow->history, outflow->sent, &record) || record.time_ns < stream->key_ns) return;
    feed->counts.thinned--;
    atomic_fetch_sub_explicit(&outflow->thinned, 1, memory_order_relaxed);
    feed_sample(feed, outflow, now_ns, &record);
}

static fw_update *add_key(fw_feed *feed, fw_ends *ends, int64_t now_ns, const fw_envelope *message)
{
    fw_outflow *outflow = atomic_load_explicit(&ends->outflows[message->lane], memory_order_acquire);
    feed_samples(feed, outflow, now_ns, fw_history_newest(&outflow->history), message->time_ns);
    feed->streams[message->lane].key_ns = message->time_ns + 1;
    fw_record record;
    fw_values_read(&record, &(fw_in){message->payload, message->size, false});
    record.time_ns = message->time_ns;
    return add_sample(feed, outflow, now_ns, &record);
}

static fw_update *add_event(fw_feed *feed, int64_t now_ns, const fw_envelope *message)
{
    unsigned object = fw_feed_take_turn(feed, &feed->next_event, FW_FIRST_EVENT_OBJECT, FW_MESSAGE_WINDOW);
    fw_update *update =
        fw_feed_add(feed, FW_EVENTS_SOURCE, object, fw_within(message->time_ns, now_ns - OLDEST_NS, now_ns));
    memcpy(update->payload, message->payload, update->size = message->size);
    return update;
}

void fw_feed_collect(fw_feed *feed, const fw_transport *transport, int64_t now_ns)
{
    /* A key is posted before its sample is written, so those of the samples seen here are in the outbox. */
    fw_ends *ends = transport->ends;
    uint64_t streams = atomic_load(&ends->writing);
    for (uint64_t left = streams; left;) {
        fw_outflow *outflow = fw_next_outflow(ends, &left);
        outflow->seen = fw_history_newest(&outflow->history);
        fw_outflow_key_pause(outflow, now_ns, &ends->outbox);
    }
    for (const fw_envelope *message; (message = fw_outbox_take(&ends->outbox));) {
        fw_update *update = message->lane == FW_EVENT_LANE ? add_event(feed, now_ns, message)
                                                           : add_key(feed, ends, now_ns, message);
        update->key = true;
        update->collision = message->collision;
        update->posted = ++feed->messages;
    }
    while (streams) {
        fw_outflow *outflow = fw_next_outflow(ends, &streams);
        feed_samples(feed, outflow, now_ns, outflow->seen, FW_NEVER);
        feed_last(feed, outflow, now_ns);
    }
    fw_feed_collect_parcels(feed, transport, now_ns);
}

void fw_feed_skip(fw_feed *feed, const fw_transport *transport, int64_t now_ns)
{
    /* Light TCP's queue would keep each object's newest update. */
    int64_t kept = transport->protocol == FW_PROTOCOL_LIGHT_TCP;
    fw_ends *ends = transport->ends;
    for (uint64_t left = atomic_load(&ends->writing); left;) {
        fw_outflow *outflow = fw_next_outflow(ends, &left);
        int64_t last = fw_history_newest(&outflow->history) - kept;
        if (last > outflow->sent) {
            feed->counts.dropped += (uint64_t)(last - outflow->sent);
            fw_outflow_note_gone(outflow, now_ns, last);
        }
        feed->streams[outflow->stream].fed = outflow->sent;
        fw_outflow_key_pause(outflow, now_ns, &ends->outbox);
    }
}

int64_t fw_feed_deadline(const fw_feed *feed, const fw_ends *ends)
{
    if (feed->fresh.first || fw_outbox_deadline(&ends->outbox, false) != FW_NEVER) return 0;
    int64_t deadline_ns = fw_feed_parcels_deadline(feed, ends);
    for (uint64_t left = atomic_load(&ends->writing); left;) {
        const fw_outflow *outflow = fw_next_outflow(ends, &left);
        if (fw_history_newest(&outflow->history) > outflow->sent) return 0;
        deadline_ns = fw_min(deadline_ns, fw_min(last_due_ns(feed, outflow), outflow->pause_ns));
    }
    return deadline_ns;
}

void fw_feed_note_left(fw_feed *feed, fw_update *update)
{
    if (update->left) return;
    update->left = true;
    feed->waiting[update->source]--;
    feed->counts.sent += update->source < FW_WIRE_STREAMS;
}

void fw_feed_take_back(fw_feed *feed, fw_ends *ends, fw_update *update)
{
    feed->waiting[update->source] -= !update->left;
    feed->open[update->source]--;
    feed->counts.dropped += !update->left && update->source < FW_WIRE_STREAMS;
    if (update->posted) fw_outbox_release(&ends->outbox);
    if (update->object < FW_FIRST_ROW_OBJECT) feed->busy[update->object] = false;
    if (fw_subject_of(update->object) == FW_OF_PIPE) {
        feed->busy_pieces -= update->object >= FW_FIRST_PIECE_OBJECT;
        fw_pipe_on_receipt(ends->parcels.writers[update->source - FW_PARCELS_SOURCE],
                           &(fw_parcel_note){.first = update->first_grain, .count = update->grains});
    }
    fw_pool_give_back(&feed->pool, update);
}

void fw_feed_restart(fw_feed *feed, fw_ends *ends, fw_agenda *timers)
{
    fw_update_pool *pool = &feed->pool;
    pool->spare = NULL;
    pool->used = pool->touched;
    timers->count = 0;
    feed->fresh = (fw_update_list){0};
    memset(feed->waiting, 0, sizeof feed->waiting);
    memset(feed->open, 0, sizeof feed->open);
    for (fw_update *update = pool->slots; update < pool->slots + pool->touched; update++) {
        update->list = NULL;
        update->place = update->resends = 0;
        update->left = false;
        if (update->posted) fw_agenda_set(timers, update, update->posted); /* to sort them */
        else fw_pool_give_back(pool, update);
    }
    for (fw_update *message; (message = fw_agenda_take(timers, FW_NEVER));) make_fresh(feed, message);
    for (size_t i = 0; i < FW_WIRE_STREAMS; i++) feed->streams[i].last.layout = (fw_layout){0};
    fw_feed_restart_parcels(feed, ends);
}

void fw_feed_describe(const fw_feed *feed, const fw_ends *ends, fw_site_status *status)
{
    status->samples_sent = feed->counts.sent;
    status->samples_dropped = feed->counts.dropped;
    status->samples_thinned = feed->counts.thinned;
    for (uint64_t left = atomic_load(&ends->writing); left;) {
        const fw_outflow *outflow = fw_next_outflow(ends, &left);
        status->states_pending |= feed->waiting[outflow->stream] > 0 ||
                                  last_due_ns(feed, outflow) != FW_NEVER || outflow->pause_ns != FW_NEVER;
    }
    for (uint64_t left = fw_low_bits(atomic_load(&ends->parcels.writing), FW_MAX_TABLES); left;) {
        unsigned number = fw_take_lowest(&left);
        const fw_table *table = ends->parcels.writers[number];
        status->states_pending |= feed->open[FW_PARCELS_SOURCE + number] > 0 || feed->moving[number] > 0 ||
                                  fw_board_has_due(&table->board);
    }
}
