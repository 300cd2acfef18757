#include "lanes.h"

#include <arpa/inet.h>
#include <enet/enet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SENDER, RECEIVER, PATIENCE_MS = 20 };

typedef struct {
    uint32_t number;
    float values[6];
} plain_sample;

static void require(bool done, const char *what)
{
    if (done) return;
    fprintf(stderr, "bench: cannot %s\n", what);
    exit(1);
}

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

static ENetHost *hosts[2];
static ENetPeer *peer;

static void enet_open(const lane *self)
{
    (void)self;
    require(enet_initialize() == 0, "start ENet");
    hosts[RECEIVER] = enet_host_create(&(ENetAddress){htonl(INADDR_LOOPBACK), 0}, 1, 1, 0, 0);
    hosts[SENDER] = enet_host_create(NULL, 1, 1, 0, 0);
    require(hosts[RECEIVER] && hosts[SENDER], "create ENet hosts");
    peer = enet_host_connect(hosts[SENDER], &hosts[RECEIVER]->address, 1, 0);
    for (int turn = 0; turn < 20; turn++) enet_host_service(hosts[turn % 2], &(ENetEvent){0}, 1);
    require(peer && peer->state == ENET_PEER_STATE_CONNECTED, "connect with ENet");
    enet_peer_throttle_configure(peer, 5000, ENET_PEER_PACKET_THROTTLE_SCALE, 0);
}

/* Flushing is ENet's quickest way out. Its housekeeping runs only now and then. */
static void enet_send(uint32_t number, int64_t now_ns)
{
    (void)now_ns;
    enet_peer_send(peer, 0,
                   enet_packet_create(&(plain_sample){.number = number}, sizeof(plain_sample),
                                      ENET_PACKET_FLAG_UNSEQUENCED));
    enet_host_flush(hosts[SENDER]);
    if (number % 200 == 0) enet_host_service(hosts[SENDER], &(ENetEvent){0}, 0);
}

static bool enet_receive(uint32_t *number)
{
    ENetEvent event;
    if (enet_host_service(hosts[RECEIVER], &event, PATIENCE_MS) <= 0 || event.type != ENET_EVENT_TYPE_RECEIVE)
        return false;
    memcpy(number, event.packet->data, sizeof *number);
    enet_packet_destroy(event.packet);
    return true;
}

static void enet_close(void)
{
    for (int end = 0; end < 2; end++) enet_host_destroy(hosts[end]);
    enet_deinitialize();
}

static const lane *chosen;
static struct {
    fw_site *site;
    fw_udp *udp;
    fw_writer writer;
    fw_reader reader;
    fw_sample sample;
    fw_reading reading;
} ends[2];

static void feelwire_open_end(int end, const char *address)
{
    fw_site_def site = fw_site_def_default();
    memset(site.key.bytes, 'k', sizeof site.key.bytes); /* loopback only, for a second */
    site.device = (fw_device){.mass_kg = 0.2, .max_force_n = 10};
    fw_writer_def writer = fw_writer_def_default();
    fw_reader_def reader = fw_reader_def_default();
    fw_udp_def udp = fw_udp_def_default();
    writer.fields |= FW_BUTTONS; /* for the number */
    /* The receiver sleeps on its socket and takes each sample as it comes, as in the other lanes. */
    reader.playout = end == RECEIVER ? FW_PLAYOUT_OFF : FW_PLAYOUT_ADAPTIVE;
    udp.mode = end == RECEIVER ? FW_UDP_MANUAL : chosen->mode;
    fw_error error = {0};
    require(!fw_site_create(&site, &ends[end].site, &error) &&
                !fw_writer_open(ends[end].site, &writer, &ends[end].writer, &error) &&
                !fw_reader_open(ends[end].site, &reader, &ends[end].reader, &error) &&
                !(end == RECEIVER ? fw_udp_listen : fw_udp_connect)(ends[end].site, address, &udp,
                                                                    &ends[end].udp, &error),
            error.message);
    ends[end].sample = (fw_sample){.position_m = {0.1, 0.2, 0.3}, .force_n = {1, 2, 3}};
}

static void feelwire_open(const lane *self)
{
    chosen = self;
    char address[32];
    feelwire_open_end(RECEIVER, "127.0.0.1:0");
    snprintf(address, sizeof address, "127.0.0.1:%u", fw_udp_port(ends[RECEIVER].udp));
    feelwire_open_end(SENDER, address);
    for (int turn = 0; turn < 20; turn++) fw_udp_wait(ends[turn % 2].udp, FW_MS(1), NULL);
    require(fw_site_get_status(ends[RECEIVER].site).state == FW_LINK_UP, "connect with feelwire");
}

static void tick(int end, uint32_t number, int64_t now_ns)
{
    fw_sample *sample = &ends[end].sample;
    sample->buttons = number;
    sample->position_m.x += 1e-5;
    fw_write(ends[end].site, ends[end].writer, now_ns, sample);
    if (chosen->duplex) fw_couple(ends[end].site, now_ns, sample->position_m, &sample->force_n);
}

static void feelwire_send(uint32_t number, int64_t now_ns)
{
    tick(SENDER, number, now_ns);
    if (chosen->duplex) fw_read(ends[SENDER].site, ends[SENDER].reader, now_ns, &ends[SENDER].reading);
    if (chosen->mode == FW_UDP_MANUAL) fw_udp_serve(ends[SENDER].udp, 0);
}

static bool feelwire_receive(uint32_t *number)
{
    fw_reading *reading = &ends[RECEIVER].reading;
    uint32_t last = reading->sample.buttons;
    if (chosen->duplex && last != ends[RECEIVER].sample.buttons) tick(RECEIVER, last, fw_now_ns());
    fw_udp_serve(ends[RECEIVER].udp, fw_now_ns() + FW_MS(PATIENCE_MS));
    fw_read(ends[RECEIVER].site, ends[RECEIVER].reader, fw_now_ns(), reading);
    *number = reading->sample.buttons;
    return *number > last;
}

static void feelwire_close(void)
{
    fw_site_leave(ends[RECEIVER].site);
    for (int turn = 0; turn < 60; turn++) fw_udp_serve(ends[turn % 2].udp, fw_now_ns() + FW_US(500));
    for (int end = 0; end < 2; end++) {
        fw_udp_close(ends[end].udp, 0, NULL);
        fw_site_destroy(ends[end].site);
    }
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
