/* The lines from an eye to a target's points, in one mesh's axes, against that mesh's facets.
 *
 * Take a point's height s above a facet's plane and its depth f inside one edge. Then
 * f(point) s(eye) - f(eye) s(point) is the depth inside that edge at which the line crosses the
 * plane, times the height that it falls. Each lane does this for one edge. A line is called a hit
 * or a miss only if it clears a tolerance that covers all rounding; the rest are in doubt. */
#pragma once

#include "sim/geometry/lanes.h"
#include "sim/geometry/scene_parts.h"

struct fan {
    quad eye;
    quad points[SIGHT_POINT_LIMIT];
    struct box ends;
    quad margins;    /* for the height, then for the three edges */
    float tolerance; /* of a height or a depth */
    unsigned count;
};

struct facet_planes {
    lanes x, y, z, offset;
};

/* Bits for the fan's points. */
struct verdict {
    unsigned hits, misses;
};

/* For heights and depths of points no further out than `reach`. */
LANES_INLINE float tolerance_within(const struct placement *placement, float reach)
{
    return placement->slack + (reach + placement->mesh->reach) * (24 * FLOAT_ROUNDING);
}

LANES_INLINE void fan_place(struct fan *fan, const struct placement *placement, struct vec3 eye,
                            const struct vec3 *points, unsigned count)
{
    quad from = quad_from(placement_apply(placement, eye));
    struct box ends = BOX_EMPTY;
    for (unsigned i = 0; i < count; i++) {
        fan->points[i] = quad_from(placement_apply(placement, points[i]));
        ends = box_with(ends, fan->points[i]);
    }
    float tolerance = tolerance_within(placement, box_reach(box_with(ends, from)));
    quad runs = quad_max(ends.most - from, from - ends.least);
    float edge = 1.5F * tolerance * (runs[0] + runs[1] + runs[2] + 2 * tolerance);
    fan->eye = from;
    fan->ends = ends;
    fan->margins = (quad){tolerance, edge, edge, edge};
    fan->tolerance = tolerance;
    fan->count = count;
}

/* A facet of one block fills both halves with it. */
LANES_INLINE struct facet_planes facet_load(const struct mesh *mesh, uint32_t facet)
{
    const struct facet_block *low = &mesh->blocks[facet / 2], *high = low + facet % 2;
    return (struct facet_planes){lanes_join(low->x, high->x), lanes_join(low->y, high->y),
                                 lanes_join(low->z, high->z),
                                 lanes_join(low->offset, high->offset)};
}

LANES_INLINE lanes planes_at(const struct facet_planes *planes, const quad *point)
{
    return lanes_add(lanes_add(lanes_mul(planes->x, lanes_all((*point)[0])),
                               lanes_mul(planes->y, lanes_all((*point)[1]))),
                     lanes_add(lanes_mul(planes->z, lanes_all((*point)[2])), planes->offset));
}

LANES_INLINE struct verdict fan_against(const struct fan *fan, const struct facet_planes *planes)
{
    lanes margins = lanes_join(fan->margins, fan->margins);
    lanes negative_margins = lanes_xor(margins, lanes_all(-0.0F));
    lanes at_eye = planes_at(planes, &fan->eye), height = lanes_firsts(at_eye);
    lanes side = lanes_signs(height);
    height = lanes_xor(height, side);
    struct verdict verdict = {0, 0};
    if (!(lanes_below(margins, height) & 1))
        return verdict;

    /* The first lanes come out as how far the point is beyond the plane. */
    lanes point_weights = lanes_with_firsts(height, lanes_all(0));
    lanes eye_weights = lanes_xor(lanes_with_firsts(at_eye, lanes_all(1)), side);
    for (unsigned i = 0; i < fan->count; i++) {
        lanes at_point = planes_at(planes, &fan->points[i]);
        lanes inside = lanes_sub(lanes_mul(at_point, point_weights),
                                 lanes_mul(eye_weights, lanes_firsts(at_point)));
        verdict.hits |= (unsigned)(lanes_below(margins, inside) == 0xff) << i;
        verdict.misses |= (unsigned)(lanes_below(inside, negative_margins) != 0) << i;
    }
    return verdict;
}

/* Every line from one box to another. */
struct corridor {
    quad centers[2], halves[2];
    float tolerance;
};

/* The most that each plane's function reaches in one of the corridor's boxes. */
LANES_INLINE lanes planes_most(const struct facet_planes *planes, const struct corridor *corridor,
                               int end)
{
    struct facet_planes sizes = {lanes_abs(planes->x), lanes_abs(planes->y), lanes_abs(planes->z),
                                 planes_at(planes, &corridor->centers[end])};
    return planes_at(&sizes, &corridor->halves[end]);
}

/* Looks for a plane with the facet on one side and both boxes on the other: the facet's own, or one
 * through an edge and along the corridor. Any mix a f + b s with a >= 0 is such a candidate. */
LANES_INLINE bool corridor_avoids(const struct corridor *corridor,
                                  const struct facet_planes *planes)
{
    lanes start = planes_at(planes, &corridor->centers[0]);
    lanes change = lanes_sub(planes_at(planes, &corridor->centers[1]), start);
    lanes rise = lanes_firsts(change), direction = lanes_signs(rise);
    lanes a = lanes_with_firsts(lanes_xor(rise, direction), lanes_all(0));
    lanes b = lanes_xor(lanes_with_firsts(change, lanes_all(1)),
                        lanes_with_firsts(direction, lanes_signs(start)));
    struct facet_planes mixed = {
        lanes_sub(lanes_mul(a, planes->x), lanes_mul(b, lanes_firsts(planes->x))),
        lanes_sub(lanes_mul(a, planes->y), lanes_mul(b, lanes_firsts(planes->y))),
        lanes_sub(lanes_mul(a, planes->z), lanes_mul(b, lanes_firsts(planes->z))),
        lanes_sub(lanes_mul(a, planes->offset), lanes_mul(b, lanes_firsts(planes->offset)))};
    lanes most = lanes_max(planes_most(&mixed, corridor, 0), planes_most(&mixed, corridor, 1));
    lanes margin = lanes_mul(lanes_add(a, lanes_abs(b)), lanes_all(-2 * corridor->tolerance));
    return lanes_below(most, margin) != 0;
}
