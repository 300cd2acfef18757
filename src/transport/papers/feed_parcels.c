/* The feed's tables and pipes. */
#include "transport/papers/feed.h"

#include "transport/papers/payload.h"

enum { MOST_ROWS_WAITING = 32, MOST_ROWS_OPEN = 1024, MOST_PIECES_WAITING = 4, MOST_PIECES_OPEN = 256 };
enum {
    RESERVED = 2 * FW_MESSAGE_WINDOW,
    PIECE_OBJECTS = FW_FIRST_ROW_OBJECT - FW_FIRST_PIECE_OBJECT,
    PIECE_HEADER = 17
};
enum { AT_REST = -1 };
static const int64_t SWEEP_EVERY_NS = FW_REST_AFTER_NS / 2;
/* None of these protocols has congestion control. This much keeps a large update or table within a socket's
 * buffer. */
static const double BYTES_PER_S = 8e6, BURST_BYTES = 16e3;

int64_t fw_piece_grains(const fw_protocol_settings *settings)
{
    return (fw_min(settings->mtu_bytes, FW_MAX_UPDATE_BYTES) - PIECE_HEADER) / FW_GRAIN_BYTES;
}

static bool has_room(const fw_feed *feed, unsigned sender)
{
    size_t waiting = feed->waiting[FW_PARCELS_SOURCE + sender], open = feed->open[FW_PARCELS_SOURCE + sender];
    return fw_pool_has(&feed->pool, RESERVED) &&
           (sender < FW_MAX_TABLES ? waiting < MOST_ROWS_WAITING && open < MOST_ROWS_OPEN
                                   : waiting < MOST_PIECES_WAITING && open < MOST_PIECES_OPEN &&
                                         feed->busy_pieces < PIECE_OBJECTS);
}

/* TOAST's rule: the last update of an object that has stopped is a key. */
static void sweep(fw_feed *feed, fw_table *table, int64_t now_ns)
{
    int64_t *rest_ns = &feed->rest_ns[table->first_object];
    for (uint32_t row = 0; row < table->board.rows; row++) {
        if (rest_ns[row] <= 0 || rest_ns[row] > now_ns) continue;
        rest_ns[row] = AT_REST;
        fw_board_make_due(&table->board, row);
    }
}

static void feed_rows(fw_feed *feed, unsigned number, fw_table *table, int64_t now_ns)
{
    fw_board *board = &table->board;
    fw_board_collect(board);
    for (uint32_t row; has_room(feed, number) && feed->pace.credit >= 0 && fw_board_next(board, 1, &row);
         fw_board_done(board, row, 1)) {
        uint32_t values[FW_MAX_OBJECT_VALUES];
        int64_t time_us;
        if (!fw_board_get(board, row, 1, &time_us, values)) continue;
        fw_update *update = fw_feed_add(feed, FW_PARCELS_SOURCE + number, table->first_object + row,
                                        fw_min(FW_US(time_us), now_ns));
        int64_t *rest_ns = &feed->rest_ns[update->object];
        update->key = *rest_ns == AT_REST;
        feed->moving[number] += *rest_ns == 0;
        feed->moving[number] -= update->key;
        *rest_ns = update->key ? 0 : now_ns + FW_REST_AFTER_NS;

        fw_out out = FW_OUT(update->payload);
        fw_put_uint(&out, number, 1);
        fw_put_uint(&out, table->decimals, 1);
        fw_put_uint(&out, board->rows, 3);
        fw_put_uint(&out, row, 3);
        for (size_t i = 0; i < board->width; i++) fw_put_uint(&out, values[i], FW_WORD);
        update->size = out.size;
        fw_bucket_pay(&feed->pace, now_ns, (double)(out.size + FW_ENVELOPE));
    }
}

static void feed_pieces(fw_feed *feed, const fw_transport *transport, unsigned number, fw_pipe *pipe,
                        int64_t now_ns)
{
    while (fw_pipe_has_due(pipe) && has_room(feed, FW_MAX_TABLES + number) && feed->pace.credit >= 0) {
        bool takes_turns = transport->protocol != FW_PROTOCOL_ALPHAN;
        unsigned object =
            takes_turns ? fw_feed_take_turn(feed, &feed->next_piece, FW_FIRST_PIECE_OBJECT, PIECE_OBJECTS)
                        : FW_FIRST_PIPE_OBJECT + number;
        feed->busy_pieces += takes_turns;
        fw_update *update = fw_feed_add(feed, FW_PARCELS_SOURCE + FW_MAX_TABLES + number, object, now_ns);
        fw_out out = FW_OUT(update->payload);
        fw_put_uint(&out, number, 1);
        fw_parcel_note note;
        update->ends = fw_pipe_cut(pipe, fw_piece_grains(&transport->settings), &note, &out);
        update->key = true;
        update->first_grain = note.first;
        update->grains = note.count;
        update->fragment = feed->fragments[number];
        update->size = out.size;
        feed->fragments[number] = update->ends ? 0 : update->fragment + 1;
        fw_bucket_pay(&feed->pace, now_ns, (double)(out.size + FW_ENVELOPE));
    }
}

void fw_feed_collect_parcels(fw_feed *feed, const fw_transport *transport, int64_t now_ns)
{
    const fw_parcels *parcels = &transport->ends->parcels;
    uint64_t senders = atomic_load(&parcels->writing);
    if (!senders) return;
    fw_bucket_set(&feed->pace, now_ns, BYTES_PER_S, BURST_BYTES);
    fw_bucket_pay(&feed->pace, now_ns, 0);
    bool sweeps = now_ns >= feed->sweep_ns;
    if (sweeps) feed->sweep_ns = now_ns + SWEEP_EVERY_NS;
    /* The credit goes first to the one after the last that spent any. */
    for (unsigned turn = 0, first = feed->next_sender; turn < FW_SENDERS; turn++) {
        unsigned sender = (first + turn) % FW_SENDERS;
        if (!(senders >> sender & 1)) continue;
        double credit = feed->pace.credit;
        void *own = parcels->writers[sender];
        if (sender < FW_MAX_TABLES && sweeps && feed->moving[sender]) sweep(feed, own, now_ns);
        if (sender < FW_MAX_TABLES) feed_rows(feed, sender, own, now_ns);
        else feed_pieces(feed, transport, sender - FW_MAX_TABLES, own, now_ns);
        if (feed->pace.credit < credit) feed->next_sender = sender + 1;
    }
}

int64_t fw_feed_parcels_deadline(const fw_feed *feed, const fw_ends *ends)
{
    int64_t deadline_ns = FW_NEVER;
    for (uint64_t left = atomic_load(&ends->parcels.writing); left;) {
        unsigned sender = fw_take_lowest(&left);
        if (sender < FW_MAX_TABLES && feed->moving[sender]) deadline_ns = fw_min(deadline_ns, feed->sweep_ns);
        if (fw_parcels_has_due(&ends->parcels, sender) && has_room(feed, sender))
            deadline_ns = fw_min(deadline_ns, fw_bucket_when(&feed->pace, BURST_BYTES / 8));
    }
    return deadline_ns;
}

static void owe_every_row(fw_feed *feed, unsigned number, fw_table *table)
{
    uint32_t values[FW_MAX_OBJECT_VALUES];
    int64_t time_us;
    for (uint32_t row = 0; row < table->board.rows; row++) {
        int64_t *rest_ns = &feed->rest_ns[table->first_object + row];
        if (!fw_board_get(&table->board, row, 1, &time_us, values)) continue;
        feed->moving[number] += *rest_ns == 0;
        *rest_ns = AT_REST;
        fw_board_make_due(&table->board, row);
    }
}

void fw_feed_restart_parcels(fw_feed *feed, fw_ends *ends)
{
    memset(feed->busy + FW_FIRST_PIECE_OBJECT, 0, PIECE_OBJECTS);
    memset(feed->fragments, 0, sizeof feed->fragments);
    feed->busy_pieces = 0;
    fw_parcels_restart(&ends->parcels);
    for (uint64_t left = fw_low_bits(atomic_load(&ends->parcels.writing), FW_MAX_TABLES); left;) {
        unsigned number = fw_take_lowest(&left);
        owe_every_row(feed, number, ends->parcels.writers[number]);
    }
}
