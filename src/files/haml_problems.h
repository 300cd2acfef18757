/* What is wrong with a HAML file. Reading goes on after a problem, so that one run shows them all. */
#ifndef FW_FILES_HAML_PROBLEMS_H
#define FW_FILES_HAML_PROBLEMS_H

#include "feelwire/haml.h"
#include "files/lines.h"

typedef struct {
    fw_lines lines; /* its error is `latest` */
    fw_error latest, first;
    fw_haml_report *report;
    void *context;
    size_t count;
    bool stopped; /* nothing more is read or reported */
} fw_haml_problems;

/* Reports `latest`. */
void fw_haml_note(fw_haml_problems *problems);

/* Reports `latest` as one that reading cannot get past. */
void fw_haml_stop(fw_haml_problems *problems);

void fw_haml_out_of_memory(fw_haml_problems *problems);

#define FW_HAML_PROBLEM(problems, line, ...)                                                                 \
    (fw_lines_blame(&(problems)->lines, line, __VA_ARGS__), fw_haml_note(problems))
#define FW_HAML_FATAL(problems, line, ...)                                                                   \
    (fw_lines_blame(&(problems)->lines, line, __VA_ARGS__), fw_haml_stop(problems))

#endif
