/* Checks of what an application asks for, each with the cause of a refusal. */
#ifndef FW_ROOM_DEFINITIONS_H
#define FW_ROOM_DEFINITIONS_H

#include "feelwire/large.h"
#include "feelwire/objects.h"

fw_status fw_site_def_check(const fw_site_def *def, fw_error *error);
fw_status fw_writer_def_check(const fw_writer_def *def, fw_error *error);
fw_status fw_reader_def_check(const fw_reader_def *def, fw_error *error);
fw_status fw_table_def_check(const fw_table_def *def, fw_error *error);
fw_status fw_pipe_def_check(const fw_pipe_def *def, fw_error *error);

#endif
