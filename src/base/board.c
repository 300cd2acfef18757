#include "base/board.h"

#include "base/memory.h"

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
