/* Tests a query's segments against everything in the scene: the TLAS gives shapes, a model's BVH
 * gives instances, and each mesh is then searched. Solids are tested exactly, and are never
 * cached. */
#pragma once

#include "sim/geometry/sight/mesh_search.h"

static void search_solid(const struct scene *scene, struct los_query *query,
                         const struct slot *slot)
{
    const struct material *material = &scene->materials.items[slot->sole_material];
    unsigned hits = 0;
    struct chord chord;
    for (unsigned segment = 0; segment < RAY_PACKET_WIDTH; segment++)
        if (query->open >> segment & 1 &&
            slot_meets_solid(slot, query->eye->at,
                             *segment_end(query->target->body, query->part, segment), &chord))
            hits |= 1U << segment;
    if (isnan(material->sight_per_m))
        query->open &= ~cross_material(scene, query, slot->sole_material, hits);
    else if (material->layers & query->eye->filter.layers)
        query->translucent |= hits;
}

/* The shaft round a query's segments, in the placement's space, or in the world's if that is
 * NULL. */
SIMD_INLINE struct shaft shaft_of_query(const struct los_query *query,
                                        const struct placement *placement)
{
    f32x4 eye = f32x4_from(placement ? placement_apply(placement, query->eye->at) : query->eye->at);
    struct aabb ends = AABB_EMPTY;
    for (unsigned segment = 0; segment < RAY_PACKET_WIDTH; segment++) {
        struct vec3 end = *segment_end(query->target->body, query->part, segment);
        ends = aabb_with(ends, f32x4_from(placement ? placement_apply(placement, end) : end));
    }
    f32x4 slack = f32x4_all(placement ? placement->slack : (float)SEGMENT_END_SLACK_M);
    return shaft_between(aabb_widen((struct aabb){eye, eye}, slack), aabb_widen(ends, slack));
}

SIMD_FUNCTION static void search_instances(const struct scene *scene, struct sight_scratch *scratch,
                                           struct los_query *query, uint32_t index)
{
    const struct slot *slot = &scene->slots.items[index];
    struct shaft shaft = shaft_of_query(query, &slot->placement);
    struct traversal traversal;
    traversal_start(&traversal, &slot->shape.model->instances);
    for (unsigned count; query->open && (count = traversal_next(&traversal, &shaft)) > 0;)
        for (unsigned i = 0; i < count && query->open; i++)
            search_mesh(scene, scratch, query, (struct mesh_ref){index, traversal.leaves[i]});
}

SIMD_INLINE void search_shape(const struct scene *scene, struct sight_scratch *scratch,
                              struct los_query *query, uint32_t index)
{
    const struct slot *slot = &scene->slots.items[index];
    if (!shape_counts(query->eye, query->target->body, slot, index))
        return;
    if (slot->shape.kind != SHAPE_MESH)
        search_solid(scene, query, slot);
    else if (slot->placement.mesh)
        search_mesh(scene, scratch, query, (struct mesh_ref){index, 0});
    else
        search_instances(scene, scratch, query, index);
}

SIMD_FUNCTION static void search_scene(const struct scene *scene, struct sight_scratch *scratch,
                                       struct los_query *query)
{
    if (scene->sole_slot != NO_INDEX) {
        search_shape(scene, scratch, query, scene->sole_slot);
        return;
    }
    struct shaft shaft = shaft_of_query(query, NULL);
    for (int tier = 0; tier < TLAS_TIERS; tier++) {
        struct traversal traversal;
        traversal_start(&traversal, &scene->tlas.bvhs[tier]);
        for (unsigned count; query->open && (count = traversal_next(&traversal, &shaft)) > 0;)
            for (unsigned i = 0; i < count && query->open; i++)
                search_shape(scene, scratch, query, traversal.leaves[i]);
    }
}
