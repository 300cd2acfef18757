/* What is known of a recording before it is played: its sites, markers and gaps. */
#ifndef CLI_REPLAY_OUTLINE_H
#define CLI_REPLAY_OUTLINE_H

#include "recorder/recording.h"

#include <jansson.h>

typedef struct {
    int64_t log_ns;
    uint16_t site;
    char *name, *value; /* one allocation */
} replay_marker;

typedef struct {
    const char *path;
    const fw_recording_facts *facts;
    replay_marker *markers; /* in order; one that several sites have stands once */
    size_t marker_count;
    json_t *gaps;       /* by their times, so that each stands once */
    int64_t *starts_ns; /* of each site's first start marker, or FW_NEVER */
} replay_outline;

/* It is good while the recording is open. Either way replay_outline_free() is due. */
fw_status replay_outline_read(replay_outline *outline, fw_recording *recording, const char *path,
                              fw_error *error);
void replay_outline_free(replay_outline *outline);

/* Damage is found only when its place is read. */
void replay_outline_add_gap(replay_outline *outline, const fw_note *note);

/* Tells the user its length, and what it lacks. */
void replay_outline_tell(const replay_outline *outline);

/* The page counts whole microseconds from the recording's start. */
int64_t replay_page_time(const replay_outline *outline, int64_t log_ns);
int64_t replay_log_time(const replay_outline *outline, int64_t page_us);

/* For the page: the markers and gaps. */
json_t *replay_outline_describe(const replay_outline *outline, int64_t from_ns, int64_t to_ns);

/* Applies --from and --to, each seconds from the start, a marker's NAME or NAME=VALUE, or NULL to leave that
 * end as it is. */
fw_status replay_outline_range(const replay_outline *outline, const char *from, const char *to,
                               int64_t *from_ns, int64_t *to_ns, fw_error *error);

#endif
