/* TOAST's update message, which sctp, light-tcp and udp carry. */
#ifndef FW_PAPERS_TOAST_FORMAT_H
#define FW_PAPERS_TOAST_FORMAT_H

#include "base/bytes.h"
#include "transport/papers/update.h"

size_t fw_toast_size(const fw_update *update);
void fw_toast_write(const fw_update *update, fw_out *out);

/* Clears the update, then sets its object, payload and whether it is a key or a collision. */
bool fw_toast_read(fw_update *update, fw_in *in);

#endif
