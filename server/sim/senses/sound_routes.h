/* Finds the loudest way from a sound to an ear: straight, or by way of openings.
 *
 * Level falls with the logarithm of the whole length and with the sum of the losses, so no single
 * number ranks two half-finished routes. The search keeps, at each opening, every route that no
 * other beats on both counts. It runs once for a sound, only if some ear needs it, and stops where
 * no ear in the world could hear. */
#pragma once

#include "sim/world/world.h"

#define OPENING_LOSS_DB 3

struct sound {
    struct vec3 at;
    double loudness_db;
    const struct entity *source; /* or NULL */
    uint64_t key; /* not 0; the same for the same sound within one revision of the world */
};

/* A route as far as one opening. */
struct route_step {
    uint32_t opening;
    uint32_t previous; /* a step, or NO_INDEX */
    double length_m, loss_db;
    double damping; /* the loss, as the factor on length that would cost as much */
};

struct route {
    double level_db, length_m, loss_db;
    /* Valid until the router's next call. */
    const struct route_step *steps, *last; /* `last` is NULL for the straight way */
};

struct router;

struct router *router_create(void);
void router_destroy(struct router *router);
/* Drops what it found for a key, which may then name another sound. */
void router_forget(struct router *router, uint64_t key);

/* `quietest_db`: no ear in the world hears this. Routes through openings must beat `needed_db`. */
struct route router_find(struct router *router, const struct world *world,
                         const struct sound *sound, const struct entity *listener,
                         double quietest_db, double needed_db);

/* How far a sound goes before it has lost this much to distance. */
double carry_m(double spare_db);
struct ray_filter sound_filter(const struct world *world, const struct entity *source,
                               const struct entity *listener);
/* What passing an opening costs now. */
double opening_loss_db(const struct world *world, const struct opening *opening);
