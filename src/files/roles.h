/* What the columns of a motion file can mean, and the names that they go by. */
#ifndef FW_FILES_ROLES_H
#define FW_FILES_ROLES_H

#include "files/units.h"

typedef enum {
    FW_ROLE_TIME,
    FW_ROLE_PX,
    FW_ROLE_PY,
    FW_ROLE_PZ,
    FW_ROLE_FX,
    FW_ROLE_FY,
    FW_ROLE_FZ,
    FW_ROLE_EVENT,
    FW_ROLES
} fw_role;

const char *fw_role_name(fw_role role);
fw_quantity fw_role_quantity(fw_role role);

/* FW_ROLES for a name that means nothing here. */
fw_role fw_role_named(fw_span name);

/* Whether a name that has no role may still mean a force, as SF_x does. */
bool fw_hints_at_force(fw_span name);

#endif
