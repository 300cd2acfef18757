/* `feelwire check` for a HAML file. */
#ifndef CLI_CHECK_HAML_H
#define CLI_CHECK_HAML_H

#include "cli.h"

/* By its ending or its first character. It takes nothing out of a pipe. */
bool cli_looks_like_haml(const char *path);

/* Returns the exit code. */
int cli_check_haml(const char *path, bool json);

#endif
