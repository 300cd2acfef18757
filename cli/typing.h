/* Lines that are typed at a running command, or piped into it. */
#ifndef CLI_TYPING_H
#define CLI_TYPING_H

#include "files/text.h"

/* Starts as zeros. */
typedef struct {
    bool ended;
    char line[1024];
    size_t size; /* of all that has come, whether or not it fits */
} cli_typing;

/* Is given a line's first word, and the rest without the spaces around it. False to leave. */
typedef bool cli_obey(void *context, fw_span word, char *rest);

/* Waits so long for standard input, and passes on each line that has come. False to leave. */
bool cli_typing_serve(cli_typing *typing, int wait_ms, cli_obey *obey, void *context);

#endif
