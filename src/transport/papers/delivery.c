#include "transport/papers/delivery.h"

#include "transport/papers/payload.h"

static void note_marks(fw_inflow *inflow, const fw_update *update)
{
    /* A key's type says nothing of the stream's other updates. */
    uint32_t types = update->key
                         ? atomic_load_explicit(&inflow->marks, memory_order_relaxed) & ~0xffU
                         : update->marks.application_type << 8 | (uint32_t)update->marks.incremental << 16;
    atomic_store_explicit(&inflow->marks, types | update->marks.payload, memory_order_relaxed);
}

static void play(fw_intake *intake, int64_t now_ns, const fw_update *update, fw_record *record)
{
    fw_inflow *inflow = fw_intake_inflow_for(intake, update->object, record->layout);
    if (!inflow) return;
    record->number = fw_inflow_next_number(inflow);
    record->thinned = update->predicted;
    note_marks(inflow, update);
    if (!fw_inflow_admit(inflow, now_ns, record, true)) return;
    if (intake->on_sample) intake->on_sample(intake->context, update->object, now_ns, record, update->key);
    intake->received++;
}

static void deliver_sample(fw_ends *ends, int64_t now_ns, int64_t made_ns, const fw_update *update)
{
    fw_record record;
    if (!fw_payload_to_record(update, &record)) return;
    record.time_ns = update->made_ns;
    record.local_ns = made_ns;
    if (!update->message_only) play(&ends->intake, now_ns, update, &record);
    if (!update->key || update->object >= FW_MAX_STREAMS) return;
    fw_envelope message = {
        .time_ns = made_ns, .lane = (uint8_t)update->object, .collision = update->collision};
    fw_out payload = FW_OUT(message.payload);
    fw_values_write(&record, &payload);
    message.size = (uint16_t)payload.size;
    fw_inbox_hand_over(&ends->inbox, &message);
}

static void deliver_event(fw_ends *ends, int64_t made_ns, const fw_update *update)
{
    if (!update->key || update->size > FW_MAX_EVENT_BYTES) return;
    fw_envelope message = {.time_ns = made_ns, .lane = FW_EVENT_LANE, .size = (uint16_t)update->size};
    memcpy(message.payload, update->payload, update->size);
    fw_inbox_hand_over(&ends->inbox, &message);
}

/* The table or pipe that the payload's first byte names, or NULL. */
static void *reader_of(const fw_ends *ends, const fw_update *update, unsigned first, unsigned count)
{
    return update->size > 0 && update->payload[0] < count
               ? atomic_load_explicit(&ends->parcels.readers[first + update->payload[0]],
                                      memory_order_acquire)
               : NULL;
}

bool fw_row_has_reader(const fw_ends *ends, const fw_update *update)
{
    return reader_of(ends, update, 0, FW_MAX_TABLES) != NULL;
}

static void deliver_row(fw_ends *ends, int64_t made_ns, const fw_update *update)
{
    fw_table *table = reader_of(ends, update, 0, FW_MAX_TABLES);
    if (!table) return;
    fw_board *board = &table->board;
    fw_in in = {update->payload + 1, update->size - 1, false};
    uint64_t decimals = fw_get_uint(&in, 1), rows = fw_get_uint(&in, 3), row = fw_get_uint(&in, 3);
    bool fits =
        decimals == table->decimals && rows == board->rows && in.left == (size_t)FW_WORD * board->width;
    if (!in.failed) atomic_store_explicit(&table->mismatched, !fits, memory_order_relaxed);
    if (!fits || row >= rows) return;
    uint32_t values[FW_MAX_OBJECT_VALUES];
    for (size_t i = 0; i < board->width; i++) values[i] = (uint32_t)fw_get_uint(&in, FW_WORD);
    fw_board_pen pen = {.board = board};
    fw_board_put(&pen, (uint32_t)row, 1, fw_max(made_ns, 0) / 1000, values);
    fw_board_finish(&pen);
}

void fw_deliver(fw_ends *ends, int64_t now_ns, int64_t offset_ns, const fw_update *update)
{
    int64_t made_ns = fw_min(update->made_ns - offset_ns, now_ns);
    fw_subject subject = fw_subject_of(update->object);
    if (subject == FW_OF_STREAM) deliver_sample(ends, now_ns, made_ns, update);
    if (subject == FW_OF_EVENT) deliver_event(ends, made_ns, update);
    if (subject == FW_OF_TABLE) deliver_row(ends, made_ns, update);
}

bool fw_deliver_piece(fw_ends *ends, const fw_update *update, bool lossy)
{
    fw_pipe *pipe = reader_of(ends, update, FW_MAX_TABLES, FW_MAX_PIPES);
    return pipe && fw_pipe_read_piece(pipe, lossy, &(fw_in){update->payload + 1, update->size - 1, false});
}
