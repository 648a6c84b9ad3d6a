/* One mesh made ready for rays: a BVH over facets. A facet is a flat convex polygon or a pair of
 * triangles, stored as planes for the float test. It keeps its triangles for the exact test. */
#pragma once

#include "sim/geometry/bvh.h"
#include "sim/geometry/level.h"

/* A facet is named by its first block × FACET_KINDS, plus its kind. */
enum facet_kind {
    FACET_TRIANGLE = 0, /* one block; odd kinds have two */
    FACET_POLYGON = 1,  /* flat and convex: both blocks start with its plane */
    FACET_TWINS = 3,    /* two triangles close together, as on terrain: a block each */
    FACET_KINDS = 4
};

/* Four planes in one cache line: a face's own and three of its edges'. A triangle too thin to
 * have a plane is all zeros, so that every ray is uncertain about it and takes the exact test. */
struct facet_block {
    _Alignas(64) f32x4 x;
    f32x4 y, z, offset;
};

struct facet_mesh {
    struct bvh bvh;
    struct facet_block *blocks;
    float reach; /* its largest coordinate */
    float slack; /* how far its triangles may stray from their facets' planes */
    uint32_t facet_count, block_count;

    const struct level_mesh *source;
    struct bounds bounds;
    uint32_t *triangles;       /* grouped by facet */
    uint32_t *block_triangles; /* where each block's facet starts in those, and then their end */
    uint32_t *block_parts;
    ARRAY(uint32_t) parts; /* those that it uses, in ascending order */
    void *block_memory;
};

/* Borrows `source`. */
void mesh_build(struct facet_mesh *mesh, const struct level_mesh *source);
void mesh_free(struct facet_mesh *mesh);

static inline bool facet_is_twins(uint32_t facet)
{
    return facet & (FACET_TWINS ^ FACET_POLYGON);
}

static inline const uint32_t *facet_begin(const struct facet_mesh *mesh, uint32_t facet)
{
    return mesh->triangles + mesh->block_triangles[facet / FACET_KINDS];
}

static inline const uint32_t *facet_end(const struct facet_mesh *mesh, uint32_t facet)
{
    return mesh->triangles + mesh->block_triangles[facet / FACET_KINDS + 1 + facet % 2];
}

static inline uint32_t facet_part(const struct facet_mesh *mesh, uint32_t facet)
{
    return mesh->block_parts[facet / FACET_KINDS];
}

static inline void facet_prefetch(const struct facet_block *blocks, uint32_t facet)
{
    __builtin_prefetch(&blocks[facet / FACET_KINDS]);
    __builtin_prefetch(&blocks[facet / FACET_KINDS + facet % 2]);
}
