/* perceptd's links and worlds, on one libuv loop. Every call is on that loop's thread.
 *
 *     daemon -> dispatch -> host -> hosted -> peer -> pace -> runner -> services, engine
 *                        -> inspector ------> peer
 */
#pragma once

#include "daemon/settings.h"
#include "proto/host_link/keys.h"

#include <uv.h>

struct daemon;

struct daemon_addresses {
    const char *host, *client, *http;
};

/* Takes over `config`, and leaves it empty. Whether or not it can listen, the caller then calls
 * daemon_stop, runs the loop until it is empty, and calls daemon_free. */
struct daemon *daemon_create(uv_loop_t *loop, struct daemon_config *config,
                             const struct link_keys *keys);
/* The addresses are as bound, and last until it stops. */
bool daemon_listen(struct daemon *daemon, struct daemon_addresses *addresses, struct error *error);
/* Takes over `config`, for limits and new worlds. */
void daemon_reload(struct daemon *daemon, struct daemon_config *config);
/* Says goodbye to every peer and ends every world. If a world cannot be ended within two seconds,
 * it ends the process. */
void daemon_stop(struct daemon *daemon);
void daemon_free(struct daemon *daemon);
