/* Addresses as users write them and as the system takes them. */
#ifndef FW_PLATFORM_ADDRESS_H
#define FW_PLATFORM_ADDRESS_H

#include "feelwire/site.h"

#include <sys/socket.h>

/* Resolves "HOST:PORT" or "[IPV6]:PORT" into at most *count addresses. To listen, "PORT" alone stands for
 * all of this machine's addresses. */
fw_status fw_address_resolve(const char *text, bool to_listen, fw_address *addresses, size_t *count,
                             fw_error *error);

fw_address fw_address_from_system(const struct sockaddr *system);

/* For a socket of `family`. Returns the size, or 0 if that family cannot reach the address. */
socklen_t fw_address_to_system(const fw_address *address, int family, struct sockaddr_storage *system);

#endif
