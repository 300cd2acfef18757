/* What a site is made of. The network thread's half is in network.c, the servo thread's in servo.c. */
#ifndef FW_ROOM_SITE_H
#define FW_ROOM_SITE_H

#include "base/snapshot.h"
#include "feelwire/touch.h"
#include "link/link.h"
#include "playout/playout.h"
#include "touch/coupling.h"
#include "transport/native.h"

/* How the servo thread tells a driver that there is something to send. */
typedef struct {
    bool wakes; /* these three are set before the servo loop starts */
    void (*wake)(void *context);
    void *context;
    char apart[64];          /* a spinning driver keeps taking the cache line of the rest */
    _Atomic uint64_t ring;   /* takes a new value at each ring */
    _Atomic int64_t tick_ns; /* the now_ns of the last sample */
    _Atomic bool asleep;     /* set by a driver that wants wake() called on the next ring */
    char beyond[64];
} fw_doorbell;

/* The native transport points at `inflow`, which therefore comes first. */
typedef struct {
    fw_inflow inflow;
    fw_playout playout;
} fw_reader_state;

struct fw_site {
    uint32_t generation;
    fw_native native;
    fw_doorbell doorbell;
    fw_snapshot status;

    /* The network thread's own. */
    fw_link link;
    bool carrying;

    /* The device thread's own. */
    bool has_device;
    fw_gains gains;
    fw_safety safety;
    fw_coupling coupling;
    fw_record last_wave;
    int64_t waves_first;
    fw_watch waves_watch;
};

/* fw_site_create() with the randomness passed in, for the runtime and the simulator. */
fw_status fw_site_create_seeded(const fw_site_def *def, const uint8_t entropy[FW_NOISE_KEY], fw_site **site,
                                fw_error *error);

/* Network thread: codes and seals a packet of nothing, so that the next real one finds that code in the
 * processor's caches, which a millisecond of sleep has emptied. */
void fw_site_rehearse(const fw_site *site);

/* Network thread: makes the present state what fw_site_get_status() gives. */
void fw_site_publish(fw_site *site, int64_t now_ns);

#endif
