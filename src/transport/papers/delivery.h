/* Hands updates that have come to the application's streams, messages, tables and pipes. A malformed payload
 * is ignored. */
#ifndef FW_PAPERS_DELIVERY_H
#define FW_PAPERS_DELIVERY_H

#include "transport/ends.h"
#include "transport/papers/update.h"

/* Anything but a piece. If it is a key, the inbox has room. */
void fw_deliver(fw_ends *ends, int64_t now_ns, int64_t offset_ns, const fw_update *update);

/* True if it was taken. `lossy`: a piece that is lost will not come again. */
bool fw_deliver_piece(fw_ends *ends, const fw_update *update, bool lossy);

bool fw_row_has_reader(const fw_ends *ends, const fw_update *update);

#endif
