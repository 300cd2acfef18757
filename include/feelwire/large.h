/* Large updates, such as meshes, snapshots and video frames. Each arrives whole, once, and in order with the
 * others of its pipe. They take only the bandwidth that samples leave. */
#ifndef FEELWIRE_LARGE_H
#define FEELWIRE_LARGE_H

#include "feelwire/stream.h"

#define FW_MAX_PIPES 16
#define FW_MAX_LARGE_BYTES 16777216

typedef struct {
    uint32_t index, generation;
} fw_pipe_writer;

typedef struct {
    uint32_t index, generation;
} fw_pipe_reader;

typedef struct {
    uint32_t size;     /**< Set by fw_pipe_def_default(). */
    uint32_t pipe;     /**< Below FW_MAX_PIPES; the far reader names the same number. Default 0. */
    uint32_t priority; /**< Among pipes, tables and messages. Default 1. */
} fw_pipe_def;

FW_API fw_pipe_def fw_pipe_def_default(void);

/** Opens a pipe to write, or one of the far site's to read. Each end comes to use 17 MiB. What is sent
 *  before the reader opens waits for it. Thread: any. Real time: no.
 *  Returns FW_OK, FW_ERR_NO_MEMORY, or FW_ERR_INVALID if def is bad or the pipe is open already. */
FW_API fw_status fw_pipe_writer_open(fw_site *site, const fw_pipe_def *def, fw_pipe_writer *writer,
                                     fw_error *error);
FW_API fw_status fw_pipe_reader_open(fw_site *site, const fw_pipe_def *def, fw_pipe_reader *reader,
                                     fw_error *error);

/** Copies an update into the pipe. Thread: one at a time for each pipe. Real time: no; it never waits, but
 *  16 MiB take milliseconds to copy.
 *  Returns FW_OK, FW_ERR_INVALID past FW_MAX_LARGE_BYTES, or FW_ERR_FULL: try again later. */
FW_API fw_status fw_send_large(fw_site *site, fw_pipe_writer writer, const void *bytes, size_t size);

/** How many updates the far site does not have whole yet. To keep video fresh, skip frames while this is
 *  high. Thread: any. Real time: yes. */
FW_API uint64_t fw_large_pending(fw_site *site, fw_pipe_writer writer);

/** Takes the next whole update and sets *size. Thread: one at a time for each pipe. Real time: no.
 *  Returns FW_OK, FW_ERR_EMPTY, FW_ERR_INVALID, or FW_ERR_FULL if *size is above `room`; the update then
 *  stays for the next call. */
FW_API fw_status fw_next_large(fw_site *site, fw_pipe_reader reader, void *bytes, size_t room, size_t *size);

#endif
