/* The messages between a world and the transport that holds its clients' connections.
 *
 * A session is one connection, under a number that is never 0 and never used again. The transport
 * checks a token's seal, expiry, world and match; the world decides everything else. */
#pragma once

#include "base/array.h"
#include "base/vec.h"
#include "engine/clients/counters.h"
#include "engine/clients/limits.h"
#include "proto/client_link/packet.h"
#include "proto/client_link/refusal.h"

/* Both ends count time in milliseconds of one steady clock, and keep 0 to mean "never". */
static inline uint64_t client_steady_ms(uint64_t steady_ns)
{
    return steady_ns / 1000000 + 1;
}

/* What a spectator has asked for. */
struct spectate_request {
    uint64_t revision; /* 0 if the message had no request */
    bool has_viewpoint, poses;
    struct vec3 viewpoint; /* in the world's coordinates */
};

/* An Ack from the wire, decoded and checked. */
struct client_ack {
    uint64_t stream;
    struct window window;
    uint32_t replica;
    bool ping, renews;
    uint64_t renewed_until_us;
    struct spectate_request spectate;
};

/* False if the bytes are not an Ack. */
bool client_ack_read(const void *bytes, size_t size, struct client_ack *ack);

/* From a client to its world. */
struct client_message {
    enum {
        CLIENT_JOIN,
        CLIENT_LEAVE,
        CLIENT_ACK,
        CLIENT_GARBAGE /* a relayed client sent bytes that are not an Ack */
    } kind;
    uint64_t client;
    uint64_t session;           /* 0 for a relayed client */
    uint64_t received_ms;       /* on the world's steady clock, or 0 for "just now" */
    struct client_ack ack;      /* of a join or an ack */
    struct token_claims claims; /* of a join */
};

/* The message for bytes that a relayed client gave the game. */
struct client_message client_message_relayed(uint64_t client, const void *bytes, size_t size);

struct client_inbox {
    ARRAY(struct client_message) messages;
    struct client_limits limits; /* the transport may change them at any time */
};

/* From a world to one of its sessions. */
struct session_message {
    enum {
        SESSION_ACCEPT,
        SESSION_REFUSE, /* it may not join, or may not stay */
        SESSION_PACKET  /* an Update, which is the next `size` of the outbox's bytes */
    } kind;
    enum refusal refusal;
    uint64_t session;
    size_t size;
};

struct client_outbox {
    ARRAY(struct session_message) messages;
    byte_array bytes;
    struct client_counters counted; /* what to add to each total */

    /* How things stand after these messages. */
    size_t client_count;
    uint64_t due_ms;  /* when to serve the world again if no frame comes; 0 if there is no need */
    bool awaits_acks; /* some client's records are held back until it acknowledges others */
};

/* Drops the messages and the counts, and keeps the memory. */
void client_outbox_clear(struct client_outbox *outbox);
void client_outbox_free(struct client_outbox *outbox);

/* The world calls both on its own thread, each time that it publishes or serves. It sends a large
 * batch in several parts. */
struct client_transport {
    /* Appends the messages that have come since the last call. */
    void (*receive)(void *context, struct client_inbox *inbox);
    /* The world clears the outbox afterwards. */
    void (*send)(void *context, struct client_outbox *outbox);
    void *context;
};
