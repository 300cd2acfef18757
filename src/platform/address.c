#include "platform/address.h"

#include "base/error.h"

#include <netdb.h>
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const uint8_t MAPPED_PREFIX[12] = {[10] = 0xff, 0xff}, UNSPECIFIED[16];

fw_address fw_address_from_system(const struct sockaddr *system)
{
    fw_address address = {0};
    if (system->sa_family == AF_INET6) {
        struct sockaddr_in6 v6;
        memcpy(&v6, system, sizeof v6);
        memcpy(address.ip, &v6.sin6_addr, sizeof address.ip);
        address.scope = v6.sin6_scope_id;
        address.port = ntohs(v6.sin6_port);
    } else {
        struct sockaddr_in v4;
        memcpy(&v4, system, sizeof v4);
        memcpy(address.ip, MAPPED_PREFIX, sizeof MAPPED_PREFIX);
        memcpy(address.ip + sizeof MAPPED_PREFIX, &v4.sin_addr, sizeof v4.sin_addr);
        address.port = ntohs(v4.sin_port);
    }
    return address;
}

socklen_t fw_address_to_system(const fw_address *address, int family, struct sockaddr_storage *system)
{
    if (family == AF_INET6) {
        struct sockaddr_in6 v6 = {
            .sin6_family = AF_INET6, .sin6_port = htons(address->port), .sin6_scope_id = address->scope};
        memcpy(&v6.sin6_addr, address->ip, sizeof address->ip);
        memcpy(system, &v6, sizeof v6);
        return sizeof v6;
    }
    if (memcmp(address->ip, MAPPED_PREFIX, sizeof MAPPED_PREFIX) != 0 &&
        memcmp(address->ip, UNSPECIFIED, sizeof UNSPECIFIED) != 0)
        return 0;
    struct sockaddr_in v4 = {.sin_family = AF_INET, .sin_port = htons(address->port)};
    memcpy(&v4.sin_addr, address->ip + sizeof MAPPED_PREFIX, sizeof v4.sin_addr);
    memcpy(system, &v4, sizeof v4);
    return sizeof v4;
}

static fw_status split(const char *text, bool to_listen, char host[NI_MAXHOST], uint16_t *port,
                       fw_error *error)
{
    const char *colon = strrchr(text, ':'), *digits = colon ? colon + 1 : text;
    size_t length = colon ? (size_t)(colon - text) : 0;
    bool bracketed = length >= 2 && text[0] == '[' && text[length - 1] == ']';
    if (!bracketed && memchr(text, ':', length))
        return FW_FAIL(error, FW_ERR_ADDRESS, "'%s': write an IPv6 address as [ADDRESS]:PORT", text);
    if (!*digits || digits[strspn(digits, "0123456789")] || (length == 0 && !to_listen) ||
        length >= NI_MAXHOST)
        return FW_FAIL(error, FW_ERR_ADDRESS,
                       "'%s' is not an address: write %sHOST:PORT, such as localhost:7400", text,
                       to_listen ? "PORT or " : "");
    unsigned long number = strtoul(digits, NULL, 10);
    if (number > UINT16_MAX || (number == 0 && !to_listen))
        return FW_FAIL(error, FW_ERR_ADDRESS, "'%s': a port is 1 to 65535", text);
    *port = (uint16_t)number;
    snprintf(host, NI_MAXHOST, "%.*s", (int)length - 2 * bracketed, text + bracketed);
    return FW_OK;
}

fw_status fw_address_resolve(const char *text, bool to_listen, fw_address *addresses, size_t *count,
                             fw_error *error)
{
    char host[NI_MAXHOST];
    uint16_t port = 0;
    fw_status status = split(text, to_listen, host, &port, error);
    if (status != FW_OK) return status;

    size_t room = *count;
    addresses[0] = (fw_address){0};
    *count = *host ? 0 : 1;
    if (*host) {
        struct addrinfo hints = {.ai_socktype = SOCK_DGRAM}, *found;
        int failure = getaddrinfo(host, NULL, &hints, &found);
        if (failure)
            return FW_FAIL(error, FW_ERR_ADDRESS, "cannot find the host '%s': %s", host,
                           gai_strerror(failure));
        for (const struct addrinfo *one = found; one && *count < room; one = one->ai_next)
            addresses[(*count)++] = fw_address_from_system(one->ai_addr);
        freeaddrinfo(found);
    }
    for (size_t i = 0; i < *count; i++) addresses[i].port = port;
    return FW_OK;
}
