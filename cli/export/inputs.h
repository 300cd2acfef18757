/* The recordings of one export, their sites, and the time that they share. */
#ifndef CLI_EXPORT_INPUTS_H
#define CLI_EXPORT_INPUTS_H

#include "quoting.h"
#include "recorder/recording.h"

/* A member who leaves and comes back has two. */
enum { CLI_MOST_INPUTS = 2 * FW_MAX_MEMBERS, CLI_SITE_NAME_SIZE = FW_NAME_SIZE + 32 };

typedef struct {
    const char *path, *name; /* the second without its folders, unless they tell it apart */
    fw_recording *recording;
    const fw_recording_facts *facts;
    size_t first_site; /* among those of all inputs */
    bool unix_clock;
    /* The shared time less log_ns: at the start, and as of the latest note. */
    int64_t first_offset_ns, offset_ns;
    int64_t start_ns, end_ns; /* in shared time */
} cli_input;

typedef struct {
    size_t input;
    const fw_settings *settings;
    uint32_t member;               /* 0 if it is not known */
    char name[CLI_SITE_NAME_SIZE]; /* unlike any other's */
} cli_site;

/* The shared time counts from the start of the earliest input. It follows log_ns if there is one input, and
 * room time if there are several. */
typedef struct {
    cli_input items[CLI_MOST_INPUTS];
    size_t count;
    cli_site *sites;
    size_t site_count;
    int64_t room_start_ns, length_ns;
    uint64_t counts[FW_NOTE_KINDS];
} cli_inputs;

/* Fills a zeroed `inputs`, or refuses files that are not of one room. Either way cli_inputs_close() is due.
 */
fw_status cli_inputs_open(cli_inputs *inputs, const char *const *paths, size_t count, fw_error *error);
void cli_inputs_close(cli_inputs *inputs);

/* A note's shared time. Give it an input's notes in order. */
int64_t cli_inputs_date(cli_inputs *inputs, size_t input, const fw_note *note);

/* Gives FW_OK to go on, FW_ERR_EMPTY to stop, or a failure. */
typedef fw_status cli_visitor(void *user, size_t input, const fw_note *note, fw_error *error);

/* Goes through an input's notes of some kinds, from its start. */
fw_status cli_inputs_scan(cli_inputs *inputs, size_t input, uint32_t kinds, cli_visitor *visit, void *user,
                          fw_error *error);

/* Goes to a recap before a shared time, and gives the first note. */
fw_status cli_inputs_seek(cli_inputs *inputs, size_t input, int64_t at_ns, uint32_t kinds,
                          const fw_note **note, fw_error *error);

/* The input's next note, or NULL at its end. It fails once the user has asked to stop. */
fw_status cli_input_next(cli_input *input, const fw_note **note, fw_error *error);

#endif
