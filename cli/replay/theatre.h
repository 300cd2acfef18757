/* Plays a recording to a page, which may pause it, seek in it and change its speed. */
#ifndef CLI_REPLAY_THEATRE_H
#define CLI_REPLAY_THEATRE_H

#include "replay/request.h"
#include "view/view.h"

/* `view` has its options. It returns when the last page has closed, at a request to stop, or at until_ns. */
fw_status replay_in_viewer(const replay_request *request, cli_view *view, int64_t until_ns, fw_error *error);

#endif
