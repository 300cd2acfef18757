#include "replay/outline.h"

#include "base/numbers.h"
#include "cli.h"
#include "export/list.h"
#include "files/decimal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The sites of one file date a room's marker within this of each other. */
static const int64_t SAME_MARKER_NS = FW_MS(500);
/* More would only stall the page. */
enum { MOST_MARKERS = 100000, MOST_GAPS = 10000, MARKERS_COMPARED = 64 };

int64_t replay_page_time(const replay_outline *outline, int64_t log_ns)
{
    return (log_ns - outline->facts->start_ns + 999) / 1000;
}

int64_t replay_log_time(const replay_outline *outline, int64_t page_us)
{
    return outline->facts->start_ns + FW_US(page_us);
}

/* Each site of a file has its own copy of a marker that was set for the room. */
static bool is_echo(const replay_outline *outline, const fw_note *note, const char *value)
{
    for (size_t back = 1; back <= outline->marker_count && back <= MARKERS_COMPARED; back++) {
        const replay_marker *before = &outline->markers[outline->marker_count - back];
        if (note->log_ns - before->log_ns > SAME_MARKER_NS) break;
        if (before->site != note->site && strcmp(before->name, note->marker.name) == 0 &&
            strcmp(before->value, value) == 0)
            return true;
    }
    return false;
}

static bool add_marker(replay_outline *outline, const fw_note *note)
{
    const char *name = note->marker.name, *value = note->tail_size ? note->tail : "";
    if (strcmp(name, FW_START_MARKER) == 0 && note->site < outline->facts->site_count)
        outline->starts_ns[note->site] = fw_min(outline->starts_ns[note->site], note->log_ns);
    if (outline->marker_count == MOST_MARKERS || is_echo(outline, note, value)) return true;
    replay_marker *markers = cli_grown(outline->markers, outline->marker_count, sizeof *markers);
    if (!markers) return false;
    outline->markers = markers;
    size_t name_size = strlen(name) + 1, value_size = strlen(value) + 1;
    char *texts = malloc(name_size + value_size);
    if (!texts) return false;
    outline->markers[outline->marker_count++] =
        (replay_marker){note->log_ns, note->site, memcpy(texts, name, name_size),
                        memcpy(texts + name_size, value, value_size)};
    return true;
}

void replay_outline_add_gap(replay_outline *outline, const fw_note *note)
{
    static const char *const CAUSES[] = {"the recorder fell behind", "the disk was too slow",
                                         "the disk was full", "the file is damaged"};
    if (json_object_size(outline->gaps) == MOST_GAPS || note->gap.cause >= FW_COUNT(CAUSES)) return;
    double seconds = fmin(fmax(note->gap.seconds, 0), fw_seconds(outline->facts->end_ns - note->log_ns));
    json_int_t from_us = replay_page_time(outline, note->log_ns),
               to_us = replay_page_time(outline, note->log_ns + FW_SECONDS(seconds));
    char key[48];
    snprintf(key, sizeof key, "%lld-%lld", from_us, to_us);
    json_object_set_new(
        outline->gaps, key,
        json_pack("{sI sI ss}", "fromUs", from_us, "toUs", to_us, "cause", CAUSES[note->gap.cause]));
}

fw_status replay_outline_read(replay_outline *outline, fw_recording *recording, const char *path,
                              fw_error *error)
{
    const fw_recording_facts *facts = fw_recording_about(recording);
    *outline = (replay_outline){path, facts, .gaps = json_object(),
                                .starts_ns = malloc(facts->site_count * sizeof *outline->starts_ns)};
    if (facts->end_ns <= facts->start_ns)
        return FW_FAIL(error, FW_ERR_FILE, "%s: nothing is recorded in it", path);
    bool fits = outline->gaps && outline->starts_ns;
    for (size_t site = 0; fits && site < facts->site_count; site++) outline->starts_ns[site] = FW_NEVER;
    fw_recording_seek(recording, facts->start_ns, 1U << FW_NOTE_MARKER);
    fw_status status = FW_OK;
    for (const fw_note *note; fits && (status = fw_recording_next(recording, &note, error)) == FW_OK;) {
        if (note->kind == FW_NOTE_MARKER) fits = add_marker(outline, note);
        else if (note->kind == FW_NOTE_GAP) replay_outline_add_gap(outline, note);
    }
    if (!fits) return FW_FAIL(error, FW_ERR_NO_MEMORY, "no memory for the markers of %s", path);
    return status == FW_ERR_EMPTY ? FW_OK : status;
}

void replay_outline_free(replay_outline *outline)
{
    for (size_t i = 0; i < outline->marker_count; i++) free(outline->markers[i].name);
    free(outline->markers);
    free(outline->starts_ns);
    json_decref(outline->gaps);
    *outline = (replay_outline){0};
}

void replay_outline_tell(const replay_outline *outline)
{
    const fw_recording_facts *facts = outline->facts;
    size_t gaps = json_object_size(outline->gaps);
    cli_say("%s: %.1f s, %zu site%s, %zu marker%s, %zu gap%s", outline->path,
            fw_seconds(facts->end_ns - facts->start_ns), facts->site_count, facts->site_count == 1 ? "" : "s",
            outline->marker_count, outline->marker_count == 1 ? "" : "s", gaps, gaps == 1 ? "" : "s");
    if (!facts->finished) cli_say("it was not closed, as after a kill, and plays as far as it was written");
    if (outline->marker_count == MOST_MARKERS) cli_say("it has more markers; those are left out");
}

json_t *replay_outline_describe(const replay_outline *outline, int64_t from_ns, int64_t to_ns)
{
    json_t *markers = json_array();
    for (size_t i = 0; i < outline->marker_count; i++) {
        const replay_marker *one = &outline->markers[i];
        json_array_append_new(markers, json_pack("{sI ss ss}", "atUs",
                                                 (json_int_t)replay_page_time(outline, one->log_ns), "name",
                                                 one->name, "value", one->value));
    }
    return json_pack("{sI sI so sO}", "fromUs", (json_int_t)replay_page_time(outline, from_ns), "toUs",
                     (json_int_t)replay_page_time(outline, to_ns), "markers", markers, "gaps", outline->gaps);
}

static bool is_named(const replay_marker *marker, const char *text)
{
    size_t size = strcspn(text, "=");
    return fw_span_is((fw_span){text, size}, marker->name) &&
           (!text[size] || strcmp(marker->value, text + size + 1) == 0);
}

/* Of several such markers, the first that comes after `after_ns`. */
static fw_status find_moment(const replay_outline *outline, const char *option, const char *text,
                             int64_t after_ns, int64_t *log_ns, fw_error *error)
{
    const fw_recording_facts *facts = outline->facts;
    fw_decimal number;
    if (fw_decimal_parse(fw_span_of(text), 0, &number)) {
        double seconds = fw_decimal_value(number), length_s = fw_seconds(facts->end_ns - facts->start_ns);
        if (seconds < 0) return FW_FAIL(error, FW_ERR_INVALID, "--%s counts seconds from 0", option);
        *log_ns = seconds < length_s ? facts->start_ns + fw_round(1e9 * seconds) : facts->end_ns;
        return FW_OK;
    }
    for (size_t i = 0; i < outline->marker_count; i++) {
        *log_ns = outline->markers[i].log_ns;
        if (*log_ns > after_ns && is_named(&outline->markers[i], text)) return FW_OK;
    }
    return FW_FAIL(error, FW_ERR_INVALID,
                   "--%s takes seconds, or a marker as NAME or NAME=VALUE; %s has no marker '%s'%s", option,
                   outline->path, fw_show_text(fw_span_of(text)).text,
                   after_ns > facts->start_ns ? " after the point where it starts to play" : "");
}

fw_status replay_outline_range(const replay_outline *outline, const char *from, const char *to,
                               int64_t *from_ns, int64_t *to_ns, fw_error *error)
{
    fw_status status = from ? find_moment(outline, "from", from, FW_LONG_AGO, from_ns, error) : FW_OK;
    if (status == FW_OK && to) status = find_moment(outline, "to", to, *from_ns, to_ns, error);
    if (status != FW_OK || *from_ns < *to_ns) return status;
    int64_t start_ns = outline->facts->start_ns;
    return FW_FAIL(error, FW_ERR_INVALID, "there is nothing to play from %.3f s to %.3f s; %s lasts %.3f s",
                   fw_seconds(*from_ns - start_ns), fw_seconds(*to_ns - start_ns), outline->path,
                   fw_seconds(outline->facts->end_ns - start_ns));
}
