/* `--record`, for every command that has it. All of it is the main thread's. */
#ifndef CLI_RECORD_H
#define CLI_RECORD_H

#include "options.h"
#include "tape/tape.h"

typedef struct {
    const char *path;
    bool overwrite;
    double object_hz;
    bool object_hz_given;
    const cli_syntax *syntax;

    fw_recorder *recorder; /* NULL without --record; for an fw_room_def or fw_site_def */
    fw_recorder_status told;
    fw_tap tap;
    char *replaced; /* where the file that is overwritten waits, in case this one comes to nothing */
} cli_record;

/* Zeroes it, and adds --record and --overwrite; with `objects`, also --record-objects. `syntax` must last
 * until the recording is opened. */
void cli_add_record_options(cli_syntax *syntax, cli_record *record, bool objects);

/* Refuses a file that is there, unless it is to be overwritten. */
fw_status cli_record_check(const cli_record *record, fw_error *error);

/* Opens the file, if one is wanted, with the command's options as its settings. `simulated`: on the
 * simulator's time. Either way cli_record_close() is due. */
fw_status cli_record_open(cli_record *record, bool simulated, fw_error *error);

/* Now and then: tells the user when the disk falls behind, refuses or recovers. */
void cli_record_watch(cli_record *record);

/* After its rooms and sites have gone. Passes an exit code through, or makes it a failure if the recording is
 * not whole. If the command failed before anything happened, the file is removed. */
int cli_record_close(cli_record *record, int code);

enum { CLI_TRAFFIC_EVERY_MS = 100 };

/* For a command that only passes datagrams on, and so has nothing else to record. It also watches. */
void cli_record_traffic(cli_record *record, const char *name, fw_traffic_note traffic);

#endif
