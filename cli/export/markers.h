/* All the inputs' markers, read ahead of the rest: they name columns and choose stretches. */
#ifndef CLI_EXPORT_MARKERS_H
#define CLI_EXPORT_MARKERS_H

#include "base/numbers.h"
#include "export/inputs.h"

enum { CLI_MOST_MARKER_NAMES = 100 };

typedef struct {
    fw_note note; /* its tail is `value` */
    char *value;
    int64_t at_ns;
    size_t site, input;
    size_t name;  /* its place in `names`, or CLI_MOST_MARKER_NAMES if there was no room */
    size_t order; /* in which it was read */
    bool by_setter;
} cli_marker;

typedef struct {
    cli_marker *items; /* in time order; a room's marker once */
    size_t count;
    const char *names[CLI_MOST_MARKER_NAMES]; /* in the order of their first use */
    size_t name_count;
    bool too_many_names;
    bool damaged[CLI_MOST_INPUTS]; /* an input cannot be read where it may hold some */
} cli_markers;

/* Fills a zeroed `markers`. Either way cli_markers_free() is due. */
fw_status cli_markers_read(cli_markers *markers, cli_inputs *inputs, fw_error *error);
void cli_markers_free(cli_markers *markers);

/* A room's marker holds in every input; another only in its own. */
static inline bool cli_marker_holds_in(const cli_marker *marker, size_t input)
{
    return marker->note.marker.member || marker->input == input;
}

/* The value of each name in one input; NULL until it is set. */
typedef struct {
    const char *values[CLI_MOST_MARKER_NAMES];
    uint64_t changes;
} cli_marks;

void cli_marks_set(cli_marks *marks, size_t input, const cli_marker *marker);

bool cli_marker_is(const cli_marker *marker, fw_span name);
bool cli_markers_have(const cli_markers *markers, fw_span name);

/* FW_OK if there is one of that name; else a refusal that lists those that there are. */
fw_status cli_markers_require(const cli_markers *markers, fw_span name, fw_error *error);

/* Of shared time, up to but without to_ns. */
typedef struct {
    int64_t from_ns, to_ns;
} cli_stretch;

typedef struct {
    cli_stretch *items; /* in order; the caller frees them */
    size_t count;
} cli_stretches;

static inline cli_stretch cli_overlap(cli_stretch a, cli_stretch b)
{
    return (cli_stretch){fw_max(a.from_ns, b.from_ns), fw_min(a.to_ns, b.to_ns)};
}

/* 0 if it is empty. */
static inline int64_t cli_length_ns(cli_stretch stretch)
{
    return fw_max(stretch.to_ns - stretch.from_ns, 0);
}

/* How much of `within` they cover. */
int64_t cli_covered_ns(const cli_stretches *stretches, cli_stretch within);

/* The parts of `range` in which, in any input, a marker is as "NAME=VALUE" says; with NULL, all of it.
 * Refuses if there is none. */
fw_status cli_markers_select(const cli_markers *markers, const cli_inputs *inputs, const char *wanted,
                             cli_stretch range, cli_stretches *stretches, fw_error *error);

#endif
