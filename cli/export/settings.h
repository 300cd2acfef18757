/* All that was set, by the recorders, the applications, the sites and the export itself. */
#ifndef CLI_EXPORT_SETTINGS_H
#define CLI_EXPORT_SETTINGS_H

#include "export/destination.h"
#include "export/inputs.h"

void cli_settings_write(const cli_inputs *inputs, const fw_settings *export, cli_destination *out);

/* As HTML. */
void cli_settings_print(const cli_inputs *inputs, const fw_settings *export, FILE *to);

#endif
