/* Light TCP's sending queue, in which an update replaces an obsolete one of its object. The thesis puts
 * markers in the queue; here each update notes how many stand before it. */
#ifndef FW_PAPERS_UPDATABLE_QUEUE_H
#define FW_PAPERS_UPDATABLE_QUEUE_H

#include "transport/papers/update.h"

/* Zeroed, it is empty. */
typedef struct {
    fw_update_list updates;
    int64_t markers;
    fw_update *last[FW_OBJECTS];
} fw_updatable_queue;

/* Adds an update from the application, or one whose timer has run out. Each returns the update that is
 * thereby obsolete, and in no list; or NULL. */
fw_update *fw_updatable_add(fw_updatable_queue *queue, fw_update *update);
fw_update *fw_updatable_add_again(fw_updatable_queue *queue, fw_update *update);

/* Takes out the first; there is one. */
fw_update *fw_updatable_take(fw_updatable_queue *queue);

#endif
