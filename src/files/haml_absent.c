/* Takes the reader's place in a build without expat, so that the same programs link with either. */
#include "base/error.h"
#include "feelwire/haml.h"

fw_status fw_haml_load(const char *path, fw_haml *haml, fw_haml_report *report, void *context,
                       fw_error *error)
{
    fw_error problem;
    fw_error_set(&problem, FW_ERR_INVALID, "%s: this feelwire was built without HAML (FEELWIRE_HAML=OFF)",
                 path);
    if (report) report(context, problem.message);
    if (error) *error = problem;
    fw_haml_free(haml);
    return problem.status;
}

void fw_haml_free(fw_haml *haml)
{
    if (haml) *haml = (fw_haml){0};
}
