#include "lanes.h"
#include "pairs.h"

#include <arpa/inet.h>
#include <string.h>
#include <unistd.h>

enum { PATIENCE_MS = 20 };

typedef struct {
    uint32_t number;
    float values[6];
} plain_sample;

static int sockets[2];

static void raw_open(const lane *self)
{
    (void)self;
    struct sockaddr_in at = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    struct timeval patience = {.tv_usec = PATIENCE_MS * 1000};
    for (int end = 0; end < 2; end++) sockets[end] = socket(AF_INET, SOCK_DGRAM, 0);
    require(bind(sockets[RECEIVER], (struct sockaddr *)&at, sizeof at) == 0 &&
                getsockname(sockets[RECEIVER], (struct sockaddr *)&at, &(socklen_t){sizeof at}) == 0 &&
                connect(sockets[SENDER], (struct sockaddr *)&at, sizeof at) == 0 &&
                setsockopt(sockets[RECEIVER], SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience) == 0,
            "open UDP sockets");
}

static void raw_send(uint32_t number, int64_t now_ns)
{
    (void)now_ns;
    send(sockets[SENDER], &(plain_sample){.number = number}, sizeof(plain_sample), 0);
}

static bool raw_receive(uint32_t *number)
{
    plain_sample sample = {0};
    bool came = recv(sockets[RECEIVER], &sample, sizeof sample, 0) > 0;
    *number = sample.number;
    return came;
}

static void raw_close(void)
{
    for (int end = 0; end < 2; end++) close(sockets[end]);
}

static enet_pair enet;

static void enet_open(const lane *self)
{
    (void)self;
    enet = enet_pair_open();
}

/* Flushing is ENet's quickest way out. Its housekeeping runs only now and then. */
static void enet_send(uint32_t number, int64_t now_ns)
{
    (void)now_ns;
    enet_peer_send(enet.peer, 0,
                   enet_packet_create(&(plain_sample){.number = number}, sizeof(plain_sample),
                                      ENET_PACKET_FLAG_UNSEQUENCED));
    enet_host_flush(enet.hosts[SENDER]);
    if (number % 200 == 0) enet_host_service(enet.hosts[SENDER], &(ENetEvent){0}, 0);
}

static bool enet_receive(uint32_t *number)
{
    ENetEvent event;
    if (enet_host_service(enet.hosts[RECEIVER], &event, PATIENCE_MS) <= 0 ||
        event.type != ENET_EVENT_TYPE_RECEIVE)
        return false;
    memcpy(number, event.packet->data, sizeof *number);
    enet_packet_destroy(event.packet);
    return true;
}

static void enet_close(void)
{
    enet_pair_close(&enet);
}

static const lane *chosen;
static site_pair pair;
static struct {
    fw_writer writer;
    fw_reader reader;
    fw_sample sample;
    fw_reading reading;
} ends[2];

static void feelwire_open(const lane *self)
{
    chosen = self;
    pair = site_pair_open(self->mode);
    for (int end = 0; end < 2; end++) {
        fw_writer_def writer = fw_writer_def_default();
        fw_reader_def reader = fw_reader_def_default();
        writer.fields |= FW_BUTTONS; /* for the number */
        /* The receiver sleeps on its socket and takes each sample as it comes, as in the other lanes. */
        reader.playout = end == RECEIVER ? FW_PLAYOUT_OFF : FW_PLAYOUT_ADAPTIVE;
        require(!fw_writer_open(pair.sites[end], &writer, &ends[end].writer, NULL) &&
                    !fw_reader_open(pair.sites[end], &reader, &ends[end].reader, NULL),
                "open streams");
        ends[end].sample = (fw_sample){.position_m = {0.1, 0.2, 0.3}, .force_n = {1, 2, 3}};
    }
}

static void tick(int end, uint32_t number, int64_t now_ns)
{
    fw_sample *sample = &ends[end].sample;
    sample->buttons = number;
    sample->position_m.x += 1e-5;
    fw_write(pair.sites[end], ends[end].writer, now_ns, sample);
    if (chosen->duplex) fw_couple(pair.sites[end], now_ns, sample->position_m, &sample->force_n);
}

static void feelwire_send(uint32_t number, int64_t now_ns)
{
    tick(SENDER, number, now_ns);
    if (chosen->duplex) fw_read(pair.sites[SENDER], ends[SENDER].reader, now_ns, &ends[SENDER].reading);
    if (chosen->mode == FW_UDP_MANUAL) fw_udp_serve(pair.drivers[SENDER], 0);
}

static bool feelwire_receive(uint32_t *number)
{
    fw_reading *reading = &ends[RECEIVER].reading;
    uint32_t last = reading->sample.buttons;
    if (chosen->duplex && last != ends[RECEIVER].sample.buttons) tick(RECEIVER, last, fw_now_ns());
    fw_udp_serve(pair.drivers[RECEIVER], fw_now_ns() + FW_MS(PATIENCE_MS));
    fw_read(pair.sites[RECEIVER], ends[RECEIVER].reader, fw_now_ns(), reading);
    *number = reading->sample.buttons;
    return *number > last;
}

static void feelwire_close(void)
{
    site_pair_close(&pair);
    memset(ends, 0, sizeof ends);
}

#define FEELWIRE feelwire_open, feelwire_send, feelwire_receive, feelwire_close

const lane lanes[LANES] = {
    {"raw UDP", raw_open, raw_send, raw_receive, raw_close, 0, false},
    {"ENet", enet_open, enet_send, enet_receive, enet_close, 0, false},
    {"feelwire", FEELWIRE, FW_UDP_THREAD, false},
    {"feelwire, no wake", FEELWIRE, FW_UDP_THREAD_NO_WAKE, false},
    {"feelwire, no thread", FEELWIRE, FW_UDP_MANUAL, false},
    {"full tick", FEELWIRE, FW_UDP_THREAD, true},
    {"full tick, no wake", FEELWIRE, FW_UDP_THREAD_NO_WAKE, true},
};
