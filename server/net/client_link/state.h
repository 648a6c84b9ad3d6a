/* The client link's parts, as its own files share them. */
#pragma once

#include "net/client_link/client_link.h"
#include "net/client_link/client_set.h"
#include "net/client_link/delivery.h"
#include "net/client_link/port.h"

/* A token bucket of messages. A zeroed one is full. */
struct token_bucket {
    int64_t spent_thousandths; /* below 0 while acknowledgements are owed */
    uint64_t checked_ms;
};

enum connection_state {
    CONNECTION_FREE,
    CONNECTION_OPENING, /* in ENet's own handshake */
    CONNECTION_GREETING,
    CONNECTION_PROVING,
    CONNECTION_JOINING, /* the world's thread has yet to answer */
    CONNECTION_LIVE,
    CONNECTION_CLOSING /* its refusal is on the way */
};

/* One of ENet's peers. */
struct connection {
    enum connection_state state;
    ENetPeer *peer;
    uint64_t session;  /* never used twice; the low bits are its index */
    uint64_t since_ms; /* when it opened, was last heard while live, or began to close */
    struct token_bucket token_bucket;
    struct seal seal;
    struct token_claims claims;
    struct client_world *world; /* from joining on */
    uint64_t spectate_revision; /* in its first message */
};

/* A client that is owed summaries, as the loop thread sees it. */
struct recipient {
    uint64_t client;
    struct connection *connection; /* or NULL */
    bool relay;
    uint64_t leaves_ms; /* for a revoked one that is being told to clear its replica; else 0 */
    struct token_bucket token_bucket;
    struct delivery delivery;
};

struct client_world {
    struct client_link *link;
    char name[TOKEN_WORLD_MAX + 1];
    uint8_t match[LINK_MATCH_BYTES];
    struct client_world_options options;

    /* The world's thread's. */
    struct client_set clients;
    request_array requests;

    /* Shared, under the lock. */
    uv_mutex_t lock;
    request_array inbox;
    struct id_map
        spectate_requests; /* each client's last request in the inbox, if that is a asked */
    struct bulletin outbox;
    struct client_limits limits;

    /* The loop thread's. */
    struct bulletin bulletin;
    struct delivery_world stamp;
    ARRAY(struct recipient) recipients;
    struct id_map by_client;
    uint64_t asked_ms; /* when the oldest request still in the inbox was posted, or 0 */
    int64_t time_us;
    ARRAY(struct client_relayed) relayed;
    ARRAY(struct client_progress) progress;
    struct arena relayed_bytes;
};

struct client_link {
    uv_loop_t *loop;
    uv_poll_t readable;
    uv_timer_t tick;
    uv_async_t mail;
    int open_handles;

    struct link_keys keys;
    struct client_limits limits;
    struct client_counters counters;
    struct port port;
    struct connection *connections; /* by ENet's index */
    uint64_t sessions;
    ARRAY(struct client_world *) worlds;
};

/* --- client_link.c --- */

/* Never 0. */
uint64_t link_now_ms(const struct client_link *link);
/* Counts a message against a client's rate; false if it is over. */
bool link_allows(struct client_link *link, struct token_bucket *token_bucket);
/* Counts a packet of summaries, which earns the client one acknowledgement. */
void link_count_packet(struct client_link *link, struct token_bucket *token_bucket, size_t size);

/* --- connection.c --- */

void connection_take_event(struct client_link *link, const ENetEvent *event);
/* Applies the deadlines, and counts the connections. */
void connections_sweep(struct client_link *link);
/* NULL if that session has ended. */
struct connection *connection_find(struct client_link *link, uint64_t session);
/* Seals and queues it. False if the connection had to be dropped instead. */
bool connection_send(struct client_link *link, struct connection *connection,
                     const struct client_packet *message);
/* Says why, and closes. */
void connection_refuse(struct client_link *link, struct connection *connection,
                       enum refusal refusal);

/* --- mailbox.c: on the loop thread --- */

/* False if too many wait already. */
bool mailbox_post(struct client_world *world, const struct request *request);
/* Moves the world's news to its `bulletin`, and wakes the world if requests have waited long. */
void mailbox_collect(struct client_world *world);
/* False if the message asks for what no viewpoint can be. */
bool spectate_request_read(const Percept__Link__Spectate *spectate, struct spectate_request *asked);

/* --- recipients.c --- */

/* Acts on the world's news, and sends what is due. */
void recipients_pump(struct client_world *world);
/* From a live connection. */
void recipients_take_ack(struct connection *connection, const Percept__Link__Ack *ack,
                         const struct spectate_request *asked);
/* The connection no longer serves its world. */
void recipients_release(struct connection *connection);
void recipients_free(struct client_world *world);
