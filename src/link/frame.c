#include "link/frame.h"

enum { LAST = 0x80 };

bool fw_packet_add(fw_packet *packet, uint8_t type, const fw_out *body)
{
    fw_out out = {packet->bytes, sizeof packet->bytes, packet->size, body->failed};
    fw_put_uint(&out, type, 1);
    fw_put_varint(&out, body->size);
    fw_put_bytes(&out, body->bytes, body->size);
    if (out.failed) return false;
    packet->last_frame = packet->size;
    packet->last_body = out.size - body->size;
    packet->size = out.size;
    return true;
}

void fw_packet_finish(fw_packet *packet)
{
    size_t body_size = packet->size - packet->last_body;
    packet->bytes[packet->last_frame] |= LAST;
    memmove(packet->bytes + packet->last_frame + 1, packet->bytes + packet->last_body, body_size);
    packet->size = packet->last_frame + 1 + body_size;
}

bool fw_frame_next(fw_in *packet, uint8_t *type, fw_in *body)
{
    if (packet->left == 0) return false;
    uint64_t first = fw_get_uint(packet, 1);
    uint64_t size = first & LAST ? packet->left : (uint64_t)fw_get_varint(packet);
    packet->failed |= size > packet->left;
    *type = first & (LAST - 1);
    *body = (fw_in){fw_get_bytes(packet, (size_t)size), (size_t)size, false};
    return !packet->failed;
}
