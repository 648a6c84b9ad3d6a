/* A scenario's entities as a game would move them: walking, patrolling, panning and hunting. All
 * is in the world's coordinates. */
#pragma once

#include "scenario/journey.h"
#include "scenario/scenario.h"
#include "scenario/schemas.h"
#include "scenario/ways.h"

#include <percept/host.h>

/* An actor that goes by what it believes. hunts.c decides where. */
struct hunt {
    bool is_on, is_searching;
    uint64_t target;
    int64_t next_thought_us;
    int64_t arrived_us;     /* since when it has stood at the end of its way, or NEVER_US */
    struct vec3 last_known; /* that it last set out for; NaN at first */
    struct file_item source;
};

struct scenario_actor {
    uint64_t id;
    struct vec3 at, heading;
    /* A walk or a hunt is an errand. A patrol waits for it, and then goes on. */
    struct journey errand, patrol;
    struct gait errand_gait, patrol_gait;
    bool errand_turns, is_on_errand;
    struct hunt hunt;
    struct pan_fields pan;
    int64_t pan_start_us;
    double since_footstep;
    double footstep_db; /* of one that is due in this frame, or NaN */
};

/* Start with {.coordinates = ...}. */
struct actors {
    enum coordinates coordinates;
    bool has_walkable_surface; /* at any time */
    struct ways ways;
    ARRAY(struct scenario_actor) all;
    struct id_map by_id;
};

/* Moves and turns each actor to where it is at this time. Gives how many items that added. */
size_t actors_advance(struct actors *actors, int64_t time_us, percept_host *host);
/* Show it every step. Placing an entity ends its movements; so does removing it or downing it. */
bool actors_follow(struct actors *actors, const struct step *step, int64_t time_us,
                   struct error *error);
/* After the frame's steps, which may have removed an actor. Gives how many items that added. */
size_t actors_make_footsteps(struct actors *actors, percept_host *host);
void actors_free(struct actors *actors);

/* NULL if there is none such. */
struct scenario_actor *actors_find(const struct actors *actors, uint64_t id);
/* Sends it along these places at its errand's gait, in place of any errand that it is on. */
void actor_go(const struct actors *actors, struct scenario_actor *actor, const struct vec3 *places,
              size_t count, int64_t time_us);
