/* Tests one segment against a facet in floats, and says from which side it crosses. It is the test
 * of sight/ray_packet.h for one segment, with the tolerances that docs/ray-kernel.md derives. */
#pragma once

#include "sim/geometry/facet_planes.h"
#include "sim/geometry/scene_parts.h"

/* A segment in the space of one placed mesh. */
struct mesh_space_segment {
    f32x4 start, run;
    float tolerance; /* bounds the error of a height or a depth anywhere along it */
    float margin;    /* and this, the error of a clearance */
};

/* A polygon of two blocks is crossed as the lesser of their two answers. */
enum crossing {
    CROSSING_NONE,
    CROSSING_UNCERTAIN,
    CROSSING_FRONT,
    CROSSING_BACK
};

SIMD_INLINE struct mesh_space_segment mesh_space_segment_of(const struct placement *placement,
                                                            struct vec3 from, struct vec3 to)
{
    struct vec3 start = placement_apply(placement, from);
    struct mesh_space_segment segment = {
        f32x4_from(start), f32x4_from(vec3_sub(placement_apply(placement, to), start))};
    f32x4 sizes = f32x4_abs(segment.run);
    float length = sizes[0] + sizes[1] + sizes[2];
    float reach = f32x4_largest(f32x4_max(f32x4_abs(segment.start), f32x4_all(placement->reach)));
    segment.tolerance = placement->slack + (reach + length) * PLANE_ROUNDING;
    segment.margin = segment.tolerance * (length + 2 * segment.tolerance) * 1.5F;
    return segment;
}

SIMD_INLINE enum crossing block_crossing(const struct mesh_space_segment *segment,
                                         const struct facet_block *block)
{
    const unsigned edge_lanes = 0xe;
    f32x4 start = segment->start, run = segment->run;
    f32x4 at_start =
        block->x * start[0] + block->y * start[1] + block->z * start[2] + block->offset;
    f32x4 change = block->x * run[0] + block->y * run[1] + block->z * run[2];
    float height = fabsf(at_start[0]), rise = copysignf(1, at_start[0]) * change[0];
    if (height <= segment->tolerance)
        return CROSSING_UNCERTAIN;
    f32x4 clearances = change * height - at_start * rise;
    if ((height + rise > segment->tolerance) |
        ((f32x4_bits(clearances < -segment->margin) & edge_lanes) != 0))
        return CROSSING_NONE;
    if (height + rise >= -segment->tolerance ||
        (f32x4_bits(clearances > segment->margin) & edge_lanes) != edge_lanes)
        return CROSSING_UNCERTAIN;
    return at_start[0] > 0 ? CROSSING_FRONT : CROSSING_BACK;
}

/* Gives a crossing for each of twins. The second is CROSSING_NONE for any other facet. */
SIMD_INLINE void facet_crossings(const struct mesh_space_segment *segment,
                                 const struct facet_block *blocks, uint32_t facet,
                                 enum crossing crossings[2])
{
    const struct facet_block *block = &blocks[facet / FACET_KINDS];
    enum crossing first = block_crossing(segment, block), second = CROSSING_NONE;
    if (facet_is_twins(facet)) {
        second = block_crossing(segment, block + 1);
    } else if (facet % 2 && first != CROSSING_NONE) {
        enum crossing rest = block_crossing(segment, block + 1);
        first = rest < first ? rest : first;
    }
    crossings[0] = first;
    crossings[1] = second;
}
