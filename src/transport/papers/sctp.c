/* The Synchronous Collaboration Transport Protocol, and its smoothed form, which adds buckets at the
 * receiver. */
#include "transport/papers/papers.h"
#include "transport/papers/smoothing.h"
#include "transport/papers/station.h"
#include "transport/papers/toast_format.h"

enum { UPDATE, ACKNOWLEDGEMENT, WISH, ORDER_BITS = 40 };

typedef struct {
    int64_t sent;
    fw_update *key;                       /* the one whose timer runs */
    int64_t passed, key_passed, key_seen; /* sequence numbers */
} sctp_object;

typedef struct {
    fw_station station;
    fw_update_list sending;
    fw_smoothing smoothing;
    sctp_object objects[FW_OBJECTS];
} sctp;

static bool smooths(const fw_station *station)
{
    return station->base.protocol == FW_PROTOCOL_SMOOTHED_SCTP;
}

static void queue(fw_station *station, fw_update *update)
{
    sctp *self = (sctp *)station;
    update->sequence = ++self->objects[update->object].sent;
    fw_list_insert(&self->sending, update, NULL);
}

static void on_timeout(fw_station *station, fw_update *update)
{
    fw_list_insert(&((sctp *)station)->sending, update, NULL);
}

static int64_t ready_ns(const fw_station *station)
{
    return ((const sctp *)station)->sending.first ? 0 : FW_NEVER;
}

static void put_header(fw_out *packet, unsigned kind, int64_t sequence, bool key)
{
    fw_put_uint(packet, kind, 1);
    fw_put_uint(packet, (uint64_t)sequence, 4);
    fw_put_uint(packet, key, 1);
}

static void write_packet(fw_station *station, int64_t now_ns, fw_out *packet)
{
    sctp *self = (sctp *)station;
    fw_update *update = self->sending.first;
    put_header(packet, UPDATE, update->sequence, update->key);
    fw_put_uint(packet, (uint64_t)(update->made_ns / FW_MS(1)), 8);
    fw_toast_write(update, packet);
    fw_station_note_sent(station, update);
    if (!update->key) {
        fw_station_finish(station, update);
        return;
    }
    sctp_object *object = &self->objects[update->object];
    if (object->key && object->key != update) fw_station_supersede(station, object->key);
    object->key = update;
    fw_list_leave(update);
    fw_station_arm(station, update, now_ns, station->status.timeout_ns);
}

static void on_acknowledgement(sctp *self, uint64_t sequence, fw_in *packet)
{
    sctp_object *object = &self->objects[fw_get_uint(packet, 2)];
    if (packet->failed || !object->key || (uint32_t)object->key->sequence != sequence) return;
    fw_station_finish(&self->station, object->key);
    object->key = NULL;
}

/* False for a copy of the last key, which has been counted already. */
static bool is_news(sctp_object *object, const fw_update *update)
{
    bool news = !update->key || update->sequence != object->key_seen;
    if (update->key) object->key_seen = update->sequence;
    return news;
}

static bool passes(fw_station *station, fw_update *update)
{
    sctp_object *object = &((sctp *)station)->objects[update->object];
    /* A key for which there was no room has been played already, as a normal update. */
    bool news = is_news(object, update);
    bool newer = update->sequence + (update->key && object->key_passed != object->passed) > object->passed;
    if (newer) object->passed = update->sequence;
    if (newer && update->key) object->key_passed = update->sequence;
    if (!newer && news) fw_station_note_overtaken(station, update);
    return newer;
}

/* A row may have waited long at the sender, and a key may be a retransmission. */
static bool shows_path(const fw_station *station, const fw_update *update, int64_t transit_ns)
{
    int64_t first_copy_ns =
        fw_round(station->base.path->in.delay_ns) + station->status.timeout_ns / 2 + FW_MS(2);
    return fw_subject_of(update->object) != FW_OF_TABLE && (!update->key || transit_ns < first_copy_ns);
}

static void put_in_bucket(sctp *self, int64_t now_ns, fw_update *update)
{
    fw_station *station = &self->station;
    int64_t transit_ns = now_ns + station->offset_ns - update->made_ns;
    if (shows_path(station, update, transit_ns)) fw_smoothing_note(&self->smoothing, now_ns, transit_ns);

    int64_t bucket_ns = FW_MS(fw_max(self->smoothing.bucket_ms, 1)),
            end_ns = (update->made_ns / bucket_ns + 1) * bucket_ns;
    /* A row at rest is older than any bucket. It is sent to make the sites agree, and no hand feels it. */
    if (update->key && fw_subject_of(update->object) == FW_OF_TABLE)
        end_ns = fw_max(end_ns, station->passed_until_ns + 1);
    if (end_ns > station->passed_until_ns) {
        /* An object's most recent update comes out of the bucket first, so the others do not pass. */
        update->order = ((int64_t)update->object << ORDER_BITS) -
                        (int64_t)fw_low_bits((uint64_t)update->sequence, ORDER_BITS);
        fw_station_hold(station, update, fw_min(end_ns, now_ns + station->offset_ns + FW_MAX_LAG_NS));
    } else if (is_news(&self->objects[update->object], update)) {
        station->status.updates_late++;
        station->status.keys_late += update->key;
    }
}

static void on_update(sctp *self, int64_t now_ns, uint64_t sequence, fw_in *packet)
{
    fw_station *station = &self->station;
    uint64_t stamp_ms = fw_get_uint(packet, 8);
    fw_update update;
    if (!fw_toast_read(&update, packet) || stamp_ms >= FW_VARINT_LIMIT / 1000 ||
        !fw_station_admit(station, &update))
        return;
    update.made_ns = FW_MS((int64_t)stamp_ms);
    update.sequence = fw_unwrap(sequence, 32, self->objects[update.object].passed);
    if (update.key) {
        uint8_t bytes[8];
        fw_out reply = FW_OUT(bytes);
        put_header(&reply, ACKNOWLEDGEMENT, update.sequence, true);
        fw_put_uint(&reply, update.object, 2);
        fw_station_reply(station, &reply);
    }
    if (fw_subject_of(update.object) == FW_OF_PIPE) return;
    if (smooths(station)) put_in_bucket(self, now_ns, &update);
    else if (passes(station, &update)) fw_station_deliver(station, now_ns, &update);
}

static void on_packet(fw_station *station, int64_t now_ns, fw_in *packet)
{
    sctp *self = (sctp *)station;
    uint64_t kind = fw_get_uint(packet, 1), number = fw_get_uint(packet, 4);
    if (kind == WISH && !packet->failed)
        self->smoothing.far = (fw_smoothing_wish){fw_min((int64_t)number >> 16, 1000), (uint16_t)number};
    fw_get_uint(packet, 1); /* the key status, which the update message repeats */
    if (kind == UPDATE) on_update(self, now_ns, number, packet);
    if (kind == ACKNOWLEDGEMENT) on_acknowledgement(self, number, packet);
}

static void smooth(sctp *self, int64_t now_ns)
{
    fw_station *station = &self->station;
    const fw_protocol_settings *settings = &station->base.settings;
    fw_smoothing *smoothing = &self->smoothing;
    fw_smoothing_adjust(smoothing, now_ns, settings, station->base.path);
    station->hold_ns = FW_MS(smoothing->delay_ms);
    atomic_store_explicit(&station->base.ends->local_lag_ns, station->hold_ns, memory_order_relaxed);
    atomic_store_explicit(&station->base.ends->bucket_ns, FW_MS(smoothing->bucket_ms), memory_order_relaxed);
    if ((settings->bucket_ns && settings->enforced_delay_ns) || smoothing->own.delay_ms == 0 ||
        !station->base.carrying)
        return;
    uint8_t bytes[5];
    fw_out wish = FW_OUT(bytes);
    fw_put_uint(&wish, WISH, 1);
    fw_put_uint(&wish, (uint64_t)smoothing->own.bucket_ms, 2);
    fw_put_uint(&wish, (uint64_t)smoothing->own.delay_ms, 2);
    fw_station_reply(station, &wish);
}

static int64_t tick(fw_station *station, int64_t now_ns)
{
    const fw_path_model *path = station->base.path;
    int64_t set_ns = station->base.settings.key_timeout_ns;
    station->status.timeout_ns = set_ns ? set_ns : fw_round(2 * (path->out.delay_ns + path->in.delay_ns));
    if (smooths(station)) smooth((sctp *)station, now_ns);
    return now_ns + FW_SMOOTHING_EVERY_NS;
}

static void init(fw_transport *transport)
{
    static const fw_protocol_rules RULES = {queue,      ready_ns, write_packet, on_packet,
                                            on_timeout, tick,     passes};
    fw_station_init((fw_station *)transport, &RULES);
}

const fw_transport_calls FW_SCTP = FW_STATION_CALLS(sctp, init);
