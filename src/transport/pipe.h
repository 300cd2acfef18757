/* One end of a pipe for large updates: a ring of grains, into which updates are laid end to end, each behind
 * its size. A fragment is any run of grains, so it can be cut to the room that a packet has. */
#ifndef FW_TRANSPORT_PIPE_H
#define FW_TRANSPORT_PIPE_H

#include "feelwire/large.h"
#include "transport/receipts.h"

#include <stdatomic.h>

enum { FW_GRAIN_BYTES = 32, FW_PIPE_GRAINS = (FW_MAX_LARGE_BYTES + (1 << 20)) / FW_GRAIN_BYTES };

/* Positions count grains from the pipe's opening. Zeroed, it is empty. */
typedef struct {
    _Atomic int64_t filled, freed; /* the ring holds whole updates between these */
    _Atomic uint64_t pending;      /* how many a writer's holds */

    /* The network thread's own. */
    int64_t origin;                        /* the position that is 0 on the wire */
    int64_t gapless;                       /* the reader has all grains before this... */
    int64_t whole;                         /* ...and all updates that end by this */
    uint64_t arrived[FW_PIPE_GRAINS / 64]; /* from `gapless` on */

    int64_t unsent,
        window; /* a writer's first grain that has never left, and first that the reader has no room for */
    int64_t lost_from, lost_count;
    uint64_t lost[FW_PIPE_GRAINS / 64];
    int64_t cut_from, cut_until; /* the update that fw_pipe_cut() is in */

    uint8_t bytes[FW_PIPE_GRAINS * FW_GRAIN_BYTES];
} fw_pipe;

/* The application's side. */
fw_status fw_pipe_put(fw_pipe *pipe, const void *bytes, size_t size);
fw_status fw_pipe_take(fw_pipe *pipe, void *bytes, size_t room, size_t *size);

/* For a new far site: an update that is partly across starts again. */
void fw_pipe_restart(fw_pipe *pipe);

/* Whether a writer has grains to send; and whether the reader has no room for them. */
bool fw_pipe_has_due(const fw_pipe *pipe);
bool fw_pipe_blocked(const fw_pipe *pipe);

/* Writes a fragment of about `enough` bytes, repairs first, and sets the note's span. A blocked pipe writes
 * one grain, to be told the window. False if it wrote none. */
bool fw_pipe_write(fw_pipe *pipe, size_t enough, fw_parcel_note *note, fw_out *body);
void fw_pipe_on_receipt(fw_pipe *pipe, const fw_parcel_note *note);
void fw_pipe_on_loss(fw_pipe *pipe, const fw_parcel_note *note);
void fw_pipe_on_window(fw_pipe *pipe, int64_t window);

/* True if the parcel was taken. */
bool fw_pipe_read(fw_pipe *pipe, fw_in *body);
int64_t fw_pipe_window(const fw_pipe *pipe);

/* For transports that send pieces again themselves. Writes the next piece, of at most `grains` from one
 * update, and sets the note's span. The pipe has some due. True if it ends the update. */
bool fw_pipe_cut(fw_pipe *pipe, int64_t grains, fw_parcel_note *note, fw_out *body);

/* True if the piece was taken. With `lossy`, a piece of a later update ends the wait for an earlier one. */
bool fw_pipe_read_piece(fw_pipe *pipe, bool lossy, fw_in *body);

#endif
