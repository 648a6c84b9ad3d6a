/* Geometry as plain data: what importers make, cooked files hold and the ray kernel is built from.
 * In glTF axes and metres; a triangle's front is the side from which it runs counter-clockwise. */
#pragma once

#include "base/array.h"
#include "base/error.h"
#include "base/vec.h"

#include <stdint.h>

enum {
    LEVEL_TRIANGLE_LIMIT = 50000000, /* stored ones: an instance does not count again */
    LEVEL_VERTEX_LIMIT = 150000000,
    LEVEL_INSTANCE_LIMIT = 4000000, /* and as many meshes and parts */
    /* Each named instance counts once for every part of its mesh. */
    LEVEL_SURFACE_LIMIT = 64000000,
    /* How far from the origin a placed vertex may be on any axis. Floats are 8 mm apart there. */
    LEVEL_EXTENT_LIMIT_M = 100000
};

/* The triangles that share an object name and a material name. Either may be "". */
struct level_part {
    char *object;
    char *material;
};

struct level_vertex {
    float x, y, z;
};

struct level_triangle {
    uint32_t corners[3];
    uint32_t part;
};

struct level_mesh {
    ARRAY(struct level_vertex) vertices;
    ARRAY(struct level_triangle) triangles;
};

/* Only instances are in the level. What is placed once belongs in one merged mesh, so that shared
 * edges stay shared and rays traverse one BVH. */
struct level_instance {
    double matrix[3][4]; /* rows: x' = m[0][0] x + m[0][1] y + m[0][2] z + m[0][3]; may mirror */
    uint32_t mesh;
    char *name; /* stands in for its parts' object names, or NULL */
};

/* Owns all that it points to. A zeroed one is empty. */
struct level {
    ARRAY(struct level_part) parts;
    ARRAY(struct level_mesh) meshes;
    ARRAY(struct level_instance) instances;
    /* Its baked walkable surface, which may be empty. Rays never meet it, and it has no parts. */
    struct level_mesh walkable;
};

static inline struct vec3 level_vertex_at(const struct level_mesh *mesh, uint32_t vertex)
{
    struct level_vertex at = mesh->vertices.items[vertex];
    return (struct vec3){at.x, at.y, at.z};
}

/* Indices in range, numbers finite, matrices invertible, all within the stated limits. */
bool level_check(const struct level *level, struct error *error);
/* Instances counted. */
uint64_t level_triangle_count(const struct level *level);
/* Of its baked surface, as seen from above. */
double level_walkable_m2(const struct level *level);
/* False if it has no triangle. */
bool level_bounds(const struct level *level, struct vec3 *min, struct vec3 *max);
void level_free(struct level *level);
