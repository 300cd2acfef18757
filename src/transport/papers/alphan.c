#include "transport/papers/alphan.h"

#include "transport/papers/papers.h"

static void on_packet(fw_station *station, int64_t now_ns, fw_in *packet)
{
    fw_alphan *alphan = (fw_alphan *)station;
    size_t size = packet->left;
    fw_alphan_header header;
    if (!fw_alphan_get_header(&header, packet)) return;
    if (size < FW_ALPHAN_HEADER_BYTES)
        fw_alphan_on_acknowledgement(alphan, &header, size > FW_ALPHAN_ACK_BYTES);
    else if (header.type == FW_ALPHAN_CONTROL) fw_alphan_on_control(alphan, now_ns, &header);
    else fw_alphan_on_update(alphan, now_ns, &header, packet);
}

static void name(fw_alphan *alphan, uint32_t object, uint32_t uid)
{
    alphan->to_wire[object] = alphan->from_wire[uid] = (uint16_t)(object ^ uid);
}

static void init(fw_transport *transport)
{
    static const fw_protocol_rules RULES = {fw_alphan_queue, fw_alphan_ready_ns,   fw_alphan_write,
                                            on_packet,       fw_alphan_on_timeout, fw_alphan_sense,
                                            fw_alphan_passes};
    fw_alphan *alphan = (fw_alphan *)transport;
    fw_station_init(&alphan->station, &RULES);
    for (uint32_t stream = 0; stream < transport->settings.object_count; stream++) {
        uint32_t uid = transport->settings.objects[stream].uid;
        name(alphan, uid ^ alphan->from_wire[uid], stream ^ alphan->to_wire[stream]);
        name(alphan, stream, uid);
    }
}

const fw_transport_calls FW_ALPHAN = FW_STATION_CALLS(fw_alphan, init);
