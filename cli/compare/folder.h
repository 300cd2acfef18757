/* The folder that a comparison writes to: its results, or a shard's part of them. */
#ifndef CLI_COMPARE_FOLDER_H
#define CLI_COMPARE_FOLDER_H

#include "compare/sweep.h"

/* Creates it if it is missing, and checks that it can be written to. */
fw_status cli_folder_prepare(const char *folder, fw_error *error);

fw_status cli_folder_write_results(const char *folder, const cli_sweep *sweep, fw_error *error);
fw_status cli_folder_write_part(const char *folder, const cli_sweep *sweep, cli_shard shard, fw_error *error);

/* Fills a zeroed sweep from all of the folder's parts. Either way cli_sweep_free() is due. */
fw_status cli_folder_merge(const char *folder, cli_sweep *sweep, fw_error *error);

#endif
