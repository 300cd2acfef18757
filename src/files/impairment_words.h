/* One line of an impairment file, as numbers, units and names. */
#ifndef FW_FILES_IMPAIRMENT_WORDS_H
#define FW_FILES_IMPAIRMENT_WORDS_H

#include "files/text.h"

/* In the order of bare numbers. */
typedef enum { FW_MIN_LOSS, FW_MAX_LOSS, FW_DELAY, FW_JITTER, FW_IMPAIRMENTS } fw_impairment_kind;

typedef struct {
    fw_span list[64]; /* a line with more is prose or a mistake, and these are enough to tell */
    size_t count, next;
} fw_words;

typedef struct {
    fw_impairment_kind kind;
    fw_phrase unit;
} fw_impairment_name;

/* Cuts the comment off a line, and returns it. */
fw_span fw_take_comment(fw_span *line);

fw_words fw_words_of(fw_span text);

/* These take what comes next, or return false and leave it. A number is whatever starts like one. */
bool fw_words_take_number(fw_words *words, fw_span *number, fw_span *unit);
bool fw_words_take_name(fw_words *words, fw_impairment_name *name);

#endif
