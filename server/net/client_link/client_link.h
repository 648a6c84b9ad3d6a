/* The daemon's link to players and spectators, over ENet or relayed by the host.
 *
 * A world's thread decides what each client may know; the loop thread delivers it. The two share
 * only a mailbox, so neither waits for the other. */
#pragma once

#include "base/facts.h"
#include "net/client_link/counters.h"
#include "net/client_link/limits.h"
#include "net/client_link/verbs.h"
#include "proto/host_link/keys.h"
#include "sim/summaries/world_view.h"
#include "sim/world/frame.h"

#include <uv.h>

struct client_link;
struct client_world;

/* --- On the loop thread --- */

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
const struct client_counters *client_link_counters(const struct client_link *link);
/* The socket's buffers keep their size. */
void client_link_set_limits(struct client_link *link, const struct client_limits *limits);

/* What the host must be told. It lasts for the call. */
struct client_report {
    int64_t time_us; /* of the last frame published */
    uint64_t mark;   /* the publish that this report completes, or 0 */
    /* Bytes for the game to carry. They may be dropped if the host is away or behind. */
    const struct client_relayed {
        uint64_t client;
        const unsigned char *bytes;
        size_t size;
    } * relayed;
    size_t relayed_count;
    /* One for each client that asked for `progress`, after every frame. */
    const struct client_progress {
        uint64_t client, sequence;
    } * progress;
    size_t progress_count;
};

struct client_world_options {
    const char *name;
    const uint8_t *match; /* LINK_MATCH_BYTES of them, copied */
    uint64_t epoch;
    /* Both are called on the loop thread, and must not detach the world. */
    void (*report)(void *context, const struct client_report *report);
    /* Asks for client_world_serve on the world's thread, so that a paused game takes logins. */
    void (*wake)(void *context);
    void *context;
};

struct client_world *client_world_attach(struct client_link *link,
                                         const struct client_world_options *options);
/* Disconnects its clients and frees it. The world's thread must have finished with it. */
void client_world_detach(struct client_world *world);
size_t client_world_client_count(const struct client_world *world);
/* Bytes that a relayed client gave the game. Bad ones are counted and dropped. */
void client_world_relay(struct client_world *world, uint64_t client, const void *bytes,
                        size_t size);

/* --- On the world's thread --- */

/* Checks an item whose verb client_verb knows, and holds it for the next publish. */
bool client_world_apply(struct client_world *world, const struct item *item,
                        const struct world_view *world_view, struct error *error);
/* Call after every frame, once its result is on its way to the host. A `mark` other than 0
 * always comes back in a report. */
void client_world_publish(struct client_world *world, const struct world_view *world_view,
                          uint64_t mark);
/* Call between frames, when woken. */
void client_world_serve(struct client_world *world, const struct world_view *world_view);

/* Appends the grants and revocations, for a checkpoint. */
void client_world_save(const struct client_world *world, byte_array *bytes);
/* Merges saved ones with the present ones and starts `epoch`. Changes nothing on failure. */
bool client_world_restore(struct client_world *world, const void *bytes, size_t size,
                          uint64_t epoch, struct error *error);

/* Adds a map "client" to `facts`: `id`, `sent`, `reason` and a one-line `text`. */
void client_world_explain(struct client_world *world, const struct world_view *world_view,
                          uint64_t client, uint64_t observer, uint64_t target, struct fact *facts);
