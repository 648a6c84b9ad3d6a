/* How much clients may ask of the daemon. */
#pragma once

#include "base/settings.h"

struct client_limits {
    uint32_t clients, grants;
    uint32_t connections, connections_per_address;
    uint32_t messages_per_s, queue_bytes, socket_buffer_bytes;
    int64_t login_us, timeout_us;
};

/* Its keys start with "limits.". */
extern const struct settings_table client_limits_table;
