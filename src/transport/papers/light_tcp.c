/* Light TCP: updates leave an updatable queue in bundles, and each object's latest is sent until
 * acknowledged. */
#include "transport/papers/papers.h"
#include "transport/papers/station.h"
#include "transport/papers/toast_format.h"
#include "transport/papers/updatable_queue.h"

#include <math.h>

enum {
    HEADER_BYTES = 5,
    MOST_BUNDLED = 127,
    MOST_EXTRA_BYTES = 12,
    ACKNOWLEDGEMENT_HEADER = HEADER_BYTES + 2
};
static const double FIRST_TIMEOUT_NS = 200e6;

typedef struct {
    fw_update *latest;         /* the one whose timer runs */
    int64_t sent_ms, heard_ms; /* 1 + the timestamp of the last packet with this object */
    uint32_t keys_sent, key_heard;
} light_object;

typedef struct {
    fw_station station;
    double trip_ns, deviation_ns;
    int64_t packets;
    fw_updatable_queue queue;
    light_object objects[FW_OBJECTS];
} light_tcp;

static void queue(fw_station *station, fw_update *update)
{
    light_tcp *self = (light_tcp *)station;
    if (update->key) update->sequence = ++self->objects[update->object].keys_sent;
    fw_update *obsolete = fw_updatable_add(&self->queue, update);
    if (obsolete) fw_station_supersede(station, obsolete);
}

static void on_timeout(fw_station *station, fw_update *update)
{
    light_tcp *self = (light_tcp *)station;
    self->objects[update->object].latest = NULL;
    fw_update *obsolete = fw_updatable_add_again(&self->queue, update);
    if (obsolete) fw_station_supersede(station, obsolete);
}

/* Timestamps alone order an object's packets, so it is in at most one of each millisecond. */
static int64_t ready_ns(const fw_station *station)
{
    const light_tcp *self = (const light_tcp *)station;
    const fw_update *first = self->queue.updates.first;
    return first ? FW_MS(self->objects[first->object].sent_ms) : FW_NEVER;
}

static bool joins(const light_tcp *self, const fw_update *update, int64_t stamp_ms, int64_t packet_number,
                  const fw_out *packet)
{
    const light_object *object = &self->objects[update->object];
    size_t most = (size_t)fw_min(self->station.base.settings.mtu_bytes, (int64_t)packet->capacity);
    bool in_this_packet = object->latest && object->latest->order == packet_number;
    return (object->sent_ms <= stamp_ms || in_this_packet) &&
           packet->size + MOST_EXTRA_BYTES + fw_toast_size(update) <= most;
}

static void bundle(light_tcp *self, int64_t now_ns, int64_t packet_number, fw_out *packet)
{
    fw_station *station = &self->station;
    fw_update *update = fw_updatable_take(&self->queue);
    light_object *object = &self->objects[update->object];
    update->stamp_ms = now_ns / FW_MS(1);
    update->order = packet_number;
    fw_toast_write(update, packet);
    fw_put_varint(packet, (uint64_t)fw_max(update->stamp_ms - update->made_ns / FW_MS(1), 0));
    if (update->key) fw_put_uint(packet, (uint64_t)update->sequence, 4);

    if (object->latest) fw_station_supersede(station, object->latest);
    object->latest = update;
    object->sent_ms = update->stamp_ms + 1;
    fw_station_note_sent(station, update);
    fw_station_arm(station, update, now_ns, station->status.timeout_ns);
}

static void write_packet(fw_station *station, int64_t now_ns, fw_out *packet)
{
    light_tcp *self = (light_tcp *)station;
    int64_t stamp_ms = now_ns / FW_MS(1), number = ++self->packets;
    fw_put_uint(packet, (uint64_t)stamp_ms, 4);
    fw_put_uint(packet, 0, 1);
    uint8_t *count = &packet->bytes[HEADER_BYTES - 1];
    do bundle(self, now_ns, number, packet);
    while (++*count < MOST_BUNDLED && self->queue.updates.first &&
           joins(self, self->queue.updates.first, stamp_ms, number, packet));
}

/* Jacobson's estimator. The echoed timestamp says which copy is meant, as Karn's rule demands. */
static void learn_trip(light_tcp *self, int64_t trip_ns)
{
    double error_ns = (double)trip_ns - self->trip_ns;
    self->trip_ns += error_ns / 8;
    self->deviation_ns += (fabs(error_ns) - self->deviation_ns) / 4;
    self->station.status.timeout_ns = fw_round(self->trip_ns + 4 * self->deviation_ns);
}

static void on_acknowledgement(light_tcp *self, int64_t now_ns, uint64_t stamp, unsigned count, fw_in *packet)
{
    int64_t stamp_ms = fw_unwrap(stamp, 32, now_ns / FW_MS(1));
    fw_get_uint(packet, 2); /* the sender's identifier, which on one link is ours */
    if (packet->left != (size_t)2 * count || FW_MS(stamp_ms) > now_ns) return;
    learn_trip(self, now_ns - FW_MS(stamp_ms));
    while (packet->left) {
        light_object *object = &self->objects[fw_get_uint(packet, 2)];
        if (!object->latest || object->latest->stamp_ms != stamp_ms) continue;
        fw_station_finish(&self->station, object->latest);
        object->latest = NULL;
    }
}

/* False if it must not be acknowledged. */
static bool take(light_tcp *self, int64_t now_ns, int64_t stamp_ms, uint32_t key_number, fw_update *update)
{
    fw_station *station = &self->station;
    light_object *object = &self->objects[update->object];
    bool key = update->key, copy = key && key_number == object->key_heard;
    update->key &= !copy;
    if (fw_subject_of(update->object) == FW_OF_PIPE) return fw_station_admit(station, update);
    if (stamp_ms + 1 < object->heard_ms) {
        fw_station_note_overtaken(station, update);
        return true;
    }
    if (!fw_station_admit(station, update)) return false;
    object->heard_ms = stamp_ms + 1;
    if (update->key) object->key_heard = key_number;
    if (!copy || fw_subject_of(update->object) == FW_OF_TABLE) fw_station_deliver(station, now_ns, update);
    return copy || update->key == key;
}

static void on_bundle(light_tcp *self, int64_t now_ns, uint64_t stamp, unsigned count, fw_in *packet)
{
    int64_t stamp_ms = fw_station_far_ms(&self->station, now_ns, stamp);
    uint8_t bytes[ACKNOWLEDGEMENT_HEADER + 2 * MOST_BUNDLED];
    fw_out reply = FW_OUT(bytes);
    fw_put_uint(&reply, stamp, 4);
    fw_put_uint(&reply, 0, 1);
    fw_put_uint(&reply, self->station.base.settings.participant, 2);
    for (fw_update update; count > 0 && fw_toast_read(&update, packet); count--) {
        update.made_ns = FW_MS(fw_max(stamp_ms - fw_get_varint(packet), 0));
        uint32_t key_number = update.key ? (uint32_t)fw_get_uint(packet, 4) : 0;
        if (packet->failed || !take(self, now_ns, stamp_ms, key_number, &update)) continue;
        fw_put_uint(&reply, update.object, 2);
        bytes[HEADER_BYTES - 1]--;
    }
    if (reply.size > ACKNOWLEDGEMENT_HEADER) fw_station_reply(&self->station, &reply);
}

static void on_packet(fw_station *station, int64_t now_ns, fw_in *packet)
{
    uint64_t stamp = fw_get_uint(packet, 4);
    unsigned count = (unsigned)fw_get_uint(packet, 1);
    if (count > MOST_BUNDLED) on_acknowledgement((light_tcp *)station, now_ns, stamp, 256 - count, packet);
    else on_bundle((light_tcp *)station, now_ns, stamp, count, packet);
}

static void init(fw_transport *transport)
{
    static const fw_protocol_rules RULES = {.queue = queue,
                                            .ready_ns = ready_ns,
                                            .write = write_packet,
                                            .on_packet = on_packet,
                                            .on_timeout = on_timeout};
    light_tcp *self = (light_tcp *)transport;
    fw_station_init(&self->station, &RULES);
    self->trip_ns = FIRST_TIMEOUT_NS;
    self->station.status.timeout_ns = fw_round(FIRST_TIMEOUT_NS);
}

const fw_transport_calls FW_LIGHT_TCP = FW_STATION_CALLS(light_tcp, init);
