/* Units, and column names that carry them. */
#ifndef FW_FILES_UNITS_H
#define FW_FILES_UNITS_H

#include "files/text.h"

typedef enum { FW_OF_TIME, FW_OF_LENGTH, FW_OF_FORCE, FW_QUANTITIES } fw_quantity;

/* Nanoseconds, metres or newtons per unit, or 0 if text is no unit of that quantity. */
double fw_unit_scale(fw_span text, fw_quantity quantity);

/* A cell of a units row without its brackets; empty for "-". */
fw_span fw_unit_bare(fw_span cell);

/* Whether a cell such as "[mm]" is a unit of any quantity, or the dash that stands for none. */
bool fw_is_unit(fw_span cell);

typedef struct {
    char key[64]; /* in lower case, without unit and punctuation: "posx" for "Pos_X (mm)" */
    fw_span unit; /* whatever is in brackets, or a last word that is a unit of the quantity; or empty */
} fw_label;

fw_label fw_label_read(fw_span name, fw_quantity quantity);

/* Whether a column of this name holds the time of each row. */
bool fw_names_time(fw_span name);

#endif
