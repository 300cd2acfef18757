/* The newest row of each of many objects, shared between one writing thread and one reading thread, which
 * learns which rows have changed. Neither waits: a reader that meets a row in the middle of a write skips it,
 * and is told of it again. */
#ifndef FW_BASE_BOARD_H
#define FW_BASE_BOARD_H

#include "base/bits.h"

#include <stdatomic.h>

enum { FW_BOARD_STRETCH = 64 }; /* the rows of one word of bits */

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

/* Writes `rows` neighbours, whose values lie end to end. time_us is below 2^51. */
void fw_board_put(fw_board_pen *pen, uint32_t first, size_t rows, int64_t time_us, const uint32_t *values);

/* Returns the board's count of writes. */
uint64_t fw_board_finish(fw_board_pen *pen);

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

/* Finds the next row that is due, going round, so that each gets its turn. Returns how many neighbours are
 * due from that one on, up to `most`; 0 if no row is. */
size_t fw_board_next(fw_board *board, size_t most, uint32_t *first);

/* How many of those rows seem to share the first one's time. */
size_t fw_board_same_time(const fw_board *board, uint32_t first, size_t rows);

/* Copies those rows and their times. Returns how many are whole, counting from the first. */
size_t fw_board_get(const fw_board *board, uint32_t first, size_t rows, int64_t *times_us, uint32_t *values);

/* Those rows are no longer due. */
void fw_board_done(fw_board *board, uint32_t first, size_t rows);

#endif
