/* A site on a real socket. */
#include "base/error.h"
#include "base/numbers.h"
#include "platform/address.h"
#include "runtime/driver.h"
#include "site/site.h"

#include <stdio.h>
#include <stdlib.h>

static const int64_t STATUS_POLL_NS = FW_MS(1);

struct fw_udp {
    fw_site *site;
    bool calls;
    char address[300]; /* as the user wrote it */
    fw_driver driver;
};

fw_udp_def fw_udp_def_default(void)
{
    return (fw_udp_def){.size = sizeof(fw_udp_def), .spin_ns = FW_US(120)};
}

static void receive(void *site, int64_t now_ns, const fw_datagram *datagram)
{
    fw_site_receive(site, now_ns, datagram);
}

static bool transmit(void *site, int64_t now_ns, fw_datagram *datagram)
{
    return fw_site_transmit(site, now_ns, datagram);
}

static int64_t deadline(const void *site)
{
    return fw_site_deadline(site);
}

static void rehearse(const void *site)
{
    fw_site_rehearse(site);
}

static const fw_driven SITE = {receive, transmit, deadline, rehearse, NULL};

void fw_udp_serve(fw_udp *udp, int64_t until_ns)
{
    fw_driver_serve(&udp->driver, until_ns);
}

static fw_status start(fw_udp *udp, const char *address, fw_error *error)
{
    fw_address called[FW_MAX_CALLED];
    size_t count = FW_MAX_CALLED;
    fw_status status = udp->calls ? fw_address_resolve(address, false, called, &count, error) : FW_OK;
    if (status == FW_OK) status = fw_driver_open(&udp->driver, udp->calls ? NULL : address, error);
    if (status != FW_OK) return status;
    if (udp->calls) fw_site_call(udp->site, called, count);
    status = fw_driver_start(&udp->driver, error);
    if (status != FW_OK) fw_driver_close(&udp->driver);
    return status;
}

static fw_status open_driver(fw_site *site, const char *address, bool calls, const fw_udp_def *given,
                             fw_udp **out, fw_error *error)
{
    *out = NULL;
    fw_udp_def def = given ? *given : fw_udp_def_default();
    if (def.size != sizeof def) return FW_FAIL(error, FW_ERR_INVALID, "start from fw_udp_def_default()");
    if ((unsigned)def.mode > FW_UDP_MANUAL || def.spin_ns < 0 || def.spin_ns > FW_MS(1))
        return FW_FAIL(error, FW_ERR_INVALID, "unknown mode, or spin_ns outside 0 to 1 ms");
    if (!address) return FW_FAIL(error, FW_ERR_INVALID, "no address was given");
    if (site->doorbell.wake)
        return FW_FAIL(error, FW_ERR_INVALID, "this site has had a driver; create a new site");

    fw_udp *udp = calloc(1, sizeof *udp);
    if (!udp) return FW_FAIL(error, FW_ERR_NO_MEMORY, "no memory for the driver");
    udp->site = site;
    udp->driver.def = def;
    udp->driver.calls = &SITE;
    udp->driver.core = site;
    udp->driver.doorbell = &site->doorbell;
    udp->calls = calls;

    snprintf(udp->address, sizeof udp->address, "%s", address);
    fw_status status = start(udp, address, error);
    if (status == FW_OK) *out = udp;
    else free(udp);
    return status;
}

fw_status fw_udp_listen(fw_site *site, const char *address, const fw_udp_def *def, fw_udp **udp,
                        fw_error *error)
{
    return open_driver(site, address, false, def, udp, error);
}

fw_status fw_udp_connect(fw_site *site, const char *address, const fw_udp_def *def, fw_udp **udp,
                         fw_error *error)
{
    return open_driver(site, address, true, def, udp, error);
}

uint16_t fw_udp_port(const fw_udp *udp)
{
    return udp->driver.socket.port;
}

static fw_status explain(fw_udp *udp, fw_status trouble, fw_error *error)
{
    const char *at = udp->address, *who = udp->calls ? "the site at" : "a caller at";
    if (trouble == FW_ERR_WRONG_KEY)
        return FW_FAIL(error, trouble,
                       "wrong key: %s %s has a different one; both sites need the same key file", who, at);
    if (trouble == FW_ERR_VERSION)
        return FW_FAIL(error, trouble,
                       "%s %s speaks another version of the wire format; use one release at both sites", who,
                       at);
    fw_protocol own = udp->site->transport->protocol, far = fw_site_get_status(udp->site).far_protocol;
    if (trouble == FW_ERR_PROTOCOL && far == own)
        return FW_FAIL(error, trouble, "%s %s gives its objects other uids; use one HAML file at both sites",
                       who, at);
    if (trouble == FW_ERR_PROTOCOL && far == FW_PROTOCOL_PROBE)
        return FW_FAIL(
            error, trouble,
            "%s %s is feelwire probe, which talks only to another probe; run it at both ends or at neither",
            who, at);
    if (trouble == FW_ERR_PROTOCOL)
        return FW_FAIL(error, trouble,
                       "%s %s uses the protocol %s, and this site %s; choose the same at both", who, at,
                       fw_protocol_name(far), fw_protocol_name(own));
    if (trouble == FW_ERR_BUSY)
        return FW_FAIL(error, trouble, "the site at %s is busy: it is linked with someone else", at);
    if (!udp->calls) return FW_FAIL(error, FW_ERR_NO_ANSWER, "nobody has called at %s", at);
    if (atomic_load(&udp->driver.refused))
        return FW_FAIL(error, FW_ERR_NOBODY_LISTENING,
                       "nobody is listening at %s: the machine answers that the port is closed; start the "
                       "listening site there",
                       at);
    return FW_FAIL(error, FW_ERR_NO_ANSWER,
                   "no answer from %s: nobody is listening there, or a firewall drops UDP to that port", at);
}

/* In manual mode, the status is only fresh once what arrived has been answered. */
static fw_site_status pass_time(fw_udp *udp, int64_t until_ns)
{
    fw_udp_serve(udp, fw_min(until_ns, fw_now_ns() + STATUS_POLL_NS));
    if (!udp->driver.threaded) fw_driver_send(&udp->driver, fw_now_ns());
    return fw_site_get_status(udp->site);
}

fw_status fw_udp_wait(fw_udp *udp, int64_t timeout_ns, fw_error *error)
{
    int64_t until_ns = fw_now_ns() + fw_within(timeout_ns, 0, FW_NEVER);
    for (;;) {
        fw_site_status status = pass_time(udp, until_ns);
        if (status.state == FW_LINK_UP) return FW_OK;
        bool hopeless = udp->calls && fw_is_disagreement(status.trouble);
        if (hopeless || fw_now_ns() >= until_ns) return explain(udp, status.trouble, error);
    }
}

fw_status fw_udp_close(fw_udp *udp, int64_t patience_ns, fw_error *error)
{
    if (!udp) return FW_OK;
    fw_driver_stop(&udp->driver);
    int64_t until_ns = fw_now_ns() + fw_within(patience_ns, 0, FW_NEVER);
    fw_site_status status = pass_time(udp, 0);
    while ((status.messages_pending > 0 || status.large_pending > 0 || status.states_pending) &&
           status.state != FW_LINK_LEFT && fw_now_ns() < until_ns)
        status = pass_time(udp, until_ns);
    fw_site_leave(udp->site);
    do status = pass_time(udp, FW_NEVER);
    while (status.state != FW_LINK_CLOSED);
    fw_driver_close(&udp->driver);
    free(udp);

    if (status.messages_pending + status.large_pending == 0) return FW_OK;
    return FW_FAIL(error, FW_ERR_NO_ANSWER,
                   "the far site has not acknowledged %llu events, key updates or large updates",
                   (unsigned long long)(status.messages_pending + status.large_pending));
}
