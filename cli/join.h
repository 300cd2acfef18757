/* The entering of a room, for `join` and `replay`. */
#ifndef CLI_JOIN_H
#define CLI_JOIN_H

#include "lobby.h"

void cli_add_invite_option(cli_syntax *syntax, const char **path);

/* Settles the lobby, and starts to join by the invite, or that in the file; if both are NULL, by that in
 * FEELWIRE_INVITE. cli_lobby_stay() is due. */
fw_status cli_join_open(cli_lobby *lobby, const char *invite, const char *path, fw_error *error);

#endif
