/* Arrays that grow. */
#ifndef CLI_EXPORT_LIST_H
#define CLI_EXPORT_LIST_H

#include "base/error.h"

#include <stdlib.h>

/* `items` with room for one more than `count`, or NULL, and then it is as it was. Its room is the next power
 * of two, so that need not be stored. */
static inline void *cli_grown(void *items, size_t count, size_t size)
{
    return count & (count - 1) ? items : realloc(items, (count ? 2 * count : 1) * size);
}

#define CLI_NO_MEMORY(error) FW_FAIL(error, FW_ERR_NO_MEMORY, "out of memory")

#endif
