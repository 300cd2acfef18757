/* Records rooms and sites into an MCAP file: every tick, with all that explains it. Open a recorder, name it
 * in an fw_room_def or fw_site_def, and close it last. docs/recordings.md has the format. */
#ifndef FEELWIRE_RECORDER_H
#define FEELWIRE_RECORDER_H

#include "feelwire/types.h"

#define FW_MAX_MARKER_NAME 63
#define FW_MAX_MARKER_VALUE 800

typedef struct fw_recorder fw_recorder;

/** UTF-8. */
typedef struct {
    const char *name, *value;
} fw_setting;

typedef struct {
    uint32_t size;    /**< Set by fw_recorder_def_default(). */
    const char *path; /**< Required. */
    bool overwrite;   /**< Otherwise a file that exists is refused. */
    /** The application's own, such as a participant's code or a seed: up to 1024, and 1 MiB in all. Those of
     * rooms and sites are recorded anyway, without their secrets. */
    const fw_setting *settings;
    size_t setting_count;
    /** How often a moving object that no hand is on is recorded: 1 to 10,000 times a second. Default 100. */
    uint32_t object_hz;
    /** What may wait in memory for a slow or full disk: 64 KiB to 4 GiB. Default 64 MiB, some minutes' worth.
     */
    size_t backlog_bytes;
    /** How long fw_recorder_close() waits for a disk that takes nothing at all. Default 15 s. The last flush
     * gets four times that, and a second for each 10 MB. */
    int64_t patience_ns;
} fw_recorder_def;

typedef enum {
    FW_RECORDER_WRITING,
    FW_RECORDER_SLOW,    /**< The disk is over 150 ms behind. The rest waits in memory. */
    FW_RECORDER_BLOCKED, /**< The disk refuses, as when it is full. The rest waits, and is tried again. */
    FW_RECORDER_LOSING,  /**< There is no room for more to wait. The file will have a gap here. */
} fw_recorder_state;

typedef struct {
    fw_recorder_state state;
    int system_error; /**< The errno value with which the disk refuses, or 0. */
    uint64_t bytes_written, bytes_waiting;
    uint64_t gaps, messages_lost;
} fw_recorder_status;

FW_API fw_recorder_def fw_recorder_def_default(void);

/** Creates the file, and starts the threads that write it. Thread: any. Real time: no.
 *  Returns FW_OK, FW_ERR_INVALID, FW_ERR_FILE, FW_ERR_NO_MEMORY or FW_ERR_SYSTEM. */
FW_API fw_status fw_recorder_open(const fw_recorder_def *def, fw_recorder **recorder, fw_error *error);

/** Sets a marker, such as "trial" to "3", in this recording alone; fw_room_mark() sets one in every member's.
 *  Both texts are UTF-8, and the name has no '='. Thread: any. Real time: yes.
 *  Returns FW_OK, FW_ERR_INVALID, or FW_ERR_FULL: try again later. */
FW_API fw_status fw_recorder_mark(fw_recorder *recorder, int64_t now_ns, const char *name, const char *value);

/** At most 100 ms old. Thread: any. Real time: yes. */
FW_API fw_recorder_status fw_recorder_get_status(const fw_recorder *recorder);

/** Writes what waits and the index, and frees the recorder. What its rooms and sites do after this is not
 *  recorded. NULL is allowed. Real time: no.
 *  Returns FW_OK, or FW_ERR_SYSTEM if the file has a gap or lacks its index; it opens all the same. */
FW_API fw_status fw_recorder_close(fw_recorder *recorder, fw_error *error);

#endif
