/* The inside of a scene, for the ray queries. */
#pragma once

#include "base/cpu.h"
#include "sim/geometry/model_parts.h"
#include "sim/geometry/scene.h"
#include "sim/geometry/segment.h"
#include "sim/geometry/tlas.h"

/* The transform from the world into the space of a solid, a model or one of its meshes. */
struct placement {
    const struct facet_mesh *mesh; /* if it leads into one */
    float slack;                   /* the mesh's slack plus a segment's end slack, in local units */
    bool is_translation;
    struct affine to_local;
};

struct slot {
    bool used;
    uint32_t sole_material; /* if all of it has one, else NO_INDEX */
    uint64_t generation; /* the scene's when its model came or went; older cache entries are void */
    /* For a model of one instance, straight into that mesh. */
    struct placement placement;
    struct shape shape;
};

struct scene {
    ARRAY(struct slot) slots;
    ARRAY(struct material) materials;
    struct tlas tlas;
    uint64_t generation;
    size_t shape_count;
    uint32_t sole_slot; /* if there is only one shape, else NO_INDEX */
    uint32_t slot_xor;  /* the exclusive or of the slots in use */
    bool sole_mesh;     /* that shape is a model of one instance */
    bool avx2;
};

static inline bool filter_has_more_owner(const struct ray_filter *filter, uint64_t owner)
{
    for (const uint64_t *each = filter->more_owners; each && *each; each++)
        if (*each == owner)
            return true;
    return false;
}

static inline bool filter_takes_shape(const struct ray_filter *filter, const struct slot *slot,
                                      uint32_t index)
{
    uint64_t owner = slot->shape.owner;
    return index != filter->slots[0] && index != filter->slots[1] &&
           (owner == 0 || (owner != filter->owners[0] && owner != filter->owners[1] &&
                           owner != filter->owners[2] && !filter_has_more_owner(filter, owner)));
}

static inline struct vec3 placement_apply(const struct placement *placement, struct vec3 point)
{
    const double(*m)[4] = placement->to_local.m;
    return placement->is_translation ? vec3_add(point, (struct vec3){m[0][3], m[1][3], m[2][3]})
                                     : affine_point(&placement->to_local, point);
}

/* The placement of one instance of a model that has several. */
struct placement slot_instance_placement(const struct slot *slot, uint32_t instance);
uint16_t slot_mapped_material(const struct slot *slot, uint32_t instance, uint32_t facet);

static inline uint16_t slot_facet_material(const struct slot *slot, uint32_t instance,
                                           uint32_t facet)
{
    return slot->sole_material != NO_INDEX ? (uint16_t)slot->sole_material
                                           : slot_mapped_material(slot, instance, facet);
}

bool slot_meets_solid(const struct slot *slot, struct vec3 from, struct vec3 to,
                      struct chord *chord);

/* The exact test: whether the segment hits one of a facet's triangles. */
bool trace_hits_facet(const struct slot *slot, uint32_t instance, uint32_t facet, struct vec3 from,
                      struct vec3 to);
/* The exact transmittance, from every crossing. */
double trace_sight(const struct scene *scene, struct vec3 from, struct vec3 to,
                   const struct ray_filter *filter);
