#include "cli.h"

int cli_replay(int argc, char **argv)
{
    cli_say("%s is being built", argv[argc - argc]);
    return CLI_REFUSED;
}
