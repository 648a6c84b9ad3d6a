/* The transport to a daemon: connecting and reconnecting, the handshake, length prefixes, and
 * noticing a hang. */
#pragma once

#include "../resolver.h"
#include "byte_queue.h"
#include "link.h"

/* What `link.connection` points to. */
struct socket_connection {
    intptr_t stream; /* NO_STREAM while down */
    bool challenged; /* the login has gone, and a Welcome is awaited */
    struct resolver resolver;
    struct byte_queue in, out;
    const char *write_failure;
    struct link_transcript transcript;
    size_t unacknowledged_bytes;
    int64_t retry_at_us, retry_delay_us;
    int64_t checked_us, silence_us;
    bool heartbeat_sent;
};
