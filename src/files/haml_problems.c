#include "files/haml_problems.h"

#include "files/bounds.h"

void fw_haml_note(fw_haml_problems *problems)
{
    if (problems->stopped) return;
    if (problems->count == FW_HAML_MAX_PROBLEMS) {
        fw_lines_blame(&problems->lines, 0, "more problems follow; only the first %d are shown",
                       FW_HAML_MAX_PROBLEMS);
        problems->stopped = true;
    }
    if (problems->count++ == 0) problems->first = problems->latest;
    if (problems->report) problems->report(problems->context, problems->latest.message);
}

void fw_haml_stop(fw_haml_problems *problems)
{
    fw_haml_note(problems);
    problems->stopped = true;
}

void fw_haml_out_of_memory(fw_haml_problems *problems)
{
    (void)FW_OUT_OF_MEMORY(&problems->lines);
    fw_haml_stop(problems);
}
