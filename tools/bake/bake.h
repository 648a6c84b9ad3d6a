/* Bakes a walkable surface from a level's geometry, with Recast. All is in glTF metres. */
#pragma once

#include "base/error.h"
#include "sim/geometry/affine.h"
#include "sim/geometry/scene_parts.h"

/* Who the surface is for. */
struct bake_agent {
    double radius_m, height_m, step_m, slope_deg;
};

/* A person who can squeeze through a doorway of 70 cm, which sound should get through too. */
#define BAKE_PERSON ((struct bake_agent){0.2, 1.8, 0.5, 50})

struct bake_triangle {
    struct vec3 corners[3]; /* counter-clockwise from the front */
};

/* What stands in the level. A zeroed one is empty. */
struct bake_input {
    ARRAY(struct bake_triangle) triangles;
    ARRAY(const struct slot *) solids; /* borrowed: nothing can stand inside one */
};

/* Whether an instance's triangles of this part count. */
typedef bool (*bake_filter)(const void *context, uint32_t instance, uint32_t part);

/* `filter` may be NULL. Fails if there would be too many triangles. */
bool bake_add_level(struct bake_input *input, const struct level *level,
                    const struct affine *placement, bake_filter filter, const void *context,
                    struct error *error);
/* Replaces `surface`. Fails if nowhere is walkable, or if this build has no Recast. */
bool bake_surface(const struct bake_input *input, const struct bake_agent *agent,
                  struct level_mesh *surface, struct error *error);
void bake_input_free(struct bake_input *input);
