#include "taken.h"

taken take_start(size_t backlog_bytes)
{
    taken take = {.path = scratch_file("", 0)};
    fw_recorder_def def = fw_recorder_def_default();
    def.path = take.path.text;
    def.overwrite = true;
    def.settings = (fw_setting[]){{"participant", "P07"}};
    def.setting_count = 1;
    if (backlog_bytes) def.backlog_bytes = backlog_bytes;
    assert_ok(fw_recorder_open_simulated(&def, &take.recorder, NULL));
    return take;
}

void take_read(taken *take)
{
    assert_ok(fw_recorder_close(take->recorder, NULL));
    take->recorder = NULL;
    fw_error error;
    if (fw_recording_open(take->path.text, &take->recording, &error) != FW_OK) fail_msg("%s", error.message);
    take->facts = fw_recording_about(take->recording);
    fw_buffer notes = {0};
    int64_t last_ns = 0;
    for (const fw_note *note; fw_recording_next(take->recording, &note, NULL) == FW_OK; take->count++) {
        assert_true(note->log_ns >= last_ns);
        last_ns = note->log_ns;
        take->counts[note->kind]++;
        fw_note ended = *note;
        ended.tail_size++; /* with the zero that follows it */
        fw_note *copy = fw_note_copy(&ended);
        copy->tail_size--;
        fw_buffer_add(&notes, &copy, sizeof(void *));
    }
    take->notes = (fw_note **)(void *)notes.bytes;
}

void take_free(taken *take)
{
    fw_recording_close(take->recording);
    while (take->count > 0) free(take->notes[--take->count]);
    free(take->notes);
    remove(take->path.text);
}

const fw_note *note_at(const taken *take, unsigned site, fw_note_kind kind, size_t n)
{
    each_note(note,
              take) if (note->site == site && note->kind == kind && !note->repeated && n-- == 0) return note;
    return NULL;
}

const fw_note *marker_at(const taken *take, unsigned site, const char *name)
{
    const fw_note *found = NULL;
    each_note(note, take) if (note->site == site && note->kind == FW_NOTE_MARKER &&
                              strcmp(note->marker.name, name) == 0) found = note;
    return found;
}
