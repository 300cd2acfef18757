/* Applies a stream's rules for marking key updates, on the servo thread. */
#ifndef FW_TRANSPORT_KEY_MARKER_H
#define FW_TRANSPORT_KEY_MARKER_H

#include "feelwire/stream.h"
#include "transport/contact.h"

#define FW_REST_AFTER_NS FW_MS(50)

typedef enum { FW_NO_KEY, FW_KEY, FW_COLLISION_KEY } fw_mark;

/* Zero it, then call fw_key_marker_init(). */
typedef struct {
    fw_key_rules rules;
    double contact_n;
    bool any, has_position;

    int64_t samples, next_ns;
    fw_contact contact;
    fw_vec3 rest_m;
    int64_t rest_due_ns;
    double furthest_m[3];
    int heading[3]; /* along each axis: -1, 1, or 0 before it has moved */
    fw_mark owed;   /* a key found the queue full */
} fw_key_marker;

void fw_key_marker_init(fw_key_marker *marker, const fw_writer_def *def);

/* Sees every sample, and says whether it should be a key. */
fw_mark fw_key_marker_marks(fw_key_marker *marker, int64_t now_ns, const fw_sample *sample);

#endif
