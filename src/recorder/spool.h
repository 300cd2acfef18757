/* Blocks of records on their way to a file, and the thread that alone waits for the disk. A block that the
 * disk refuses is tried again, and those after it wait. */
#ifndef FW_RECORDER_SPOOL_H
#define FW_RECORDER_SPOOL_H

#include "base/ring.h"
#include "platform/file.h"
#include "platform/thread.h"
#include "recorder/mcap.h"

typedef struct {
    fw_file file;
    fw_ring blocks;
    fw_bell bell;
    fw_thread thread;

    uint64_t unwritten_at;             /* the record that says what the file lacks at its end */
    _Atomic uint64_t written, waiting; /* bytes */
    _Atomic int64_t offered_ns;        /* the time of the last message, whether or not it found room */
    _Atomic int failure;
    _Atomic uint64_t messages; /* that wait */
    _Atomic bool ending, drained;
    _Atomic bool deserted; /* by its owner or its thread; the second to go frees it */
} fw_spool;

/* Creates a file, which is refused if it exists, unless `overwrite` is set and it is a recording. */
fw_status fw_spool_create_file(fw_file *file, const char *path, bool overwrite, fw_error *error);

/* Takes over the file, which starts with `opening`. */
fw_status fw_spool_open(fw_file file, const char *path, fw_buffer *opening, fw_spool **spool,
                        fw_error *error);

/* Whether another block may be added. One more always may. */
bool fw_spool_has_room(const fw_spool *spool, size_t most_bytes);

/* Copies the records, whose messages start at start_ns. False without memory. */
bool fw_spool_add(fw_spool *spool, int64_t now_ns, const fw_buffer *records, int64_t start_ns,
                  size_t messages);

/* When the oldest block that waits was added, or FW_NEVER. For the thread that adds. */
int64_t fw_spool_waits_since(const fw_spool *spool);

/* Writes what it can, ends the file and frees the spool. Gives 0 or an errno value: ETIMEDOUT if the disk has
 * taken nothing for patience_ns, and the thread is then left to it. Accepts NULL. */
int fw_spool_close(fw_spool *spool, int64_t patience_ns, uint64_t *messages_left);

#endif
