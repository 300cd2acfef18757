/* Binds notes into chunks. Schemas, channels and metadata stand outside those, so that the index can be made
 * from a file without unpacking any. */
#ifndef FW_RECORDER_BINDER_H
#define FW_RECORDER_BINDER_H

#include "recorder/schema.h"
#include "recorder/shelf.h"

/* Zeroed, it is ready. */
typedef struct {
    fw_buffer out; /* whole records, for the owner to take */
    fw_shelf topics;
    fw_buffer channels, messages, listed;
    uint32_t schemas; /* a bit for each kind whose schema has been written */
    size_t count;     /* of the messages in the chunk */
    int64_t start_ns, end_ns;
    void *packer;
} fw_binder;

/* A chunk of this size should be closed. */
enum { FW_CHUNK_BYTES = 1 << 20 };

void fw_binder_add(fw_binder *binder, const fw_note *note);

/* Adds the chunk, if it has any message, and its indexes to `out`. False if memory has run out. */
bool fw_binder_close_chunk(fw_binder *binder);
void fw_binder_free(fw_binder *binder);

#endif
