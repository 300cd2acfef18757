/* The native transport: samples first, then acknowledgements, then all that can wait, within the rate that
 * congestion control allows. */
#ifndef FW_TRANSPORT_NATIVE_H
#define FW_TRANSPORT_NATIVE_H

#include "transport/transport.h"

extern const fw_transport_calls FW_NATIVE;

#endif
