/* The daemon's ENet port for players and spectators. It is the transport of each world's
 * engine/clients, and decides nothing about what a client may know.
 *
 *     client_link -> connection -> port, mailbox -> senders
 *
 * Call all of this on the loop's thread. */
#pragma once

#include "net/client_link/mailbox.h"

struct client_link;

struct client_link_options {
    const char *address;                /* "IP:PORT"; port 0 picks a free one */
    const struct link_keys *keys;       /* copied */
    const struct client_limits *limits; /* copied; NULL for the defaults */
};

/* NULL if it cannot listen. */
struct client_link *client_link_start(uv_loop_t *loop, const struct client_link_options *options,
                                      struct error *error);
/* Detach every world first. The link is freed once the loop has closed its handles. */
void client_link_stop(struct client_link *link);
/* "IP:PORT", as bound. */
const char *client_link_address(const struct client_link *link);
const struct client_counters *client_link_counters(struct client_link *link);
/* The socket's buffers keep their size. */
void client_link_set_limits(struct client_link *link, const struct client_limits *limits);

/* Lets clients log in to a world. Give the mailbox's `transport` to the world's engine. */
struct mailbox *client_link_attach(struct client_link *link, const struct mailbox_options *options);
/* Disconnects the world's clients and frees the mailbox. The engine must have finished with it. */
void client_link_detach(struct client_link *link, struct mailbox *world);
