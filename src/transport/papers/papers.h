/* The protocols from the literature, as transports. */
#ifndef FW_PAPERS_PAPERS_H
#define FW_PAPERS_PAPERS_H

#include "transport/papers/update.h"
#include "transport/transport.h"

extern const fw_transport_calls FW_ALPHAN, FW_SCTP, FW_LIGHT_TCP, FW_PLAIN_UDP;

/* A digest of what two sites must agree on to understand each other. */
uint32_t fw_protocol_terms(const fw_transport *transport);

/* The most bytes of one update in a pipe. */
size_t fw_largest_update(const fw_transport *transport);

#endif
