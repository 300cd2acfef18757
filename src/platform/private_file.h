#ifndef FW_PLATFORM_PRIVATE_FILE_H
#define FW_PLATFORM_PRIVATE_FILE_H

#include "feelwire/types.h"

/* Creates a file that only its owner can read, and never replaces one. Returns 0 or an errno value. */
int fw_private_file_create(const char *path, const char *text, size_t size);

#endif
