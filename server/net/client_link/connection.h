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
    struct seal seal;
    struct token_claims claims;
    struct mailbox *world; /* from joining on */
};

struct connection_table {
    uv_loop_t *loop;
    struct link_keys keys;
    struct client_limits limits;
    struct client_counters counters;
    struct port port;
    struct connection *connections; /* by ENet's index */
    uint64_t sessions;
    ARRAY(struct mailbox *) worlds;
};

void connections_take_event(struct connection_table *table, const ENetEvent *event);
/* Does what a world asks. `bytes` are those of a SESSION_PACKET. */
void connections_take_message(struct connection_table *table, const struct session_message *message,
                              const unsigned char *bytes);
/* Applies the deadlines, and counts the connections. */
void connections_sweep(struct connection_table *table);
/* Disconnects the clients of a world that is ending. */
void connections_end_world(struct connection_table *table, const struct mailbox *world);
