/* A scenario's players and spectators: real clients, over ENet or relayed. */
#pragma once

#include "cli/command.h"
#include "scenario/scenario.h"

#include <jansson.h>
#include <percept/client.h>
#include <percept/host.h>

struct member {
    const struct scenario_client *plan;
    bool relayed; /* by its plan, or because the world is in this process */
    /* A late ENet client's first lines are printed with the next frame's, so its relayed stand-in
     * keeps them until then. */
    bool holds_lines;
    percept_client *client; /* NULL until it joins */
    bool has_left;
    bool has_goal; /* whether the host has heard how far this frame takes it */
    uint64_t goal;
    double light;          /* in its last `light` line */
    ARRAY(json_t *) lines; /* of the frame so far */
};

struct members {
    percept_host *host;
    const char *daemon; /* the host link's address */
    struct member *all;
    size_t count;
};

void members_init(struct members *members, const struct scenario *scenario, percept_host *host,
                  const char *daemon);
void members_free(struct members *members);

/* Adds the member's `client` item to the open frame, and logs it in. */
enum exit_status members_join(struct members *members, struct member *member, struct error *error);
/* Removing a player's entity revokes a player that is not persistent, so it is no longer waited
 * for. */
void members_remove_entity(struct members *members, uint64_t entity);

/* Takes a PERCEPT_EVENT_RELAY or a PERCEPT_EVENT_PROGRESS. */
void members_take(struct members *members, const percept_event *event);
/* Serves each ENet client, waiting a moment for any that is behind its goal. */
enum exit_status members_poll(struct members *members, struct error *error);
/* A member that does not yet have all of the last frame's summaries, or NULL. */
const struct member *members_laggard(const struct members *members);
/* Ends the frame: a list of its `summary` and `light` lines, by client and then by observer. */
json_t *members_collect(struct members *members, int64_t time_us);
