/* What the host link counts, for metrics. */
#pragma once

#include <stdint.h>

/* X(name, help). Gauges rise and fall; totals only rise. */
#define HOST_GAUGES(X)                                                                             \
    X(connections, "Connections of hosts and inspectors, logged in or not.")                       \
    X(queued_bytes, "Bytes that wait to be written to them.")

#define HOST_TOTALS(X)                                                                             \
    X(received_bytes, "Bytes read from hosts and inspectors.")                                     \
    X(sent_bytes, "Bytes written to them.")                                                        \
    X(logins, "Logins accepted.")                                                                  \
    X(resumes, "Logins by which a host took its world up again.")                                  \
    X(refused_logins, "Logins refused for their version, secret, options or world.")               \
    X(malformed, "Connections ended for breaking the protocol.")                                   \
    X(forbidden, "Inspectors' attempts to change a world that were refused.")                      \
    X(over_connections, "Connections refused at limits.connections.")                              \
    X(over_address, "Connections refused at limits.connections_per_address.")                      \
    X(over_worlds, "Worlds refused at limits.worlds.")                                             \
    X(over_message, "Messages skipped at limits.message_bytes.")                                   \
    X(over_window, "Hosts dropped for ignoring limits.requests_in_flight.")                        \
    X(backlog_pauses, "Times that reading from a host paused at limits.backlog_bytes.")            \
    X(unread_pauses, "Times that a world waited for its host at limits.unread_bytes.")             \
    X(login_timeouts, "Connections dropped at limits.login_s.")                                    \
    X(stalls, "Inspectors dropped at limits.stall_s.")                                             \
    X(failed_worlds, "Worlds ended because they ran out of memory.")                               \
    X(expired_worlds, "Worlds ended at limits.hostless_s.")

struct host_counters {
#define HOST_COUNTER(name, help) uint64_t name;
    HOST_GAUGES(HOST_COUNTER)
    HOST_TOTALS(HOST_COUNTER)
#undef HOST_COUNTER
};
