/* Lets a reader of lines take a gzipped file, with zlib. */
#ifndef FW_FILES_GUNZIP_H
#define FW_FILES_GUNZIP_H

#include "files/lines.h"

/* Right after fw_lines_open(). It leaves any other file alone. Whatever it returns, fw_gunzip_end() is due
 * before the lines are closed. */
fw_status fw_gunzip_start(fw_lines *lines);
void fw_gunzip_end(fw_lines *lines);

#endif
