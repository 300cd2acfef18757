/* The network thread's half of a site: datagrams in, datagrams out. */
#include "room/site.h"

#include "base/numbers.h"
#include "transport/sample_frame.h"

_Static_assert(sizeof(fw_site_status) <= FW_SNAPSHOT_WORDS * sizeof(uint64_t), "the status fits a snapshot");

void fw_site_publish(fw_site *site, int64_t now_ns)
{
    fw_site_status status = {0};
    fw_link_describe(&site->link, now_ns, &status);
    fw_native_describe(&site->native, &status);
    fw_snapshot_put(&site->status, &status, sizeof status);
}

fw_site_status fw_site_get_status(const fw_site *site)
{
    fw_site_status status;
    fw_snapshot_get(&site->status, &status, sizeof status);
    status.messages_pending = fw_outbox_pending(&site->native.bulk.outbox);
    status.large_pending = fw_parcels_large_pending(&site->native.bulk.parcels);
    return status;
}

fw_status fw_site_call(fw_site *site, const fw_address *addresses, size_t count)
{
    if (count == 0 || count > FW_MAX_CALLED) return FW_ERR_INVALID;
    memcpy(site->link.handshake.called, addresses, count * sizeof *addresses);
    site->link.handshake.called_count = count;
    return FW_OK;
}

void fw_site_receive(fw_site *site, int64_t now_ns, const fw_datagram *datagram)
{
    if (!fw_time_fits(now_ns)) return;
    fw_link *link = &site->link;
    uint64_t far_sites = link->far_sites;
    fw_packet packet;
    bool sealed = fw_link_receive(link, now_ns, datagram, &packet);
    if (link->far_sites != far_sites) fw_native_restart(&site->native);

    fw_in frames = {packet.bytes, sealed ? packet.size : 0, false}, body;
    for (uint8_t type; fw_frame_next(&frames, &type, &body);) {
        fw_link_on_frame(link, now_ns, type, &body);
        fw_native_on_frame(&site->native, now_ns, &link->path, type, &body);
    }
    site->carrying = fw_link_carries(link, now_ns);
}

static bool transmit(fw_site *site, int64_t now_ns, fw_datagram *datagram)
{
    fw_link *link = &site->link;
    if (fw_link_transmit(link, now_ns, datagram)) return true;
    site->carrying = fw_link_carries(link, now_ns);
    if (site->carrying) fw_native_prepare(&site->native, now_ns, &link->path);
    else fw_native_skip(&site->native, now_ns);
    link->wants_brisk = fw_congestion_alert(&site->native.congestion, now_ns);

    bool due = site->carrying && now_ns >= fw_native_deadline(&site->native);
    fw_packet packet;
    fw_packet_clear(&packet);
    fw_link_fill(link, now_ns, due, &packet);
    if (site->carrying && (due || packet.size > 0)) fw_native_fill(&site->native, now_ns, &packet);
    if (packet.size == 0) return false;
    fw_link_seal(link, now_ns, &packet, datagram);
    fw_native_pay(&site->native, now_ns, link->counter, datagram->size);
    return true;
}

bool fw_site_transmit(fw_site *site, int64_t now_ns, fw_datagram *datagram)
{
    if (!fw_time_fits(now_ns)) return false;
    if (transmit(site, now_ns, datagram)) return true;
    fw_site_publish(site, now_ns); /* here, where it delays no packet */
    return false;
}

void fw_site_rehearse(const fw_site *site)
{
    static const uint8_t NO_KEY[FW_NOISE_KEY];
    fw_sample_frame frame;
    memset(&frame, 0, offsetof(fw_sample_frame, records));
    frame.records[0] = (fw_record){.layout.fields = FW_POSITION | FW_FORCE};
    uint8_t bytes[64];
    fw_out body = FW_OUT(bytes);
    fw_sample_frame_write(&frame, NULL, &body);
    fw_packet packet;
    fw_packet_clear(&packet);
    fw_packet_add(&packet, FW_FRAME_SAMPLES, &body);
    fw_packet_finish(&packet);
    fw_noise_seal(NO_KEY, 0, NO_KEY, 4, packet.bytes, packet.size, bytes);
    fw_native_deadline(&site->native);
}

int64_t fw_site_deadline(const fw_site *site)
{
    return fw_min(fw_link_deadline(&site->link),
                  site->carrying ? fw_native_deadline(&site->native) : FW_NEVER);
}

void fw_site_leave(fw_site *site)
{
    fw_link_leave(&site->link);
}
