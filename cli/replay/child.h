/* Another program, run without a shell in a process group of its own, and spoken to through a socket. */
#ifndef CLI_REPLAY_CHILD_H
#define CLI_REPLAY_CHILD_H

#include "feelwire/types.h"

#include <limits.h>
#include <sys/types.h>

/* Zeroed, it is not running. */
typedef struct {
    const char *name; /* for messages */
    pid_t id;
    int socket;
    char log_path[PATH_MAX];
} replay_child;

/* Looks on PATH, unless the name has a slash. */
bool replay_find_program(const char *name, char path[PATH_MAX]);

/* The socket is its standard input, and its handles 3 and 4. What it prints goes to a file in `folder`, which
 * is also its home for temporary files and settings. Either way replay_child_end() is due. */
fw_status replay_child_start(replay_child *child, const char *name, const char *const *words,
                             const char *folder, fw_error *error);

/* These three fail at a request to stop, or if the child dies or stays silent, with its last words. */
fw_status replay_child_write(replay_child *child, const void *bytes, size_t size, fw_error *error);
fw_status replay_child_read(replay_child *child, void *bytes, size_t most, size_t *size, fw_error *error);
/* Ends its input, and waits for it to succeed. */
fw_status replay_child_finish(replay_child *child, fw_error *error);

/* Kills it and all that it has started. */
void replay_child_end(replay_child *child);

#endif
