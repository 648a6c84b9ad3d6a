/* ENet connections, each from its Hello to its end: logging in, sealing and deadlines. */
#pragma once

#include "engine/clients/token_bucket.h"
#include "net/client_link/mailbox.h"
#include "net/client_link/port.h"

enum connection_state {
    CONNECTION_FREE,
    CONNECTION_OPENING, /* in ENet's own handshake */
    CONNECTION_GREETING,
    CONNECTION_PROVING,
    CONNECTION_JOINING, /* its world has yet to answer */
    CONNECTION_LIVE,
    CONNECTION_CLOSING /* its refusal is on the way */
};

/* One of ENet's peers. */
struct connection {
    enum connection_state state;
    ENetPeer *peer;
    uint64_t session;  /* never used twice; the low bits are its index */
    uint64_t since_ms; /* when it opened, was last heard while live, or began to close */
    struct token_bucket rate;
    uint32_t credited; /* how many of the packets sent to it have earned it a message */
    struct seal seal;  /* only its receiving half is used */
    struct token_claims claims;
    struct mailbox *world; /* from joining on */
};

struct connection_table {
    uv_loop_t *loop;
    struct link_keys keys;
    struct client_limits limits;
    struct client_counters counters;
    struct port port;
    struct sender_table senders;
    struct connection *connections; /* by ENet's index */
    uint64_t sessions;
    ARRAY(struct mailbox *) worlds;
};

void connections_take_event(struct connection_table *table, const ENetEvent *event);
/* Takes a SESSION_ACCEPT or a SESSION_REFUSE. */
void connections_take_message(struct connection_table *table,
                              const struct session_message *message);
/* Applies the deadlines, and counts the connections. */
void connections_sweep(struct connection_table *table);
/* Disconnects the clients of a world that is ending. */
void connections_end_world(struct connection_table *table, const struct mailbox *world);
