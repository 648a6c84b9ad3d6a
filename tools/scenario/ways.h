/* Finding a way over a scenario's walkable surface, as a game's own navigation would. It knows
 * nothing of doors. Positions are in glTF metres. */
#pragma once

#include "sim/walkable/tiles.h"

typedef ARRAY(struct vec3) way_array;

/* A zeroed one has no surface. */
struct ways {
    struct walkable_tiles tiles;
    struct walkable walkable;
};

/* Takes the model's baked surface, where it lies, in place of any before it. */
void ways_take_surface(struct ways *ways, struct model *model);
/* Replaces `corners` with those of a short way that ends on the floor at `to`, or as near to it as
 * can be reached. False if `from` is not on the surface. */
bool ways_find(const struct ways *ways, struct vec3 from, struct vec3 to, way_array *corners);
void ways_free(struct ways *ways);
