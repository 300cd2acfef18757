/* A HAML file named on the command line. */
#ifndef CLI_HAML_H
#define CLI_HAML_H

#include "cli.h"

/* As fw_haml_load(), but says every problem, and leaves only a summary in *error. */
fw_status cli_haml_load(const char *path, fw_haml *haml, fw_error *error);

#endif
