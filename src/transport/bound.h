/* How far a played sample is from the true one, measured against a stream's bound. */
#ifndef FW_TRANSPORT_BOUND_H
#define FW_TRANSPORT_BOUND_H

#include "feelwire/stream.h"

bool fw_bound_valid(const fw_bound *bound);

/* The worst field's error as a share of its bound: 1 is just within. */
double fw_bound_error(const fw_bound *bound, const fw_sample *truth, const fw_sample *played);

#endif
