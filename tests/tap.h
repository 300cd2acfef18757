/* Looks inside the seal, and writes into it, for the tests of the papers' packets. */
#ifndef TESTS_TAP_H
#define TESTS_TAP_H

#include "link/frame.h"
#include "world.h"

typedef struct {
    size_t size;
    uint8_t bytes[FW_MAX_DATAGRAM];
    fw_datagram datagram;
} tapped;

/* Links two sites whose clocks agree, over a path with no jitter, and runs until they show 0x1000 ms. */
void tap_link(fw_protocol protocol, const fw_protocol_settings *settings, double delay_ms);

/* The next packet of updates or acknowledgements that a side sends now, which is lost unless it is passed. */
bool tap_next(int side, tapped *packet);
void tap_pass(int side, const tapped *packet);

/* Lets time pass without the network, until the side sends such a packet. Gives the milliseconds, or -1. */
double tap_await(int side, double most_ms, tapped *packet);

/* Spaces in the hexadecimal text are ignored. */
#define assert_bytes(packet, hex) check_bytes(packet, hex, __FILE__, __LINE__)
void check_bytes(const tapped *packet, const char *hex, const char *file, int line);

/* The next packet that the side sends must be this. It is then passed. */
#define assert_sends(side, hex) check_sends(side, hex, __FILE__, __LINE__)
void check_sends(int side, const char *hex, const char *file, int line);

/* Hand B a packet from A, sealed: any frames; one, if it fits; or one of the papers'. */
void tap_deliver(fw_packet *packet);
void tap_inject(uint8_t type, const fw_out *body);
void tap_inject_hex(const char *hex);

#endif
