#include "transport/table.h"

#include "base/memory.h"

bool fw_table_init(fw_table *table, const fw_table_def *def)
{
    table->decimals = def->decimals;
    table->row_bytes = 3.0 * def->values;
    table->objects = fw_reserve(def->objects, sizeof *table->objects);
    table->keys = fw_reserve((size_t)def->objects * 2 * def->values, sizeof *table->keys);
    return fw_board_init(&table->board, def->objects, def->values) && table->objects && table->keys;
}

void fw_table_free(fw_table *table)
{
    fw_board_free(&table->board);
    free(table->objects);
    free(table->keys);
}

void fw_table_restart(fw_table *table, bool writer)
{
    for (uint32_t id = 0; id < table->board.rows; id++) {
        if (writer && table->objects[id].newest) fw_board_make_due(&table->board, id);
        table->objects[id] = (fw_object){0};
    }
    table->last = table->unbroken_after = 0;
    atomic_store(&table->mismatched, false);
}
