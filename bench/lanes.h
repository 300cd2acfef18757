/* Ways to carry a numbered sample of position and force across loopback. */
#ifndef BENCH_LANES_H
#define BENCH_LANES_H

#include <feelwire/feelwire.h>

typedef struct lane lane;

struct lane {
    const char *name;
    void (*open)(const lane *self);
    void (*send)(uint32_t number, int64_t now_ns); /* all that the servo thread does in a tick */
    bool (*receive)(uint32_t *number);             /* sleeps, for at most 20 ms, until a sample comes */
    void (*close)(void);
    fw_udp_mode mode;
    bool duplex; /* the tick also reads a stream coming back, and runs the coupling */
};

enum { RAW_LANE, ENET_LANE, LANES = 7 };
extern const lane lanes[LANES];

#endif
