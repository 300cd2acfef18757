#include "pairs.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void give_up(const char *what)
{
    fprintf(stderr, "bench: cannot %s\n", what);
    exit(1);
}

enet_pair enet_pair_open(void)
{
    require(enet_initialize() == 0, "start ENet");
    enet_pair pair = {.hosts = {enet_host_create(NULL, 1, 1, 0, 0),
                                enet_host_create(&(ENetAddress){htonl(INADDR_LOOPBACK), 0}, 1, 1, 0, 0)}};
    require(pair.hosts[RECEIVER] && pair.hosts[SENDER], "create ENet hosts");
    pair.peer = enet_host_connect(pair.hosts[SENDER], &pair.hosts[RECEIVER]->address, 1, 0);
    for (int turn = 0; turn < 20; turn++) enet_host_service(pair.hosts[turn % 2], &(ENetEvent){0}, 1);
    require(pair.peer && pair.peer->state == ENET_PEER_STATE_CONNECTED, "connect with ENet");
    enet_peer_throttle_configure(pair.peer, 5000, ENET_PEER_PACKET_THROTTLE_SCALE, 0);
    return pair;
}

void enet_pair_close(enet_pair *pair)
{
    for (int end = 0; end < 2; end++) enet_host_destroy(pair->hosts[end]);
    enet_deinitialize();
}

static void open_end(site_pair *pair, int end, fw_udp_mode mode, const char *address)
{
    fw_site_def site = fw_site_def_default();
    memset(site.key.bytes, 'k', sizeof site.key.bytes); /* loopback only, for seconds */
    site.device = (fw_device){.mass_kg = 0.2, .max_force_n = 10};
    fw_udp_def udp = fw_udp_def_default();
    udp.mode = mode;
    fw_error error = {0};
    require(!fw_site_create(&site, &pair->sites[end], &error) &&
                !(end == RECEIVER ? fw_udp_listen : fw_udp_connect)(pair->sites[end], address, &udp,
                                                                    &pair->drivers[end], &error),
            error.message);
}

site_pair site_pair_open(fw_udp_mode mode)
{
    site_pair pair = {0};
    char address[32];
    open_end(&pair, RECEIVER, FW_UDP_MANUAL, "127.0.0.1:0");
    snprintf(address, sizeof address, "127.0.0.1:%u", fw_udp_port(pair.drivers[RECEIVER]));
    open_end(&pair, SENDER, mode, address);
    for (int turn = 0; turn < 40; turn++) fw_udp_wait(pair.drivers[turn % 2], FW_MS(1), NULL);
    require(fw_site_get_status(pair.sites[RECEIVER]).state == FW_LINK_UP, "connect with feelwire");
    return pair;
}

void site_pair_close(site_pair *pair)
{
    fw_site_leave(pair->sites[RECEIVER]);
    for (int turn = 0; turn < 60; turn++) fw_udp_serve(pair->drivers[turn % 2], fw_now_ns() + FW_US(500));
    for (int end = 0; end < 2; end++) {
        fw_udp_close(pair->drivers[end], 0, NULL);
        fw_site_destroy(pair->sites[end]);
    }
}
