/* TOAST's five logs for each site: updates sent and received, traffic out and in, and the application's
 * events. */
#ifndef CLI_EXPORT_TOAST_H
#define CLI_EXPORT_TOAST_H

#include "export/flow.h"
#include "export/sheet.h"

#define CLI_TOAST_KINDS (1u << FW_NOTE_UPDATE | 1u << FW_NOTE_TRAFFIC | 1u << FW_NOTE_EVENT)

typedef struct {
    const cli_inputs *inputs;
    cli_sheet **sheets; /* NULL: none are wanted */
    size_t count;
    const fw_field *values, *about;
} cli_toast;

/* Either way cli_toast_close() is due. */
fw_status cli_toast_open(cli_toast *toast, const cli_inputs *inputs, cli_destination *out, fw_error *error);
void cli_toast_take(cli_toast *toast, const cli_row *row);
void cli_toast_close(cli_toast *toast);

#endif
