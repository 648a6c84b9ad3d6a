/* One world's players and spectators: who is let in, what each may know, and the packets that tell
 * them. One thread at a time may call it.
 *
 *     client_world -> client_set -> grant_table, sim/summaries
 *                                -> recipients -> delivery
 *
 * It serves relayed clients by itself. Clients with connections of their own need a transport. */
#pragma once

#include "base/facts.h"

#include "engine/clients/verbs.h"
#include "engine/services.h"
#include "engine/wire/events.h"
#include "proto/host_link/host_link.pb-c.h"
#include "sim/summaries/world_view.h"
#include "sim/world/frame.h"

struct client_world;

struct client_world_setup {
    const uint8_t *match; /* LINK_MATCH_BYTES of them, copied; NULL for zeros */
    uint64_t epoch;
    const struct client_limits *limits;     /* copied; NULL for the defaults */
    const struct engine_services *services; /* borrowed, for both clocks and the transport */
    /* Takes a Relay or a Progress for the host. A Relay may be dropped, as a datagram may. */
    void (*respond)(void *context, const HostLink__Response *response);
    void *context;
};

struct client_world *client_world_create(const struct client_world_setup *setup);
void client_world_destroy(struct client_world *world);

/* Checks an item whose verb client_verb knows, and holds it for the next commit. */
bool client_world_apply(struct client_world *world, const struct item *item,
                        const struct world_view *world_view, struct error *error);
/* Holds what relayed clients gave the game, for the next publish or serve. */
void client_world_relay(struct client_world *world, const HostLink__Relay *relay);
/* Call after every step. It applies the frame's grants, and adds an event for each that has ended.
 * A `replayed` frame is one that the host's library made, to recover the world. */
void client_world_commit(struct client_world *world, const struct world_view *world_view,
                         bool replayed, struct event_writer *events);
/* Call after that, once the frame's result is on its way to the host. A `mark` other than 0 always
 * comes back as the sequence of a Progress. */
void client_world_publish(struct client_world *world, const struct world_view *world_view,
                          uint64_t mark);
/* Call between frames, so that a paused game still takes logins and resends lost packets. */
void client_world_serve(struct client_world *world, const struct world_view *world_view);

/* Appends the grants and revocations, for a checkpoint. */
void client_world_save(const struct client_world *world, byte_array *bytes);
/* Merges saved ones with the present ones and starts `epoch`. Changes nothing on failure. */
bool client_world_restore(struct client_world *world, const void *bytes, size_t size,
                          uint64_t epoch, struct error *error);

/* For when time has gone back: clients forget what they hold, and are sent it all again. */
void client_world_start_epoch(struct client_world *world, uint64_t epoch);

/* Adds a map "client" to `facts`: `id`, `sent`, `reason` and a one-line `text`. */
void client_world_explain(struct client_world *world, const struct world_view *world_view,
                          uint64_t client, uint64_t observer, uint64_t target, struct fact *facts);
