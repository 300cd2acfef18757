/* Chooses what an outflow's next frame holds, and writes it. Nothing changes until the outflow sends it. */
#ifndef FW_TRANSPORT_DRAFT_H
#define FW_TRANSPORT_DRAFT_H

#include "transport/outflow.h"

/* The frame covers the unsent samples up to its own newest. */
typedef struct {
    fw_sample_frame frame;
    const fw_key_base *base;
    int64_t carried; /* of those samples */
    double error;    /* of the rest, as a share of the bound */
    uint8_t bytes[FW_MAX_FRAME_BODY];
    fw_out body;
    size_t newest_size; /* of the body, without earlier samples */
} fw_draft;

/* It reaches `newest` if one frame can. False if the samples were overwritten just now. */
bool fw_draft_make(fw_draft *made, const fw_outflow *outflow, int64_t now_ns, int64_t newest,
                   const fw_pace *pace, const fw_key_base *base);

#endif
