/* The three forms of --columns. */
#ifndef FW_FILES_COLUMNS_OPTION_H
#define FW_FILES_COLUMNS_OPTION_H

#include "files/roles.h"
#include "files/table.h"

typedef struct {
    size_t column[FW_ROLES]; /* from 0, or FW_NO_COLUMN */
    bool stated[FW_ROLES];   /* by the option, if only as "none" */
} fw_columns;

/* Fills in the roles that text states; it may be NULL. Returns FW_OK, FW_ERR_INVALID if it is malformed, or
 * FW_ERR_FILE if it does not fit the file. */
fw_status fw_columns_parse(const char *text, const fw_table *table, fw_columns *columns);

/* What the user can choose from: the header's names, or else the first row. */
typedef struct {
    char text[256];
} fw_column_list;

fw_column_list fw_columns_list(const fw_table *table);

#endif
