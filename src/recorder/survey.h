/* A file's summary, made from its data alone. A recorder ends its file with it, and so keeps no index in
 * memory; a reader makes it for a file that was never ended. */
#ifndef FW_RECORDER_SURVEY_H
#define FW_RECORDER_SURVEY_H

#include "platform/file.h"
#include "recorder/mcap.h"

typedef struct {
    /* Is given each record of the summary, group by group. It may fail with an errno value. */
    int (*take)(void *context, fw_mcap_opcode opcode, fw_in body);
    /* Unless NULL, it is told of damage that follows the chunk whose index it was last given. */
    void (*skip)(void *context);
    void *context;
} fw_surveyor;

/* Of the first `size` bytes, but for a last record that is cut short. Gives 0 or an errno value. */
int fw_survey(fw_file file, uint64_t size, const fw_surveyor *surveyor);

/* Ends a file whose data take `size` bytes. If that fails, it is cut back to them. Gives 0 or an errno value.
 */
int fw_survey_finish(fw_file file, uint64_t size);

#endif
