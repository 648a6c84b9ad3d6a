/* Turns a host's name into addresses without ever blocking the game.
 *
 * The system's resolver can only block, so each look-up runs on a short-lived thread of its own. An
 * address that is not a name starts none. */
#pragma once

#include "proto/host_link/address.h"

#include <stddef.h>

enum {
    RESOLVER_ANSWERS_MAX = 8,
    RESOLVER_POLL_MS = 5 /* how often to ask again while a look-up runs */
};

struct name_answers {
    struct link_address addresses[RESOLVER_ANSWERS_MAX]; /* IPv4 first */
    size_t count;
    const char *failure; /* if there are none */
};

/* A zeroed one is ready. It serves one name, until it is freed. */
struct resolver {
    struct name_lookup *running; /* or NULL */
    struct name_answers answers;
    int64_t answered_us;
    size_t attempts;
};

enum resolution {
    RESOLVED,
    RESOLVING, /* ask again soon */
    UNRESOLVED /* `cause` says why; asking again later starts a new look-up */
};

/* Gives the address for the next attempt to connect. A name's addresses take turns. They are looked
 * up again every few seconds, and the old ones serve until there are new ones. */
enum resolution percept_resolve(struct resolver *resolver, const struct link_address *wanted,
                                bool ipv4_only, struct link_address *found, const char **cause);
/* Does not wait for a look-up that is running. The resolver is then ready for another name. */
void percept_resolver_free(struct resolver *resolver);
