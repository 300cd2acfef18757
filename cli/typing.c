#include "typing.h"

#include "cli.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static fw_span take_word(char **line)
{
    char *start = *line + strspn(*line, " \t");
    fw_span word = {start, strcspn(start, " \t")};
    *line = start + word.size + strspn(start + word.size, " \t");
    return word;
}

static bool take(cli_typing *typing, char typed, cli_obey *obey, void *context)
{
    char *line = typing->line;
    if (typed != '\n') {
        if (typing->size++ + 1 < sizeof typing->line) line[typing->size - 1] = typed;
        return true;
    }
    size_t size = typing->size;
    typing->size = 0;
    if (size >= sizeof typing->line) {
        cli_say("a line of over %zu bytes is ignored", sizeof typing->line - 1);
        return true;
    }
    while (size > 0 && strchr(" \t\r", line[size - 1])) size--;
    line[size] = 0;
    fw_span word = take_word(&line);
    return word.size == 0 || obey(context, word, line);
}

bool cli_typing_serve(cli_typing *typing, int wait_ms, cli_obey *obey, void *context)
{
    struct pollfd input = {.fd = typing->ended ? -1 : STDIN_FILENO, .events = POLLIN};
    if (poll(&input, 1, wait_ms) <= 0) return true;
    signal(SIGTTIN, SIG_IGN); /* in the background, reading fails instead of stopping the servo loop */
    char typed[256];
    ssize_t got = read(STDIN_FILENO, typed, sizeof typed);
    if (got < 0 && errno == EIO) { /* until `fg` */
        fw_sleep_until(fw_now_ns() + FW_MS(wait_ms));
        return true;
    }
    typing->ended = got <= 0;
    bool stays = !typing->ended || take(typing, '\n', obey, context);
    for (ssize_t i = 0; i < got && stays; i++) stays = take(typing, typed[i], obey, context);
    return stays;
}
