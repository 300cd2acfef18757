/* The newest row of each of many objects, shared between one writing thread and one reading thread, which
 * learns which rows have changed. Neither waits: a reader that meets a row in the middle of a write skips it,
 * and is told of it again. */
#ifndef FW_BASE_BOARD_H
#define FW_BASE_BOARD_H

#include "base/bits.h"

#include <stdatomic.h>

enum { FW_BOARD_VERSION_BITS = 12 };

typedef struct {
    uint32_t rows, width;
    _Atomic uint64_t *stamps; /* a row's time in µs and its version; 0 before and during a write */
    _Atomic uint32_t *cells;
    _Atomic uint64_t *changed; /* a bit for each row */
    char apart[64];
    _Atomic uint64_t writes; /* of rows, ever */
    char between[64];

    /* The reader's own. */
    uint64_t *due; /* a bit for each row that it has yet to take */
    uint32_t due_words, at;
    uint64_t collected;
    char beyond[64];
} fw_board;

/* `board` is zeroed. On failure fw_board_free() is still due. */
bool fw_board_init(fw_board *board, uint32_t rows, uint32_t width);
void fw_board_free(fw_board *board);

/* A run of writes, which the reader hears of by fw_board_finish() at the latest. Start it as {board}. */
typedef struct {
    fw_board *board;
    uint32_t word;
    uint64_t marks, count;
} fw_board_pen;

static inline void fw_board_mark(fw_board_pen *pen)
{
    if (pen->marks)
        atomic_fetch_or_explicit(&pen->board->changed[pen->word], pen->marks, memory_order_release);
    pen->marks = 0;
}

/* time_us is below 2^51. The ordering is that of history.c. */
static inline void fw_board_put(fw_board_pen *pen, uint32_t row, int64_t time_us, const uint32_t *values)
{
    size_t width = pen->board->width;
    _Atomic uint64_t *stamp = &pen->board->stamps[row];
    _Atomic uint32_t *cells = &pen->board->cells[row * width];
    uint64_t version =
        fw_low_bits(atomic_load_explicit(stamp, memory_order_relaxed) + 2, FW_BOARD_VERSION_BITS) | 1;
    atomic_store_explicit(stamp, 0, memory_order_release);
    for (size_t i = 0; i < width; i++) atomic_store_explicit(&cells[i], values[i], memory_order_release);
    atomic_store_explicit(stamp, (uint64_t)time_us << FW_BOARD_VERSION_BITS | version, memory_order_release);
    if (row / 64 != pen->word) fw_board_mark(pen);
    pen->word = row / 64;
    pen->marks |= UINT64_C(1) << row % 64;
    pen->count++;
}

/* Returns the board's count of writes. */
static inline uint64_t fw_board_finish(fw_board_pen *pen)
{
    fw_board_mark(pen);
    uint64_t writes = atomic_load_explicit(&pen->board->writes, memory_order_relaxed) + pen->count;
    atomic_store_explicit(&pen->board->writes, writes, memory_order_release);
    return writes;
}

/* The rest is the reader's. */

static inline bool fw_board_has_due(const fw_board *board)
{
    return board->due_words > 0 ||
           atomic_load_explicit(&board->writes, memory_order_acquire) != board->collected;
}

/* Makes the rows that have changed due. */
void fw_board_collect(fw_board *board);

static inline void fw_board_make_due(fw_board *board, uint32_t row)
{
    board->due_words += board->due[row / 64] == 0;
    board->due[row / 64] |= UINT64_C(1) << row % 64;
}

/* Takes the next row that is due, going round, so that each gets its turn. */
static inline bool fw_board_take(fw_board *board, uint32_t *row)
{
    for (uint32_t at = board->at; board->due_words > 0; at = (at / 64 + 1) * 64) {
        if (at >= board->rows) at = 0;
        uint64_t *word = &board->due[at / 64], ahead = *word >> at % 64;
        if (!ahead) continue;
        *row = at + fw_take_lowest(&ahead);
        *word ^= UINT64_C(1) << *row % 64;
        board->due_words -= *word == 0;
        board->at = *row + 1;
        return true;
    }
    return false;
}

/* Undoes the last take. */
static inline void fw_board_give_back(fw_board *board)
{
    fw_board_make_due(board, --board->at);
}

/* False if the row has never been written, or is being written. */
static inline bool fw_board_get(const fw_board *board, uint32_t row, int64_t *time_us, uint32_t *values)
{
    size_t width = board->width;
    const _Atomic uint64_t *stamp = &board->stamps[row];
    const _Atomic uint32_t *cells = &board->cells[row * width];
    uint64_t before = atomic_load_explicit(stamp, memory_order_acquire);
    for (size_t i = 0; i < width; i++) values[i] = atomic_load_explicit(&cells[i], memory_order_acquire);
    *time_us = (int64_t)(before >> FW_BOARD_VERSION_BITS);
    return before != 0 && before == atomic_load_explicit(stamp, memory_order_acquire);
}

#endif
