#include "engine/clients/limits.h"

#define ROW(key, ...) SETTING_AS(key, struct client_limits, __VA_ARGS__)

static const struct setting rows[] = {
    ROW("clients", clients, INTEGER, 4000, 1, 1e5,
        "The most clients that one world sends summaries to, relayed ones included."),
    ROW("client_grants", grants, INTEGER, 65536, 1, 1e7,
        "The most client ids that one world has granted at once. Revocations use the rest."),
    ROW("client_connections", connections, INTEGER, 4095, 1, 4095,
        "The most ENet connections to the daemon."),
    ROW("client_connections_per_address", connections_per_address, INTEGER, 1024, 1, 4095,
        "The most ENet connections from one IP address."),
    ROW("client_messages_per_s", messages_per_s, INTEGER, 250, 10, 1e6,
        "The most messages a second from one client, beyond one for each packet sent to it."),
    ROW("client_queue_bytes", queue_bytes, INTEGER, 262144, 131072, 1e9,
        "A client is dropped when more than this waits in ENet to be sent to it."),
    ROW("client_socket_buffer_bytes", socket_buffer_bytes, INTEGER, 4194304, 65536, 1e9,
        "The buffers asked for on the ENet socket; the system may grant less."),
    ROW("client_login_s", login_us, SECONDS, 5, 0.05, 600,
        "A connection is dropped if it has not logged in by then."),
    ROW("client_timeout_s", timeout_us, SECONDS, 10, 2, 3600,
        "A client is dropped after this long without a message from it."),
};

const struct settings_table client_limits_table =
    SETTINGS_TABLE("limits", struct client_limits, rows);
