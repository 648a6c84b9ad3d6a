/* Where one world's thread and the thread that holds the sockets exchange messages. The lock is
 * held only to move them, so neither waits for the other's work. */
#pragma once

#include "engine/clients/messages.h"
#include "net/client_link/senders.h"
#include "proto/host_link/host_link.pb-c.h"

#include <uv.h>

struct mailbox_options {
    const char *name;     /* the world's, copied */
    const uint8_t *match; /* LINK_MATCH_BYTES of them, copied */
    /* Asks for client_world_serve on the world's thread. It must not detach the world. */
    void (*wake)(void *context);
    void *context;
};

struct mailbox {
    char name[TOKEN_WORLD_MAX + 1];
    uint8_t match[LINK_MATCH_BYTES];
    void (*wake)(void *context);
    void *context;
    uv_async_t *has_output;
    struct sender_table *senders;

    /* These belong to the world's thread. */
    struct client_transport transport;
    struct client_inbox taken;

    /* The lock guards these. */
    uv_mutex_t lock;
    struct client_inbox inbox;
    struct client_outbox outbox; /* all but the packets, which the world sends itself */

    /* These belong to the sockets' thread. */
    struct client_outbox collected;
    uint64_t posted_ms; /* of the oldest message that is still in the inbox, or 0 */
};

/* The world's thread signals `has_output` when there is something to collect at once. */
struct mailbox *mailbox_create(const struct mailbox_options *options, uv_async_t *has_output,
                               struct sender_table *senders);
/* The world's thread must have finished with it. */
void mailbox_destroy(struct mailbox *mailbox);

/* The rest is for the sockets' thread. */

void mailbox_set_limits(struct mailbox *mailbox, const struct client_limits *limits);
/* False if too many messages wait already. A CLIENT_LEAVE always fits. */
bool mailbox_post(struct mailbox *mailbox, struct client_message message);
/* Posts what relayed clients gave the game. */
void mailbox_relay(struct mailbox *mailbox, const HostLink__Relay *relay);
/* Moves the world's messages to `collected`, and wakes the world if it has work that is overdue. */
void mailbox_collect(struct mailbox *mailbox);
