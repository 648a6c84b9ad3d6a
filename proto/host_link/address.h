/* Addresses as users write them: "127.0.0.1:7400", "[::1]:7400" or "unix:PATH". */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define LINK_DEFAULT_ADDRESS "127.0.0.1:7400"

enum {
    LINK_PATH_BYTES = 103 /* what every system's Unix socket address holds */
};

enum link_family {
    LINK_IPV4,
    LINK_IPV6,
    LINK_UNIX
};

struct link_address {
    enum link_family family;
    char name[LINK_PATH_BYTES + 1]; /* the path, or the IP without brackets, for inet_pton */
    uint16_t port;
};

/* NULL on success, else what is wrong, as words to follow the address: "has no port ...". Takes
 * "localhost" for 127.0.0.1 and no other name, since looking one up would block. Of an IPv6 address
 * it checks only the characters. */
const char *link_address_parse(const char *text, struct link_address *address);
