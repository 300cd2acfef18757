#include "transport/papers/updatable_queue.h"

static fw_update *put(fw_updatable_queue *queue, fw_update *update, fw_update *replaced)
{
    update->order = replaced ? replaced->order : queue->markers;
    fw_list_insert(&queue->updates, update, replaced);
    if (replaced) fw_list_leave(replaced);
    queue->last[update->object] = update;
    return replaced;
}

fw_update *fw_updatable_add(fw_updatable_queue *queue, fw_update *update)
{
    fw_update *last = queue->last[update->object];
    fw_update *obsolete =
        put(queue, update, !update->key && last && last->order == queue->markers ? last : NULL);
    queue->markers += update->key;
    return obsolete;
}

fw_update *fw_updatable_add_again(fw_updatable_queue *queue, fw_update *update)
{
    fw_update *last = queue->last[update->object];
    return !last || last->left ? put(queue, update, last) : update;
}

fw_update *fw_updatable_take(fw_updatable_queue *queue)
{
    fw_update *first = queue->updates.first;
    if (queue->last[first->object] == first) queue->last[first->object] = NULL;
    fw_list_leave(first);
    return first;
}
