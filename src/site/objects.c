/* The application's side of tables. */
#include "site/site.h"

enum { CHUNK_VALUES = 512 };

/* Adding 1.5 * 2^52 leaves the nearest integer in a double's low bits. */
static const double SHIFT = 0x1.8p52;

static uint64_t bits_of(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* No early exit, so that the compiler can check several at once. */
static bool all_fit(const double *values, size_t count, double steps_per_unit)
{
    uint64_t all = 0;
    for (size_t i = 0; i < count; i++)
        all |= bits_of(values[i] * steps_per_unit + SHIFT) - bits_of(SHIFT + INT32_MIN);
    return all <= UINT32_MAX;
}

fw_status fw_write_objects(fw_site *site, fw_table_writer writer, int64_t now_ns, size_t count,
                           const uint32_t *ids, const double *values)
{
    fw_table *table =
        fw_site_find(site, site->ends.parcels.writers, writer.index, writer.generation, FW_MAX_TABLES);
    if (!table || !fw_time_fits(now_ns) || (count > 0 && !values) || (!ids && count > table->board.rows))
        return FW_ERR_INVALID;
    size_t width = table->board.width;
    double steps_per_unit = fw_power_of_ten(table->decimals);
    for (size_t i = 0; ids && i < count; i++)
        if (ids[i] >= table->board.rows) return FW_ERR_INVALID;
    if (!all_fit(values, count * width, steps_per_unit)) return FW_ERR_INVALID;

    fw_board_pen pen = {.board = &table->board};
    for (size_t done = 0, rows; done < count; done += rows) {
        uint32_t steps[CHUNK_VALUES];
        rows = (size_t)fw_min((int64_t)(count - done), (int64_t)(CHUNK_VALUES / width));
        for (size_t i = 0; i < rows * width; i++)
            steps[i] = (uint32_t)bits_of(values[done * width + i] * steps_per_unit + SHIFT);
        for (size_t row = 0, neighbours; row < rows; row += neighbours) {
            const uint32_t *id = ids ? &ids[done + row] : NULL;
            for (neighbours = id ? 1 : rows; row + neighbours < rows && id[neighbours] == *id + neighbours;)
                neighbours++;
            fw_board_put(&pen, id ? *id : (uint32_t)done, neighbours, now_ns / 1000, steps + row * width);
        }
    }
    fw_doorbell_ring(&site->doorbell, FW_PARCELS_SOURCE + writer.index, (int64_t)fw_board_finish(&pen));
    for (size_t i = 0; site->tap.recorder && i < count; i++)
        fw_site_record_row(site, now_ns, (fw_row_note){writer.index, ids ? ids[i] : (uint32_t)i, true, 0},
                           values + i * width, width);
    return FW_OK;
}

fw_status fw_read_objects(fw_site *site, fw_table_reader reader, size_t room, uint32_t *ids, double *values,
                          int64_t *written_ns, size_t *count)
{
    *count = 0;
    fw_table *table =
        fw_site_find(site, site->ends.parcels.readers, reader.index, reader.generation, FW_MAX_TABLES);
    if (!table || room == 0 || !ids || !values) return FW_ERR_INVALID;
    if (atomic_load_explicit(&table->mismatched, memory_order_relaxed)) return FW_ERR_MISMATCH;
    fw_board *board = &table->board;
    size_t width = board->width, most = CHUNK_VALUES / width, given = 0;
    room = room < board->rows ? room : board->rows;
    double step = 1 / fw_power_of_ten(table->decimals);
    fw_board_collect(board);
    uint32_t first;
    for (size_t rows;
         (rows = fw_board_next(board, (size_t)fw_min((int64_t)most, (int64_t)(room - given)), &first));) {
        int32_t steps[CHUNK_VALUES];
        int64_t times_us[FW_BOARD_STRETCH];
        rows = fw_board_get(board, first, rows, times_us, (uint32_t *)steps);
        fw_board_done(board, first, rows ? rows : 1);
        for (size_t i = 0; i < rows * width; i++) values[given * width + i] = step * steps[i];
        for (size_t row = 0; row < rows; row++) ids[given + row] = first + (uint32_t)row;
        for (size_t row = 0; written_ns && row < rows; row++) written_ns[given + row] = FW_US(times_us[row]);
        for (size_t row = 0; site->tap.recorder && row < rows; row++) {
            int64_t now_ns = fw_max(FW_LOAD(&site->latest_ns), FW_US(times_us[row]));
            fw_row_note note = {reader.index, ids[given + row], false,
                                fw_milliseconds(now_ns - FW_US(times_us[row]))};
            fw_site_record_row(site, now_ns, note, values + (given + row) * width, width);
        }
        given += rows;
    }
    *count = given;
    return given > 0 ? FW_OK : FW_ERR_EMPTY;
}
