#include "files/roles.h"

#include <string.h>

const char *fw_role_name(fw_role role)
{
    static const char *const names[FW_ROLES] = {"time", "px", "py", "pz", "fx", "fy", "fz", "event"};
    return names[role];
}

fw_quantity fw_role_quantity(fw_role role)
{
    return role == FW_ROLE_TIME ? FW_OF_TIME : role <= FW_ROLE_PZ ? FW_OF_LENGTH : FW_OF_FORCE;
}

static int axis_of(char letter)
{
    return letter >= 'x' && letter <= 'z' ? letter - 'x' : -1;
}

/* The axis of "posx" or "xpos", given the stems; the long stem may end a path, as in "wrench.force.x". */
static int axis_named(const fw_label *label, const char *stems, const char *long_stem)
{
    fw_span key = fw_span_of(label->key);
    if (!key.size) return -1;
    if (axis_of(key.at[0]) >= 0 && fw_span_among(fw_span_from(key, 1), stems)) return axis_of(key.at[0]);
    fw_span stem = {key.at, key.size - 1};
    size_t size = strlen(long_stem);
    bool ends_path = stem.size > size && fw_span_among(fw_span_from(stem, stem.size - size), long_stem);
    return ends_path || fw_span_among(stem, stems) ? axis_of(key.at[stem.size]) : -1;
}

fw_role fw_role_named(fw_span name)
{
    if (fw_names_time(name)) return FW_ROLE_TIME;
    fw_label label = fw_label_read(name, FW_OF_LENGTH);
    if (fw_span_among(fw_span_of(label.key), "event events marker markers")) return FW_ROLE_EVENT;
    int axis = label.key[0] && !label.key[1] ? axis_of(label.key[0])
                                             : axis_named(&label, "p pos position", "position");
    if (axis >= 0) return (fw_role)(FW_ROLE_PX + axis);
    label = fw_label_read(name, FW_OF_FORCE);
    axis = axis_named(&label, "f force", "force");
    return axis >= 0 ? (fw_role)(FW_ROLE_FX + axis) : FW_ROLES;
}

bool fw_hints_at_force(fw_span name)
{
    fw_label label = fw_label_read(name, FW_OF_FORCE);
    const char *key = label.key;
    size_t size = strlen(key);
    if (strstr(key, "force") || strstr(key, "wrench")) return true;
    if (key[0] == 'f' && (size == 1 || axis_of(key[1]) >= 0 || fw_is_digit(key[1]))) return true;
    if (size < 2 || axis_of(key[size - 1]) < 0) return false;
    /* SF_x, Fext_x and left_fx, but not ref_x or diff_x. */
    if (size <= 5 && key[0] == 'f') return true;
    return key[size - 2] == 'f' && !strstr(key, "ref") && !strstr(key, "ff");
}
