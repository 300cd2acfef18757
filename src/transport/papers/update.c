#include "transport/papers/update.h"

#include "base/numbers.h"

#include <string.h>

void fw_update_clear(fw_update *update)
{
    static const fw_update EMPTY;
    memcpy(update, &EMPTY, offsetof(fw_update, payload)); /* plain moves, where memset() has a slow start */
}

fw_update *fw_pool_take(fw_update_pool *pool)
{
    if (!fw_pool_has(pool, 0)) return NULL;
    fw_update *update = pool->spare ? pool->spare : &pool->slots[pool->touched++];
    if (pool->spare) pool->spare = update->next;
    pool->used++;
    fw_update_clear(update);
    return update;
}

fw_update *fw_pool_copy(fw_update_pool *pool, const fw_update *update)
{
    const size_t from = offsetof(fw_update, order);
    fw_update *copy = fw_pool_take(pool);
    if (copy)
        memcpy((char *)copy + from, (const char *)update + from,
               offsetof(fw_update, payload) + update->size - from);
    return copy;
}

void fw_pool_give_back(fw_update_pool *pool, fw_update *update)
{
    fw_list_leave(update);
    update->posted = 0;
    update->next = pool->spare;
    pool->spare = update;
    pool->used--;
}

void fw_list_leave(fw_update *update)
{
    fw_update_list *list = update->list;
    if (!list) return;
    *(update->previous ? &update->previous->next : &list->first) = update->next;
    *(update->next ? &update->next->previous : &list->last) = update->previous;
    list->count--;
    update->list = NULL;
}

void fw_list_insert(fw_update_list *list, fw_update *update, fw_update *before)
{
    fw_list_leave(update);
    update->list = list;
    update->next = before;
    update->previous = before ? before->previous : list->last;
    *(update->previous ? &update->previous->next : &list->first) = update;
    *(before ? &before->previous : &list->last) = update;
    list->count++;
}

static bool sooner(const fw_update *a, const fw_update *b)
{
    return a->due_ns != b->due_ns ? a->due_ns < b->due_ns : a->order < b->order;
}

static void put(fw_agenda *agenda, size_t at, fw_update *update)
{
    agenda->heap[at] = update;
    update->place = at + 1;
}

/* Finds the update its place, starting from a hole. */
static void settle(fw_agenda *agenda, size_t at, fw_update *update)
{
    fw_update **heap = agenda->heap;
    for (; at > 0 && sooner(update, heap[(at - 1) / 2]); at = (at - 1) / 2)
        put(agenda, at, heap[(at - 1) / 2]);
    for (size_t child; (child = 2 * at + 1) < agenda->count; at = child) {
        child += child + 1 < agenda->count && sooner(heap[child + 1], heap[child]);
        if (!sooner(heap[child], update)) break;
        put(agenda, at, heap[child]);
    }
    put(agenda, at, update);
}

void fw_agenda_set(fw_agenda *agenda, fw_update *update, int64_t due_ns)
{
    update->due_ns = due_ns;
    settle(agenda, update->place ? update->place - 1 : agenda->count++, update);
}

void fw_agenda_cancel(fw_agenda *agenda, fw_update *update)
{
    if (!update->place) return;
    fw_update *last = agenda->heap[--agenda->count];
    if (last != update) settle(agenda, update->place - 1, last);
    update->place = 0;
}

int64_t fw_agenda_deadline(const fw_agenda *agenda)
{
    return agenda->count ? agenda->heap[0]->due_ns : FW_NEVER;
}

fw_update *fw_agenda_take(fw_agenda *agenda, int64_t until_ns)
{
    if (agenda->count == 0 || agenda->heap[0]->due_ns > until_ns) return NULL;
    fw_update *first = agenda->heap[0];
    fw_agenda_cancel(agenda, first);
    return first;
}
