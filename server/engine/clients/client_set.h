/* Decides which clients a world lets in, and what each is due. Its `recipients` deliver that. */
#pragma once

#include "engine/clients/grant_table.h"
#include "engine/clients/light_gem.h"
#include "engine/clients/recipients.h"
#include "sim/summaries/view.h"
#include "sim/world/frame.h"

/* A client that has a view: one that is logged in, is relayed, or asked for progress. */
struct client_slot {
    uint64_t client, session;
    struct token_claims claims; /* of the session, if there is one */
    struct spectate_request asked;
    bool relay, progress;
    bool stale; /* its view needs work even without a frame */
    struct view view;
    struct light_gem gem;
};

/* Start with a zeroed one, and set `limits`. The time is that of `recipients`. */
struct client_set {
    const struct client_limits *limits;
    struct grant_table table;
    ARRAY(struct grant) pending; /* this frame's items */
    size_t pending_new;          /* how many of them grant a client that has no grant */
    ARRAY(struct client_slot) slots;
    struct id_map by_client;
    struct interest_index interest_index;
    bool has_frame; /* of the game's own, in this epoch */
    struct recipient_set recipients;
};

bool client_set_apply(struct client_set *clients, const struct item *item,
                      const struct world_view *world_view, struct error *error);
/* Applies a frame's removals and then its items. The table's `ended` then has the grants that the
 * host should hear of. A `replayed` frame is recovery's, and not the game's. */
void client_set_commit(struct client_set *clients, const struct world_view *world_view,
                       bool replayed);
/* After that: applies the messages, and updates every view. */
void client_set_publish(struct client_set *clients, const struct world_view *world_view,
                        const struct client_inbox *inbox);
/* Between frames: applies the messages, and updates the views that they change. */
void client_set_serve(struct client_set *clients, const struct world_view *world_view,
                      const struct client_inbox *inbox);
void client_set_start_epoch(struct client_set *clients, uint64_t epoch);
void client_set_explain(const struct client_set *clients, const struct world_view *world_view,
                        uint64_t client, uint64_t observer, uint64_t target, struct fact *facts);
void client_set_free(struct client_set *clients);
