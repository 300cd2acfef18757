/* Tidy CSV: a file for each kind of note, with a row for each note. */
#ifndef CLI_EXPORT_STREAMS_H
#define CLI_EXPORT_STREAMS_H

#include "export/flow.h"
#include "export/sheet.h"

/* Text that many rows have in common. */
typedef struct {
    char *bytes;
    size_t size;
    uint64_t changes; /* of the marks that it was made from */
} cli_cells;

typedef struct {
    cli_inputs *inputs;
    const cli_markers *markers;
    cli_destination *out;
    uint32_t kinds;

    cli_sheet *sheets[FW_NOTE_KINDS];
    size_t widths[FW_NOTE_KINDS]; /* the most numbers in a tail */
    cli_cells *sites, marks[CLI_MOST_INPUTS];
    uint64_t rows;
} cli_streams;

/* Either way cli_streams_close() is due. */
fw_status cli_streams_open(cli_streams *streams, fw_error *error);
void cli_streams_take(cli_streams *streams, const cli_row *row);
void cli_streams_close(cli_streams *streams);

#endif
