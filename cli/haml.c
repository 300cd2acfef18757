#include "haml.h"

#include "files/bounds.h"

static void say(void *count, const char *problem)
{
    ++*(int *)count;
    cli_say("%s", problem);
}

fw_status cli_haml_load(const char *path, fw_haml *haml, fw_error *error)
{
    int count = 0;
    fw_status status = fw_haml_load(path, haml, say, &count, NULL);
    if (status == FW_OK) return FW_OK;
    bool more = count > FW_HAML_MAX_PROBLEMS;
    return FW_FAIL(error, status, "%s was not loaded: %s%d problem%s", path, more ? "over " : "",
                   more ? FW_HAML_MAX_PROBLEMS : count, count == 1 ? "" : "s");
}
