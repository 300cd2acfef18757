/* Headless Chromium, which draws the page a frame at a time. It is driven through its DevTools protocol, on
 * handles of its own and no port. */
#ifndef CLI_REPLAY_CAMERA_H
#define CLI_REPLAY_CAMERA_H

#include "replay/child.h"

#include <jansson.h>

/* Zeroed, it is closed. */
typedef struct {
    replay_child chromium;
    char *heard; /* messages, each with a zero after it */
    size_t heard_size, capacity;
    json_int_t calls;
    json_t *session;
} replay_camera;

/* Its profile is made in `folder`. Either way replay_camera_close() is due. */
fw_status replay_camera_open(replay_camera *camera, const char *program, const char *folder,
                             const char *address, fw_error *error);

/* Has the page draw the server's present frame, and gives that as a PNG, which the caller frees. */
fw_status replay_camera_shoot(replay_camera *camera, uint8_t **picture, size_t *size, fw_error *error);

void replay_camera_close(replay_camera *camera);

#endif
