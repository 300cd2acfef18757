/* The opening of a room, for `host` and `replay --host`. */
#ifndef CLI_HOST_H
#define CLI_HOST_H

#include "lobby.h"

typedef struct {
    const char *token_path;
    double users;
    bool users_given;
} cli_hosting;

/* Zeroes `hosting`. */
void cli_add_hosting_options(cli_syntax *syntax, cli_hosting *hosting, fw_room_def *def);

/* Settles the lobby, whose member has its terms, and opens the room. cli_lobby_stay() is due. */
fw_status cli_host_open(cli_lobby *lobby, const cli_hosting *hosting, fw_error *error);

#endif
