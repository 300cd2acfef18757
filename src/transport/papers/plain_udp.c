/* Plain UDP: each update leaves once, and is passed on as it comes. */
#include "transport/papers/papers.h"
#include "transport/papers/station.h"
#include "transport/papers/toast_format.h"

typedef struct {
    fw_station station;
    fw_update_list sending;
    int64_t wave_ns;
} plain_udp;

static void queue(fw_station *station, fw_update *update)
{
    fw_list_insert(&((plain_udp *)station)->sending, update, NULL);
}

static int64_t ready_ns(const fw_station *station)
{
    return ((const plain_udp *)station)->sending.first ? 0 : FW_NEVER;
}

static void write_packet(fw_station *station, int64_t now_ns, fw_out *packet)
{
    (void)now_ns;
    fw_update *update = ((plain_udp *)station)->sending.first;
    fw_put_time(packet, update->made_ns);
    fw_toast_write(update, packet);
    fw_station_note_sent(station, update);
    fw_station_finish(station, update);
}

static void on_packet(fw_station *station, int64_t now_ns, fw_in *packet)
{
    plain_udp *udp = (plain_udp *)station;
    fw_update update;
    int64_t made_ns = fw_get_time(packet);
    if (!fw_toast_read(&update, packet)) return;
    update.made_ns = made_ns;
    /* A wave that is played after a later one would bring its energy twice. */
    if (update.object == FW_COUPLING_STREAM && made_ns < udp->wave_ns) {
        fw_station_note_overtaken(station, &update);
        return;
    }
    if (update.object == FW_COUPLING_STREAM) udp->wave_ns = made_ns;
    if (fw_station_admit(station, &update)) fw_station_deliver(station, now_ns, &update);
}

static void init(fw_transport *transport)
{
    static const fw_protocol_rules RULES = {
        .queue = queue, .ready_ns = ready_ns, .write = write_packet, .on_packet = on_packet};
    fw_station_init((fw_station *)transport, &RULES);
}

const fw_transport_calls FW_PLAIN_UDP = FW_STATION_CALLS(plain_udp, init);
