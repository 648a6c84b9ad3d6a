/* What the client link counts, for metrics. */
#pragma once

#include <stdint.h>

/* X(name, help). Gauges rise and fall; totals only rise. */
#define CLIENT_GAUGES(X)                                                                           \
    X(connections, "ENet connections, logged in or not.")                                          \
    X(clients, "Clients that are being sent summaries, relayed ones included.")                    \
    X(receive_buffer_bytes, "The socket's receive buffer, as the system granted it.")

#define CLIENT_TOTALS(X)                                                                           \
    X(logins, "Logins accepted.")                                                                  \
    X(refused_logins, "Logins refused for their token, version or proof.")                         \
    X(malformed, "Datagrams and messages dropped as malformed or oversized.")                      \
    X(replayed, "Packets dropped as duplicated, too old or forged.")                               \
    X(forbidden, "Viewpoints refused because a player sent them.")                                 \
    X(over_connections, "Connections refused at limits.client_connections.")                       \
    X(over_address, "Connections refused at limits.client_connections_per_address.")               \
    X(over_clients, "Logins refused at limits.clients.")                                           \
    X(over_rate, "Messages dropped at limits.client_messages_per_s.")                              \
    X(over_queue, "Clients dropped at limits.client_queue_bytes.")                                 \
    X(login_timeouts, "Connections dropped at limits.client_login_s.")                             \
    X(timeouts, "Clients dropped at limits.client_timeout_s.")                                     \
    X(packets, "Packets of summaries sent.")                                                       \
    X(packet_bytes, "Their bytes, with all framing inside ENet's.")                                \
    X(target_states, "Target states in the summaries made.")                                       \
    X(replication_us, "Time that worlds' threads spent making and sending summaries.")

struct client_counters {
#define CLIENT_COUNTER(name, help) uint64_t name;
    CLIENT_GAUGES(CLIENT_COUNTER)
    CLIENT_TOTALS(CLIENT_COUNTER)
#undef CLIENT_COUNTER
};

static inline void client_counters_add_totals(struct client_counters *to,
                                              const struct client_counters *from)
{
#define CLIENT_ADD(name, help) to->name += from->name;
    CLIENT_TOTALS(CLIENT_ADD)
#undef CLIENT_ADD
}
