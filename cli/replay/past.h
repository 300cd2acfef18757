/* What came before a moment, for the page's plots. It is read apart, so that a seek need not wait for it. */
#ifndef CLI_REPLAY_PAST_H
#define CLI_REPLAY_PAST_H

#include "replay/reel.h"

typedef struct {
    replay_reel reel;
    json_t *frames; /* NULL unless it is being gathered */
    int64_t next_ns, until_ns, cut;
} replay_past;

/* Gives up what it was gathering, for the time up to log_ns. The page knows it by `cut`. */
void replay_past_begin(replay_past *past, int64_t log_ns, int64_t cut);

/* Reads on until the real time is due_ns. Once it has all, it gives that to the page. */
fw_status replay_past_gather(replay_past *past, cli_view *view, int64_t due_ns, fw_error *error);

void replay_past_close(replay_past *past);

#endif
