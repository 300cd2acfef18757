/* What the tests of recordings share: a recorder on a scratch file, and its notes read back. */
#ifndef TESTS_TAKEN_H
#define TESTS_TAKEN_H

#include "scratch_file.h"
#include "world.h"

#include "recorder/recorder.h"
#include "recorder/recording.h"

typedef struct {
    file_path path;
    fw_recorder *recorder;

    fw_recording *recording;
    const fw_recording_facts *facts;
    size_t count, counts[FW_NOTE_KINDS];
    fw_note **notes;
} taken;

/* On simulated time. With a backlog of 0, the default. */
taken take_start(size_t backlog_bytes);

/* Closes the recorder, unless that has been done, and reads all; the notes must be in order. */
void take_read(taken *take);

/* Also removes the file. */
void take_free(taken *take);

/* The n-th note, from 0, of a kind at a site, repeats aside; or NULL. */
const fw_note *note_at(const taken *take, unsigned site, fw_note_kind kind, size_t n);

/* The last marker of that name at a site, or NULL. */
const fw_note *marker_at(const taken *take, unsigned site, const char *name);

#define each_note(note, take)                                                                                \
    for (fw_note **at_ = (take)->notes, *(note); at_ < (take)->notes + (take)->count && ((note) = *at_);     \
         at_++)

#endif
