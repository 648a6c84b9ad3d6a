/* A facet's planes in vector lanes, for the float tests. docs/ray-kernel.md derives their errors.
 */
#pragma once

#include "sim/geometry/f32x8.h"
#include "sim/geometry/mesh.h"

/* Evaluating a plane in floats is off by less than this fraction of the largest coordinate
 * involved. The roundings add up to 8√3, or 13.9, times FLOAT_ROUNDING. */
#define PLANE_ROUNDING (16 * FLOAT_ROUNDING)

/* Lanes 0 and 4 hold a face's plane, and the others hold its edges'. */
struct facet_planes {
    f32x8 x, y, z, offset;
    bool twins;
};

/* A facet of one block fills both halves with it. */
SIMD_INLINE struct facet_planes facet_load(const struct facet_block *blocks, uint32_t facet)
{
    const struct facet_block *low = &blocks[facet / FACET_KINDS], *high = low + facet % 2;
    return (struct facet_planes){f32x8_join(low->x, high->x), f32x8_join(low->y, high->y),
                                 f32x8_join(low->z, high->z), f32x8_join(low->offset, high->offset),
                                 facet_is_twins(facet)};
}

SIMD_INLINE f32x8 planes_along(const struct facet_planes *planes, const f32x4 *run)
{
    return f32x8_mul_add(
        planes->z, f32x8_all((*run)[2]),
        f32x8_mul_add(planes->y, f32x8_all((*run)[1]), f32x8_mul(planes->x, f32x8_all((*run)[0]))));
}

SIMD_INLINE f32x8 planes_at(const struct facet_planes *planes, const f32x4 *point)
{
    return f32x8_mul_add(
        planes->z, f32x8_all((*point)[2]),
        f32x8_mul_add(planes->y, f32x8_all((*point)[1]),
                      f32x8_mul_add(planes->x, f32x8_all((*point)[0]), planes->offset)));
}

SIMD_INLINE f32x8 planes_at_floats(const struct facet_planes *planes, const float *point)
{
    return f32x8_mul_add(
        planes->z, f32x8_all(point[2]),
        f32x8_mul_add(planes->y, f32x8_all(point[1]),
                      f32x8_mul_add(planes->x, f32x8_all(point[0]), planes->offset)));
}
