/* The inside of a model, for the ray queries. */
#pragma once

#include "sim/geometry/mesh.h"
#include "sim/geometry/model.h"

#include <stdatomic.h>

struct model {
    struct level level;
    struct facet_mesh *meshes;
    struct bvh instances;    /* those with a triangle */
    struct affine *inverses; /* for each instance */
    /* The level's parts are the first surfaces. Each named instance adds one for each part of its
     * mesh; this is where each instance's start, and then where they end. */
    uint32_t *first_surfaces;
    struct bounds bounds;
    uint8_t hash[MODEL_HASH_BYTES];
    atomic_size_t references;
};

static inline const struct facet_mesh *model_mesh(const struct model *model, uint32_t instance)
{
    return &model->meshes[model->level.instances.items[instance].mesh];
}

size_t model_surface_of(const struct model *model, uint32_t instance, uint32_t part);
