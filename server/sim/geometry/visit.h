/* A look's lines against the scene: its shapes, their instances and their meshes. */
#pragma once

#include "sim/geometry/search.h"

static void visit_solid(const struct scene *scene, struct look *look, const struct slot *slot)
{
    const struct material *material = &scene->materials.items[slot->sole_material];
    unsigned hits = 0;
    struct chord chord;
    for (unsigned segment = 0; segment < RAY_PACKET_WIDTH; segment++)
        if (look->open >> segment & 1 &&
            slot_meets_solid(slot, look->eye->at,
                             *segment_end(look->target->body, look->part, segment), &chord))
            hits |= 1U << segment;
    if (isnan(material->sight_per_m))
        look->open &= ~cross_material(scene, look, slot->sole_material, hits);
    else if (material->layers & look->eye->filter.layers)
        look->translucent |= hits;
}

/* In the world's axes if there is no placement. */
SIMD_INLINE struct shaft shaft_of_look(const struct look *look, const struct placement *placement)
{
    f32x4 eye = f32x4_from(placement ? placement_apply(placement, look->eye->at) : look->eye->at);
    struct aabb ends = AABB_EMPTY;
    for (unsigned segment = 0; segment < RAY_PACKET_WIDTH; segment++) {
        struct vec3 end = *segment_end(look->target->body, look->part, segment);
        ends = aabb_with(ends, f32x4_from(placement ? placement_apply(placement, end) : end));
    }
    f32x4 slack = f32x4_all(placement ? placement->slack : (float)SEGMENT_END_SLACK_M);
    return shaft_between(aabb_widen((struct aabb){eye, eye}, slack), aabb_widen(ends, slack));
}

SIMD_FUNCTION static void visit_instances(const struct scene *scene, struct sight_scratch *scratch,
                                          struct look *look, uint32_t index)
{
    const struct slot *slot = &scene->slots.items[index];
    struct shaft shaft = shaft_of_look(look, &slot->placement);
    struct traversal traversal;
    traversal_start(&traversal, &slot->shape.model->instances);
    for (unsigned count; look->open && (count = traversal_next(&traversal, &shaft)) > 0;)
        for (unsigned i = 0; i < count && look->open; i++)
            search(scene, scratch, look, (struct mesh_ref){index, traversal.leaves[i]});
}

SIMD_INLINE void visit_shape(const struct scene *scene, struct sight_scratch *scratch,
                             struct look *look, uint32_t index)
{
    const struct slot *slot = &scene->slots.items[index];
    if (!shape_counts(look->eye, look->target->body, slot, index))
        return;
    if (slot->shape.kind != SHAPE_MESH)
        visit_solid(scene, look, slot);
    else if (slot->placement.mesh)
        search(scene, scratch, look, (struct mesh_ref){index, 0});
    else
        visit_instances(scene, scratch, look, index);
}

SIMD_FUNCTION static void visit_scene(const struct scene *scene, struct sight_scratch *scratch,
                                      struct look *look)
{
    if (scene->sole_slot != NO_INDEX) {
        visit_shape(scene, scratch, look, scene->sole_slot);
        return;
    }
    struct shaft shaft = shaft_of_look(look, NULL);
    for (int tier = 0; tier < TLAS_TIERS; tier++) {
        struct traversal traversal;
        traversal_start(&traversal, &scene->tlas.bvhs[tier]);
        for (unsigned count; look->open && (count = traversal_next(&traversal, &shaft)) > 0;)
            for (unsigned i = 0; i < count && look->open; i++)
                visit_shape(scene, scratch, look, traversal.leaves[i]);
    }
}
