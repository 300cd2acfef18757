/* Object updates for each second of CPU, both ends together, over loopback; then a large update and an idle
 * link. In each tick every object's pose is written, sent, and read back as doubles. The next tick starts
 * when all have come. The two libraries take turns, so that a noisy moment hits both alike. */
#include "pairs.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { VALUES = 7, MOST_OBJECTS = 10000, FRAMES_OF_OBJECTS = 200000, ROUNDS = 5, FLUSH_AFTER = 1344 };
static const double WARM_UP_S = 2, ROUND_S = 0.5;

static double motion[FRAMES_OF_OBJECTS * VALUES], received[MOST_OBJECTS * VALUES];
static uint32_t ids[MOST_OBJECTS];
static size_t objects;

static double cpu_s(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

/* Objects are spread over a 2 m room. They swing at up to 0.3 m/s and 1 rad/s, and a tick is a millisecond of
 * that. */
static void invent_motion(void)
{
    for (size_t row = 0; row < FRAMES_OF_OBJECTS; row++) {
        size_t tick = row / objects;
        double id = (double)(row % objects), swing = sin(3e-3 * (double)tick + id), half = id + swing / 6;
        double *pose = &motion[row * VALUES], tilt = 1.7 * id;
        for (int axis = 0; axis < 3; axis++)
            pose[axis] = sin(id * (axis + 2.1)) + 0.058 * sin(3e-3 * (double)tick + id * (axis + 1));
        pose[3] = cos(half), pose[4] = 0.6 * sin(half), pose[5] = 0.8 * sin(half) * cos(tilt),
        pose[6] = 0.8 * sin(half) * sin(tilt);
    }
}

/* The motion is played forwards and backwards. */
static const double *poses_at(size_t tick)
{
    size_t frames = FRAMES_OF_OBJECTS / objects, at = tick % (2 * frames);
    return &motion[(at < frames ? at : 2 * frames - 1 - at) * objects * VALUES];
}

static enet_pair enet;

typedef struct {
    uint32_t id;
    float values[VALUES];
} plain_update;

static size_t enet_take(void)
{
    size_t count = 0;
    for (ENetEvent event; enet_host_service(enet.hosts[RECEIVER], &event, 0) > 0;) {
        if (event.type != ENET_EVENT_TYPE_RECEIVE) continue;
        const plain_update *updates = (const void *)event.packet->data;
        for (size_t i = 0; i < event.packet->dataLength / sizeof *updates; i++, count++)
            for (size_t v = 0; v < VALUES; v++)
                received[(size_t)updates[i].id * VALUES + v] = updates[i].values[v];
        enet_packet_destroy(event.packet);
    }
    return count;
}

/* Unsequenced, with `most` updates in a packet. */
static size_t enet_send(const double *poses, size_t most)
{
    size_t count = 0, flushed = 0;
    for (size_t first = 0; first < objects; first += most) {
        size_t rows = objects - first < most ? objects - first : most;
        ENetPacket *packet =
            enet_packet_create(NULL, rows * sizeof(plain_update), ENET_PACKET_FLAG_UNSEQUENCED);
        plain_update *updates = (void *)packet->data;
        for (size_t i = 0; i < rows; i++) {
            updates[i].id = (uint32_t)(first + i);
            for (size_t v = 0; v < VALUES; v++) updates[i].values[v] = (float)poses[(first + i) * VALUES + v];
        }
        enet_peer_send(enet.peer, 0, packet);
        if (first - flushed < FLUSH_AFTER && first + rows < objects)
            continue; /* more would overflow its socket */
        flushed = first;
        if (first + rows < objects) enet_host_flush(enet.hosts[SENDER]);
        else enet_host_service(enet.hosts[SENDER], NULL, 0);
        count += enet_take();
    }
    return count;
}

/* A packet for each update, which ENet itself gathers into datagrams. */
static size_t enet_single_tick(const double *poses)
{
    return enet_send(poses, 1);
}

/* As many 32-bit floats as its datagram takes, packed in place. */
static size_t enet_packed_tick(const double *poses)
{
    return enet_send(poses, (enet.peer->mtu - 32) / sizeof(plain_update));
}

static site_pair pair;
static fw_table_writer writer;
static fw_table_reader reader;

static size_t feelwire_tick(const double *poses)
{
    size_t count = 0;
    require(fw_write_objects(pair.sites[SENDER], writer, fw_now_ns(), objects, NULL, poses) == FW_OK,
            "write objects");
    for (size_t taken; count < objects; count += taken) {
        fw_udp_serve(pair.drivers[SENDER], 0);
        fw_udp_serve(pair.drivers[RECEIVER], 0);
        fw_read_objects(pair.sites[RECEIVER], reader, objects - count, ids + count, received + count * VALUES,
                        NULL, &taken);
    }
    return count;
}

static double ns_per_update(size_t (*tick)(const double *poses), double seconds)
{
    static size_t ticks;
    size_t count = 0;
    double began_s = cpu_s();
    for (int64_t until_ns = fw_now_ns() + FW_SECONDS(seconds); fw_now_ns() < until_ns;)
        count += tick(poses_at(++ticks));
    double spent_s = cpu_s() - began_s;
    size_t last = tick == feelwire_tick ? ids[objects - 1] : objects - 1;
    require(fabs(received[objects * VALUES - 1] - poses_at(ticks)[last * VALUES + VALUES - 1]) < 1e-6,
            "read back a pose");
    return 1e9 * spent_s / (double)count;
}

static int rising(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *figures)
{
    qsort(figures, ROUNDS, sizeof *figures, rising);
    return figures[ROUNDS / 2];
}

static void open_table(void)
{
    pair = site_pair_open(FW_UDP_MANUAL);
    fw_table_def def = fw_table_def_default();
    def.objects = (uint32_t)objects;
    require(!fw_table_writer_open(pair.sites[SENDER], &def, &writer, NULL) &&
                !fw_table_reader_open(pair.sites[RECEIVER], &def, &reader, NULL),
            "open a table");
    ns_per_update(feelwire_tick, WARM_UP_S); /* while congestion control finds the path's rate */
}

static void compare(size_t count)
{
    objects = count;
    invent_motion();

    double theirs[ROUNDS], single[ROUNDS], ours[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        open_table();
        ours[round] = ns_per_update(feelwire_tick, ROUND_S);
        site_pair_close(&pair);
        enet = enet_pair_open();
        theirs[round] = ns_per_update(enet_packed_tick, ROUND_S);
        single[round] = ns_per_update(enet_single_tick, ROUND_S);
        enet_pair_close(&enet);
    }
    printf("| %zu | %.0f | %.0f | %.2f | %.0f | %.2f |\n", objects, median(ours), median(theirs),
           median(theirs) / median(ours), median(single), median(single) / median(ours));
}

static void large_updates(void)
{
    static uint8_t bytes[FW_MAX_LARGE_BYTES];
    pair = site_pair_open(FW_UDP_THREAD);
    fw_pipe_def def = fw_pipe_def_default();
    fw_pipe_writer in;
    fw_pipe_reader out;
    require(!fw_pipe_writer_open(pair.sites[SENDER], &def, &in, NULL) &&
                !fw_pipe_reader_open(pair.sites[RECEIVER], &def, &out, NULL),
            "open a pipe");
    printf("\n16 MiB updates in a row take, in s:");
    for (int update = 0; update < 5; update++) {
        int64_t began_ns = fw_now_ns();
        size_t size;
        while (fw_send_large(pair.sites[SENDER], in, bytes, sizeof bytes) != FW_OK)
            fw_udp_serve(pair.drivers[RECEIVER], fw_now_ns() + FW_MS(1));
        while (fw_next_large(pair.sites[RECEIVER], out, bytes, sizeof bytes, &size) != FW_OK)
            fw_udp_serve(pair.drivers[RECEIVER], fw_now_ns() + FW_MS(1));
        printf(" %.2f", (double)(fw_now_ns() - began_ns) * 1e-9);
    }
    site_pair_close(&pair);
}

static void serve_for(int seconds)
{
    for (int64_t until_ns = fw_now_ns() + FW_SECONDS(seconds); fw_now_ns() < until_ns;)
        fw_udp_serve(pair.drivers[RECEIVER], until_ns);
}

static void idle_link(void)
{
    enum { SECONDS = 7 };
    pair = site_pair_open(FW_UDP_THREAD);
    serve_for(4);
    double began_s = cpu_s();
    serve_for(SECONDS);
    fw_site_status status = fw_site_get_status(pair.sites[SENDER]);
    printf("\nAn idle link, both ends together: %.2f kbit/s and %.3f %% of a core.\n",
           status.out.kbit_per_s + status.in.kbit_per_s, 100 * (cpu_s() - began_s) / SECONDS);
    site_pair_close(&pair);
}

int main(void)
{
    printf("\nPoses over loopback. CPU time of both ends for each update, in ns; the median of %d turns.\n",
           ROUNDS);
    puts("\n| objects | feelwire | ENet, packed | x | ENet, a packet each | x |\n|---|---|---|---|---|---|");
    for (size_t count = 100; count <= MOST_OBJECTS; count *= 10) compare(count);
    large_updates();
    idle_link();
    return 0;
}
