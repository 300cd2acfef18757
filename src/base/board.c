#include "base/board.h"

#include "base/memory.h"
#include "base/numbers.h"
#include "base/ordered.h"

#ifdef __GNUC__
#define FW_UNROLLED _Pragma("GCC unroll 8")
#else
#define FW_UNROLLED
#endif

enum { VERSION_BITS = 12 };

static size_t words(const fw_board *board)
{
    return (board->rows + 63) / 64;
}

bool fw_board_init(fw_board *board, uint32_t rows, uint32_t width)
{
    board->rows = rows;
    board->width = width;
    board->stamps = fw_reserve(rows, sizeof *board->stamps);
    board->cells = fw_reserve((size_t)rows * width, sizeof *board->cells);
    board->changed = fw_reserve(words(board), sizeof *board->changed);
    board->due = fw_reserve(words(board), sizeof *board->due);
    return board->stamps && board->cells && board->changed && board->due;
}

void fw_board_free(fw_board *board)
{
    free(board->stamps);
    free(board->cells);
    free(board->changed);
    free(board->due);
}

static uint64_t bits_for(uint32_t first, size_t rows)
{
    return (rows < FW_BOARD_STRETCH ? (UINT64_C(1) << rows) - 1 : UINT64_MAX) << first % FW_BOARD_STRETCH;
}

static void mark(fw_board_pen *pen)
{
    if (pen->marks)
        atomic_fetch_or_explicit(&pen->board->changed[pen->word], pen->marks, memory_order_release);
    pen->marks = 0;
}

static void put_in_word(fw_board_pen *pen, uint32_t first, size_t rows, int64_t time_us,
                        const uint32_t *values)
{
    _Atomic uint64_t *stamps = &pen->board->stamps[first];
    _Atomic uint32_t *cells = &pen->board->cells[(size_t)first * pen->board->width];
    uint64_t versions[FW_BOARD_STRETCH];
    for (size_t row = 0; row < rows; row++) {
        versions[row] = fw_low_bits(FW_LOAD(&stamps[row]) + 2, VERSION_BITS) | 1;
        FW_STORE(&stamps[row], 0);
    }
    FW_UNROLLED
    for (size_t i = 0, count = rows * pen->board->width; i < count; i++) FW_STORE(&cells[i], values[i]);
    for (size_t row = 0; row < rows; row++)
        FW_STORE(&stamps[row], (uint64_t)time_us << VERSION_BITS | versions[row]);
    if (first / FW_BOARD_STRETCH != pen->word) mark(pen);
    pen->word = first / FW_BOARD_STRETCH;
    pen->marks |= bits_for(first, rows);
}

void fw_board_put(fw_board_pen *pen, uint32_t first, size_t rows, int64_t time_us, const uint32_t *values)
{
    pen->count += rows;
    for (size_t done = 0, part; done < rows; done += part) {
        part = (size_t)fw_min((int64_t)(rows - done),
                              FW_BOARD_STRETCH - (int64_t)((first + done) % FW_BOARD_STRETCH));
        put_in_word(pen, first + (uint32_t)done, part, time_us, values + done * pen->board->width);
    }
}

uint64_t fw_board_finish(fw_board_pen *pen)
{
    mark(pen);
    uint64_t writes = FW_LOAD(&pen->board->writes) + pen->count;
    FW_STORE(&pen->board->writes, writes);
    return writes;
}

void fw_board_collect(fw_board *board)
{
    uint64_t writes = atomic_load_explicit(&board->writes, memory_order_acquire);
    if (writes == board->collected) return;
    board->collected = writes;
    for (size_t word = 0, count = words(board); word < count; word++) {
        if (!atomic_load_explicit(&board->changed[word], memory_order_relaxed)) continue;
        board->due_words += board->due[word] == 0;
        board->due[word] |= atomic_exchange_explicit(&board->changed[word], 0, memory_order_acquire);
    }
}

size_t fw_board_next(fw_board *board, size_t most, uint32_t *first)
{
    for (uint32_t at = board->at; board->due_words > 0; at = (at / 64 + 1) * 64) {
        if (at >= board->rows) at = 0;
        uint64_t ahead = board->due[at / 64] >> at % 64;
        if (!ahead) continue;
        unsigned skipped = fw_take_lowest(&(uint64_t){ahead});
        uint64_t gaps = ~(ahead >> skipped);
        *first = at + skipped;
        return (size_t)fw_min(gaps ? fw_take_lowest(&gaps) : FW_BOARD_STRETCH, (int64_t)most);
    }
    return 0;
}

size_t fw_board_same_time(const fw_board *board, uint32_t first, size_t rows)
{
    const _Atomic uint64_t *stamps = &board->stamps[first];
    uint64_t time_us = FW_LOAD(stamps) >> VERSION_BITS;
    size_t same = 1;
    while (same < rows && FW_LOAD(&stamps[same]) >> VERSION_BITS == time_us) same++;
    return same;
}

size_t fw_board_get(const fw_board *board, uint32_t first, size_t rows, int64_t *times_us, uint32_t *values)
{
    const _Atomic uint64_t *stamps = &board->stamps[first];
    const _Atomic uint32_t *cells = &board->cells[(size_t)first * board->width];
    uint64_t before[FW_BOARD_STRETCH];
    for (size_t row = 0; row < rows; row++) before[row] = FW_LOAD(&stamps[row]);
    FW_UNROLLED
    for (size_t i = 0, count = rows * board->width; i < count; i++) values[i] = FW_LOAD(&cells[i]);
    size_t whole = 0;
    for (; whole < rows && before[whole] != 0 && before[whole] == FW_LOAD(&stamps[whole]); whole++)
        times_us[whole] = (int64_t)(before[whole] >> VERSION_BITS);
    return whole;
}

void fw_board_done(fw_board *board, uint32_t first, size_t rows)
{
    uint64_t *word = &board->due[first / 64];
    *word &= ~bits_for(first, rows);
    board->due_words -= *word == 0;
    board->at = first + (uint32_t)rows;
}
