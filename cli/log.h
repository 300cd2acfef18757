/* A CSV log with a row for each tick. docs/files.md has the format. */
#ifndef CLI_LOG_H
#define CLI_LOG_H

#include "cli.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    const char *path; /* NULL: there is no log, and the calls do nothing. "-": standard output. */
    bool with_origin;

    FILE *file;
    bool created, started;
    int failure; /* an errno value */
    size_t events_in_row;
    int64_t unix_offset_ns, next_us, flushed_ns;
} cli_log;

/* Whether it is, by any name, one of the files in `precious`, a list of `count` paths or NULLs. */
bool cli_is_precious(const char *path, const char *const *precious, size_t count);

/* An older file of that name stays as it is until the first row. None of `precious` may be the log. */
fw_status cli_log_open(cli_log *log, const char *const *precious, size_t count, fw_error *error);

/* A row is its values, any number of events, and its end. False once the log cannot be written. */
void cli_log_begin_row(cli_log *log, int64_t now_ns, const fw_sample *sample);
void cli_log_event(cli_log *log, const char *text, size_t size);
bool cli_log_end_row(cli_log *log, int64_t now_ns, const fw_reading *reading);

static inline void cli_log_text(cli_log *log, const char *text)
{
    cli_log_event(log, text, strlen(text));
}

/* Passes an exit code through, or makes it a failure if the log is not whole. */
int cli_log_close(cli_log *log, int code);

/* Where closing figures go, so as not to end up in the log. */
FILE *cli_log_beside(const cli_log *log);

#endif
