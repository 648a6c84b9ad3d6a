/* What the host has put in the way of sight and sound, and the openings that let sound round. */
#pragma once

#include "base/settings.h"
#include "sim/geometry/scene.h"
#include "sim/world/grid.h"

struct world;

/* A mesh in use in this world, with its surfaces' materials, shared by all that place it. */
struct placed_model {
    struct model *model;
    uint16_t *surface_materials;
    size_t users;
};

struct occluder {
    uint64_t id; /* 0 in a free slot */
    char *name;  /* or NULL */
    struct shape shape;
    /* A mesh follows the uploads to this id. It is 0 once the game has released the id. */
    uint64_t mesh_id;
    /* What a checkpoint had here, while that mesh is missing. */
    uint8_t awaited_hash[MODEL_HASH_BYTES];
    bool enabled;
    bool movable;     /* a door: the walkable surface runs under it */
    bool has_changed; /* since it was placed: a door, say, and not a wall */
    bool is_door;     /* true if it ever was, so that false can skip a search */
};

/* What an `occluder` item fills, and what a checkpoint stores. */
struct occluder_settings {
    struct occluder occluder;
    const char *material;
    uint64_t mesh;
    struct field hull_points;
};

struct opening {
    uint64_t id, door;
    struct vec3 at;
};

struct occluders {
    ARRAY(struct occluder) all; /* by the scene's slot */
    struct id_map slots;
    slot_array free_slots;
    ARRAY(struct placed_model) models;
    struct id_map model_indices; /* by address */

    ARRAY(struct opening) openings; /* by id */
    struct grid opening_grid;
    bool openings_changed;
    /* Rises whenever a static occluder may have stopped blocking the line between two openings, so
     * that cached blocked lines are dropped. */
    uint64_t revision;
    uint64_t edits; /* rises with any change to occluders, materials or openings */
};

extern const struct settings_table occluder_table, opening_table;

/* Whether it is a mesh that has not been uploaded since a restore. It blocks nothing meanwhile. */
static inline bool occluder_awaits_mesh(const struct occluder *occluder)
{
    return occluder->shape.kind == SHAPE_MESH && !occluder->shape.model;
}

/* Whether rays can meet it. */
static inline bool occluder_stands(const struct occluder *occluder)
{
    const struct model *model = occluder->shape.model;
    return occluder->enabled && !occluder_awaits_mesh(occluder) &&
           (!model || level_triangle_count(model_level(model)) > 0);
}

/* NULL if there is none. */
struct occluder *occluder_find(const struct occluders *occluders, uint64_t id);
/* Adds or replaces one that has been checked. It copies the name, retains the model and takes over
 * the hull. */
void occluder_put(struct world *world, struct occluder occluder);
/* Gives the shape the hull of these checked vectors. It does not free an old hull; occluder_put
 * does. */
bool shape_set_hull(struct shape *shape, const struct field *points, enum coordinates coordinates,
                    struct error *error);
void occluders_disown(struct world *world, uint64_t owner);
void occluders_commit(struct world *world);
void occluders_free(struct occluders *occluders);

/* What to call the thing that a ray met: the object in a mesh, else the occluder. */
const char *ray_hit_name(const struct world *world, const struct ray_hit *ray_hit,
                         struct arena *arena);
