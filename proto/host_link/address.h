/* Addresses as users write them: "127.0.0.1:7400", "[::1]:7400", "game.example:7400" or
 * "unix:PATH". */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define LINK_DEFAULT_ADDRESS "127.0.0.1:7400"

enum {
    LINK_HOST_BYTES = 253, /* the longest name that DNS allows */
    LINK_PATH_BYTES = 103  /* what every system's Unix socket address holds */
};

enum link_family {
    LINK_IPV4,
    LINK_IPV6,
    LINK_UNIX,
    LINK_NAME
};

struct link_address {
    enum link_family family;
    char name[LINK_HOST_BYTES + 1]; /* the path, the host name, or the IP without brackets */
    uint16_t port;
};

/* NULL on success, else what is wrong, as words to follow the address: "has no port ...". Takes
 * "localhost" for 127.0.0.1 and no other name. Of an IPv6 address it checks only the characters. */
const char *link_address_parse(const char *text, struct link_address *address);
/* The same, for an address to connect to, which may have any host name. */
const char *link_address_parse_remote(const char *text, struct link_address *address);
