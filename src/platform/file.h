/* Files without a buffer, for a writer that must know what has left the process. Each call gives 0 or an
 * errno value. */
#ifndef FW_PLATFORM_FILE_H
#define FW_PLATFORM_FILE_H

#include "feelwire/types.h"

typedef struct {
    int handle;   /* negative if it is not open */
    bool regular; /* not a pipe or a device */
} fw_file;

int fw_file_open(fw_file *file, const char *path);

/* For reading and writing. With `existing`, one that is there is opened as it is; otherwise that is EEXIST.
 * EBUSY if another has it open in this way. */
int fw_file_create(fw_file *file, const char *path, bool existing);

uint64_t fw_file_size(fw_file file);

/* ENODATA if the file ends first. */
int fw_file_read(fw_file file, uint64_t offset, void *bytes, size_t size);

/* Unless the file is regular, it goes at the end whatever the offset. */
int fw_file_write(fw_file file, uint64_t offset, const void *bytes, size_t size);
int fw_file_cut(fw_file file, uint64_t size);

/* Waits until it is on the disk. */
int fw_file_sync(fw_file file);
void fw_file_close(fw_file *file);

#endif
