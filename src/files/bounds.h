/* The limits on input files, far above real use. docs/files.md lists them. */
#ifndef FW_FILES_BOUNDS_H
#define FW_FILES_BOUNDS_H

#define FW_FILE_MAX_GIB 2
#define FW_FILE_MAX_LINE_MIB 1
#define FW_FILE_MAX_LINES 50000000
#define FW_FILE_MAX_ROWS 20000000
#define FW_FILE_MAX_COLUMNS 4096
#define FW_FILE_MAX_HOURS 24
/* Titles, header and the first row of numbers must lie within this many lines. */
#define FW_FILE_HEAD_LINES 2000

#define FW_FILE_MAX_LINE_BYTES ((size_t)FW_FILE_MAX_LINE_MIB << 20)
#define FW_FILE_MAX_NS (FW_FILE_MAX_HOURS * 3600e9)

#endif
