/* The commands that a member of a room may type. */
#ifndef CLI_KEYBOARD_H
#define CLI_KEYBOARD_H

#include "narrator.h"
#include "typing.h"

/* A cli_obey, whose context is a cli_narrator. */
bool cli_member_obey(void *context, fw_span word, char *rest);

#endif
