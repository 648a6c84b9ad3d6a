/* Serves `percept explain`, `view`, `ping` and `tune` from inside a game, under the daemon's rules
 * for secrets and loopback. It starts no thread and never waits: all work happens in
 * inspectors_serve. Its memory is the library's, so it outlives a world that has run out. */
#pragma once

#include "base/error.h"
#include "proto/host_link/host_link.pb-c.h"
#include "proto/host_link/keys.h"

struct inspectors;

/* The one world that inspectors can ask about. */
struct inspected_world {
    HostLink__WorldInfo info; /* as it stands now */
    /* Takes a packed Request that holds an Inspect. The answer goes to inspectors_deliver. */
    void (*ask)(void *context, const uint8_t *request, size_t size);
    void *context;
};

/* Listens at "IP:PORT". Without a secret, only a loopback address is allowed. NULL on failure. */
struct inspectors *inspectors_open(const char *address, const struct link_keys *keys,
                                   struct error *error);
/* NULL is allowed. */
void inspectors_close(struct inspectors *inspectors);

/* Accepts connections, and answers at most one question from each. */
void inspectors_serve(struct inspectors *inspectors, const struct inspected_world *world);
/* Call during `ask`, with the packed Response and its length prefix. */
void inspectors_deliver(struct inspectors *inspectors, const uint8_t *response, size_t size);
