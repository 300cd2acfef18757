/* `--view`: its options, and the frames that show up to two sites. All of it is the main thread's. */
#ifndef CLI_VIEW_VIEW_H
#define CLI_VIEW_VIEW_H

#include "options.h"
#include "view/pane.h"
#include "view/server.h"

enum { VIEW_PANES = 2, VIEW_EVERY_MS = 10 };

typedef struct {
    bool wanted, tuned; /* --view; one of the options that need it */
    double port;
    const char *metaphors_name;
    view_metaphors metaphors;

    view_server *server;
    bool in_browser; /* the desktop was asked to open it */
    view_pane panes[VIEW_PANES];
    int64_t watched_ns, catalogued_ns; /* 0 if never */
} cli_view;

/* Zeroes it. Without `felt`, metaphors cannot act on a hand. */
void cli_add_view_options(cli_syntax *syntax, cli_view *view, bool felt);

/* Serves the page, if it is wanted. Either way cli_view_close() is due. */
fw_status cli_view_open(cli_view *view, fw_error *error);

/* Once there is something to see: says where, and opens a browser there. */
void cli_view_announce(cli_view *view);
void cli_view_close(cli_view *view);

/* Whether a page is open, or was a moment ago, as while it is being reloaded. */
bool cli_view_is_watched(cli_view *view);

/* Gives the pages something that changes seldom. It takes over `value`. */
void cli_view_post(cli_view *view, view_topic topic, json_t *value);

/* Gives the pages a frame of the open panes. It takes over `frame`, an object with whatever else they should
 * know. */
void cli_view_show(cli_view *view, const fw_room_terms *terms, json_t *frame);

#endif
