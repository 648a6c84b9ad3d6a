/* What the walkable surface is made from: tiles of triangles, and links. A change marks the squares
 * that it touches, and a commit makes the cells of only those again. */
#pragma once

#include "sim/geometry/model.h"
#include "sim/walkable/walkable.h"

/* The ids of each origin are apart from the other's. */
enum tile_origin {
    TILE_PLACED,  /* by the verb `walkable` */
    TILE_OF_LEVEL /* baked into a level that the occluder with this id places */
};

struct walkable_tile {
    uint64_t id;
    enum tile_origin origin;
    /* Its baked surface is the tile, if it has one; else all its triangles are. */
    struct model *model;
    struct vec3 at, scale;
    struct quat rotation;
    /* As an occluder has them: the id whose uploads it follows, and while its model is NULL after a
     * restore, the mesh that it waits for. */
    uint64_t mesh_id;
    uint8_t awaited_hash[MODEL_HASH_BYTES];
    /* Set by tile_measure. */
    struct bounds bounds;
    double size_m2;
};

struct walkable_link {
    uint64_t id;
    struct vec3 from, to;
    bool both_ways;
    bool placed;      /* `ends` has been found since it was given */
    uint32_t ends[2]; /* cells, or NO_INDEX */
};

/* A set that remembers the order in which its squares came. */
struct square_set {
    square_array list;
    struct id_map members;
};

/* A zeroed one is empty. */
struct walkable_tiles {
    ARRAY(struct walkable_tile) all;
    struct id_map indices[2];          /* by origin, then id */
    ARRAY(struct walkable_link) links; /* by id */
    ARRAY(uint32_t) linked_cells;
    double size_m2; /* of all its tiles */
    struct square_set dirty;
    bool links_changed;
};

typedef void (*tile_visitor)(void *context, const struct vec3 corners[3]);

/* Visits each of its triangles, where the tile places it. */
void tile_visit(const struct walkable_tile *tile, tile_visitor visit, void *context);
/* Its size is its area from above, and a little for the length of each triangle, so that it bounds
 * the work of sampling slivers too. */
void tile_measure(struct walkable_tile *tile);
/* Whether two have the same mesh in the same place. */
bool tile_is_same_floor(const struct walkable_tile *a, const struct walkable_tile *b);

/* Each gives NULL if there is none such. */
const struct walkable_tile *tiles_find(const struct walkable_tiles *tiles, enum tile_origin origin,
                                       uint64_t id);
const struct walkable_link *tiles_find_link(const struct walkable_tiles *tiles, uint64_t id);

/* Adds or replaces one that has been measured and is within 100 km. It retains the model. The
 * other tiles keep their places in `all`. */
void tiles_put(struct walkable_tiles *tiles, const struct walkable_tile *tile);
void tiles_put_link(struct walkable_tiles *tiles, struct walkable_link link);
/* Each is false if there is none such. */
bool tiles_remove(struct walkable_tiles *tiles, enum tile_origin origin, uint64_t id);
bool tiles_remove_link(struct walkable_tiles *tiles, uint64_t id);

/* Brings the graph up to date. */
void tiles_commit(struct walkable_tiles *tiles, struct walkable *walkable);
void tiles_free(struct walkable_tiles *tiles);
