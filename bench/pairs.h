/* A sender and a receiver, connected over loopback. A failure ends the benchmark. */
#ifndef BENCH_PAIRS_H
#define BENCH_PAIRS_H

#include <enet/enet.h>
#include <feelwire/feelwire.h>

enum { SENDER, RECEIVER };

_Noreturn void give_up(const char *what);

static inline void require(bool done, const char *what)
{
    if (!done) give_up(what);
}

typedef struct {
    ENetHost *hosts[2];
    ENetPeer *peer; /* the sender's, which is not throttled */
} enet_pair;

enet_pair enet_pair_open(void);
void enet_pair_close(enet_pair *pair);

typedef struct {
    fw_site *sites[2];
    fw_udp *drivers[2];
} site_pair;

/* `mode` is the sender's. The receiver has no thread. */
site_pair site_pair_open(fw_udp_mode mode);
void site_pair_close(site_pair *pair);

#endif
