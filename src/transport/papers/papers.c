#include "transport/papers/papers.h"

#include "transport/papers/feed.h"

uint32_t fw_protocol_terms(const fw_transport *transport)
{
    /* The two SCTPs share a format, so a server that needs no smoothing can serve clients that do. */
    fw_protocol protocol = transport->protocol;
    uint32_t terms = protocol == FW_PROTOCOL_SMOOTHED_SCTP ? FW_PROTOCOL_SCTP : protocol;
    for (uint32_t i = 0; protocol == FW_PROTOCOL_ALPHAN && i < transport->settings.object_count; i++) {
        uint32_t uid = transport->settings.objects[i].uid;
        if (uid != i) terms = (terms ^ (i << 16 | uid)) * UINT32_C(16777619);
    }
    return terms;
}

size_t fw_largest_update(const fw_transport *transport)
{
    int64_t counted = UINT16_MAX * fw_piece_grains(&transport->settings) * FW_GRAIN_BYTES - FW_GRAIN_BYTES;
    return (size_t)(transport->protocol == FW_PROTOCOL_ALPHAN ? fw_min(counted, FW_MAX_LARGE_BYTES)
                                                              : FW_MAX_LARGE_BYTES);
}
