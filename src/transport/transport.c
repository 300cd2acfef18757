#include "transport/transport.h"

#include "transport/native.h"
#include "transport/papers/papers.h"

const fw_transport_calls *fw_transport_calls_for(fw_protocol protocol)
{
    static const fw_transport_calls *const CALLS[FW_PROTOCOL_COUNT] = {
        &FW_NATIVE, &FW_ALPHAN, &FW_SCTP, &FW_SCTP, &FW_LIGHT_TCP, &FW_PLAIN_UDP};
    return CALLS[protocol];
}

/* Equation 3-8. Its missing branch is the maximum response time. */
int64_t fw_local_lag_ns(const fw_protocol_settings *settings, double delay_ns, double variation_ns)
{
    return settings->local_lag
               ? fw_min(fw_round(settings->lag_multiplier * (delay_ns + variation_ns)), settings->max_lag_ns)
               : 0;
}

const char *fw_protocol_name(fw_protocol protocol)
{
    static const char *const NAMES[FW_PROTOCOL_COUNT] = {"native",        "alphan",    "sctp",
                                                         "smoothed-sctp", "light-tcp", "udp"};
    return (size_t)protocol < FW_COUNT(NAMES) ? NAMES[protocol] : "unknown";
}
