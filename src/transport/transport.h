/* What a site asks of a transport, on the network thread. For each packet: prepare; if the deadline has come,
 * or a packet leaves anyway, fill; once it is sealed, pay. */
#ifndef FW_TRANSPORT_TRANSPORT_H
#define FW_TRANSPORT_TRANSPORT_H

#include "base/snapshot.h"
#include "transport/ends.h"

typedef struct fw_transport fw_transport;

typedef struct {
    size_t size;         /* of the transport's own struct, which starts with an fw_transport */
    size_t scratch_size; /* of memory that need not be zeroed */
    void (*init)(fw_transport *transport);
    void (*on_frame)(fw_transport *transport, int64_t now_ns, uint8_t type, fw_in *body);
    /* While the link does not carry, it gives up the samples that wait. */
    void (*prepare)(fw_transport *transport, int64_t now_ns);
    /* When there is something to send, or to prepare. */
    int64_t (*deadline)(const fw_transport *transport);
    /* Adds as much as fits of what is due. */
    void (*fill)(fw_transport *transport, int64_t now_ns, fw_packet *packet);
    /* For every sealed packet, whose datagram has `size` bytes. */
    void (*pay)(fw_transport *transport, int64_t now_ns, int64_t counter, size_t size);
    /* For a new far site. */
    void (*restart)(fw_transport *transport, int64_t now_ns);
    void (*describe)(fw_transport *transport, fw_site_status *status);
} fw_transport_calls;

/* The site zeroes it, sets the first six, and calls init. */
struct fw_transport {
    const fw_transport_calls *calls;
    fw_protocol protocol;
    fw_protocol_settings settings;
    fw_ends *ends;
    const fw_path_model *path;
    void *scratch;

    bool carrying;      /* set by the site: the link lets the transport send */
    bool wants_brisk;   /* read by the site: the link's reports should come at short intervals */
    fw_snapshot status; /* an fw_protocol_status */
};

/* What `feelwire probe` offers in a handshake: the highest number that a refusal can carry. No site has it.
 */
#define FW_PROTOCOL_PROBE ((fw_protocol)15)

const fw_transport_calls *fw_transport_calls_for(fw_protocol protocol);

/* ALPHAN's local lag for a one-way delay and its variation. */
int64_t fw_local_lag_ns(const fw_protocol_settings *settings, double delay_ns, double variation_ns);

#endif
