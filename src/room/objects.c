/* The application's side of tables and pipes. */
#include "room/site.h"

enum { CHUNK_VALUES = 512 };

static void *find(const fw_site *site, void *_Atomic const *ends, uint32_t index, uint32_t generation,
                  uint32_t count)
{
    return generation == site->generation && index < count
               ? atomic_load_explicit(&ends[index], memory_order_acquire)
               : NULL;
}

/* No early exit, so that the compiler can check several at once. */
static bool all_within(const double *values, size_t count, double limit)
{
    double outside = 0;
    for (size_t i = 0; i < count; i++) outside = fabs(values[i]) <= limit ? outside : 1;
    return outside == 0;
}

/* Adding 1.5 * 2^52 leaves the nearest integer in a double's low bits. */
static void quantise(const double *values, size_t count, double steps_per_unit, uint32_t *steps)
{
    for (size_t i = 0; i < count; i++) {
        double shifted = values[i] * steps_per_unit + 0x1.8p52;
        uint64_t bits;
        memcpy(&bits, &shifted, sizeof bits);
        steps[i] = (uint32_t)bits;
    }
}

fw_status fw_write_objects(fw_site *site, fw_table_writer writer, int64_t now_ns, size_t count,
                           const uint32_t *ids, const double *values)
{
    fw_table *table =
        find(site, site->native.bulk.parcels.writers, writer.index, writer.generation, FW_MAX_TABLES);
    if (!table || !fw_time_fits(now_ns) || (count > 0 && !values) || (!ids && count > table->board.rows))
        return FW_ERR_INVALID;
    size_t width = table->board.width, chunk = CHUNK_VALUES / width;
    double steps_per_unit = fw_power_of_ten(table->decimals);
    for (size_t i = 0; ids && i < count; i++)
        if (ids[i] >= table->board.rows) return FW_ERR_INVALID;
    if (!all_within(values, count * width, INT32_MAX / steps_per_unit)) return FW_ERR_INVALID;

    fw_board_pen pen = {.board = &table->board};
    for (size_t first = 0; first < count; first += chunk) {
        uint32_t steps[CHUNK_VALUES];
        size_t rows = count - first < chunk ? count - first : chunk;
        quantise(values + first * width, rows * width, steps_per_unit, steps);
        for (size_t i = 0; i < rows; i++)
            fw_board_put(&pen, ids ? ids[first + i] : (uint32_t)(first + i), now_ns / 1000,
                         steps + i * width);
    }
    fw_doorbell_ring(&site->doorbell, FW_PARCELS_SOURCE + writer.index, (int64_t)fw_board_finish(&pen));
    return FW_OK;
}

fw_status fw_read_objects(fw_site *site, fw_table_reader reader, size_t room, uint32_t *ids, double *values,
                          int64_t *written_ns, size_t *count)
{
    *count = 0;
    fw_table *table =
        find(site, site->native.bulk.parcels.readers, reader.index, reader.generation, FW_MAX_TABLES);
    if (!table || room == 0 || !ids || !values) return FW_ERR_INVALID;
    if (atomic_load_explicit(&table->mismatched, memory_order_relaxed)) return FW_ERR_MISMATCH;
    fw_board *board = &table->board;
    size_t width = board->width, given = 0;
    double steps_per_unit = fw_power_of_ten(table->decimals);
    fw_board_collect(board);
    while (given < room && board->due_words > 0) {
        int32_t steps[CHUNK_VALUES];
        size_t first = given, filled = 0;
        int64_t time_us;
        while (given < room && filled + width <= CHUNK_VALUES && fw_board_take(board, &ids[given])) {
            if (!fw_board_get(board, ids[given], &time_us, (uint32_t *)steps + filled)) continue;
            if (written_ns) written_ns[given] = FW_US(time_us);
            given++, filled += width;
        }
        for (size_t i = 0; i < filled; i++) values[first * width + i] = steps[i] / steps_per_unit;
    }
    *count = given;
    return given > 0 ? FW_OK : FW_ERR_EMPTY;
}

static fw_pipe *find_pipe(const fw_site *site, void *_Atomic const *ends, uint32_t index, uint32_t generation)
{
    return find(site, ends + FW_MAX_TABLES, index, generation, FW_MAX_PIPES);
}

fw_status fw_send_large(fw_site *site, fw_pipe_writer writer, const void *bytes, size_t size)
{
    fw_pipe *pipe = find_pipe(site, site->native.bulk.parcels.writers, writer.index, writer.generation);
    if (!pipe || size > FW_MAX_LARGE_BYTES || (size > 0 && !bytes)) return FW_ERR_INVALID;
    fw_status status = fw_pipe_put(pipe, bytes, size);
    if (status == FW_OK)
        fw_doorbell_ring(&site->doorbell, FW_PARCELS_SOURCE + FW_MAX_TABLES + writer.index,
                         atomic_load(&pipe->filled));
    return status;
}

uint64_t fw_large_pending(fw_site *site, fw_pipe_writer writer)
{
    fw_pipe *pipe = find_pipe(site, site->native.bulk.parcels.writers, writer.index, writer.generation);
    return pipe ? atomic_load(&pipe->pending) : 0;
}

fw_status fw_next_large(fw_site *site, fw_pipe_reader reader, void *bytes, size_t room, size_t *size)
{
    *size = 0;
    fw_pipe *pipe = find_pipe(site, site->native.bulk.parcels.readers, reader.index, reader.generation);
    return pipe && (bytes || room == 0) ? fw_pipe_take(pipe, bytes, room, size) : FW_ERR_INVALID;
}
