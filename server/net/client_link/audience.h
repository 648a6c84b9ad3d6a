/* A world's clients, as its own thread sees them: who is let in, and what each is due. It has no
 * sockets or threads, and the wall clock is an argument. All that it decides goes in `news`. */
#pragma once

#include "net/client_link/limits.h"
#include "net/client_link/mail.h"
#include "net/client_link/roster.h"
#include "sim/summaries/view.h"
#include "sim/world/frame.h"

/* A client that has a view: one that is logged in, is relayed, or asked for progress. */
struct seat {
    uint64_t client, session;
    struct token_claims claims; /* of the session, if there is one */
    struct wish wish;
    bool relay, progress;
    bool stale; /* its view needs work even without a frame */
    struct view view;
};

/* Start with a zeroed one, and set `limits`. */
struct audience {
    struct client_limits limits;
    struct roster roster;
    ARRAY(struct grant) pending; /* this frame's items */
    ARRAY(struct seat) seats;
    struct id_map by_client;
    struct interest_index interest_index;
    bool has_frame; /* in this epoch */
    struct bulletin news;
};

bool audience_apply(struct audience *audience, const struct item *item,
                    const struct world_view *world_view, uint64_t now_us, struct error *error);
/* After a frame: its removals, then its items, then the requests, then every view. */
void audience_publish(struct audience *audience, const struct world_view *world_view,
                      const request_array *requests, uint64_t now_us);
/* Between frames: the requests, and the views that they change. */
void audience_serve(struct audience *audience, const struct world_view *world_view,
                    const request_array *requests);
void audience_start_epoch(struct audience *audience, uint64_t epoch);
void audience_explain(const struct audience *audience, const struct world_view *world_view,
                      uint64_t client, uint64_t observer, uint64_t target, struct fact *facts);
void audience_free(struct audience *audience);
