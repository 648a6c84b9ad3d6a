/* The lines from an eye to a target's points, in one mesh's axes, against that mesh's facets.
 *
 * Take the eye's height s above a facet's plane and its depth f inside one edge, and how much each
 * changes along a line. Then df s - f ds is the depth inside that edge at which the line crosses
 * the plane, times the height that it falls. Each lane does this for one edge. A line is called a
 * hit or a miss only if it clears a tolerance that covers all rounding; the rest are in doubt. */
#pragma once

#include "sim/geometry/lanes.h"
#include "sim/geometry/scene_parts.h"

/* A height or a depth is off by less than this share of the largest coordinate in it. */
#define PLANE_ROUNDING (16 * FLOAT_ROUNDING)

/* One placed mesh, as an eye has it. */
struct view {
    uint32_t slot_index, generation, instance;
    bool only_moves;
    bool is_wall; /* all of it is opaque to every line from this eye */
    const struct slot *slot;
    const struct mesh *mesh;
    quad eye;
    quad tolerance; /* of a height or a depth at the eye, in every lane */
    struct vec3 exact_eye;
    const struct placement *placement;
    struct placement nested;
};

struct fan {
    quad runs[SIGHT_POINTS_MAX]; /* from the eye to each point */
    struct box ends;             /* round those */
    quad margins;                /* for the height, then for the three edges */
    quad tolerance;              /* of a height or a depth on any of the lines, in every lane */
    unsigned count;
};

struct facet_planes {
    lanes x, y, z, offset;
};

/* Bits for the fan's points. */
struct verdict {
    unsigned hits, misses;
};

static inline bool material_hides(const struct material *material, const struct ray_filter *filter)
{
    return material->sight == 0 && (material->layers & filter->layers);
}

LANES_FUNCTION static void view_place(struct view *view, const struct scene *scene, struct vec3 eye,
                                      const struct ray_filter *filter, uint32_t slot,
                                      uint32_t instance)
{
    view->slot = &scene->slots.items[slot];
    view->slot_index = slot;
    view->generation = view->slot->generation;
    view->instance = instance;
    view->placement = &view->slot->placement;
    if (!view->placement->mesh) {
        view->nested = slot_instance_placement(view->slot, instance);
        view->placement = &view->nested;
    }
    view->only_moves = view->placement->only_moves;
    view->is_wall = view->slot->shape.owner == 0 && filter_takes_shape(filter, view->slot, slot) &&
                    view->slot->sole_material != NO_INDEX &&
                    material_hides(&scene->materials.items[view->slot->sole_material], filter);
    view->mesh = view->placement->mesh;
    view->exact_eye = placement_apply(view->placement, eye);
    view->eye = quad_from(view->exact_eye);
    float reach = quad_largest(quad_max(quad_abs(view->eye), quad_all(view->mesh->reach)));
    view->tolerance = quad_all(view->placement->slack + reach * PLANE_ROUNDING);
}

/* Here and below, `count` is the body's, so that a caller may make it a constant. */
LANES_INLINE void fan_place(struct fan *fan, const struct view *view, const struct vec3 *eye,
                            const struct sight_body *body, unsigned count)
{
    struct box ends = BOX_EMPTY;
    fan->count = count;
    for (unsigned i = 0; i < count; i++) {
        fan->runs[i] = __builtin_expect(view->only_moves, 1)
                           ? quad_between(eye, &body->points[i])
                           : quad_from(vec3_sub(placement_apply(view->placement, body->points[i]),
                                                view->exact_eye));
        ends = box_with(ends, fan->runs[i]);
    }
    quad sizes = quad_max(ends.most, -ends.least);
    quad length = quad_all(sizes[0]) + quad_all(sizes[1]) + quad_all(sizes[2]);
    fan->ends = ends;
    fan->tolerance = view->tolerance + length * PLANE_ROUNDING;
    fan->margins = fan->tolerance * ((length + fan->tolerance * 2) * (quad){0, 1.5F, 1.5F, 1.5F} +
                                     (quad){1, 0, 0, 0});
}

/* Boxes that surely hold the eye, and the points. */
LANES_INLINE struct box fan_eye(const struct fan *fan, const struct view *view)
{
    return box_widen((struct box){view->eye, view->eye}, fan->tolerance);
}

LANES_INLINE struct box fan_points(const struct fan *fan, const struct view *view)
{
    return box_widen((struct box){view->eye + fan->ends.least, view->eye + fan->ends.most},
                     fan->tolerance);
}

/* A facet of one block fills both halves with it. */
LANES_INLINE struct facet_planes facet_load(const struct mesh *mesh, uint32_t facet)
{
    const struct facet_block *low = &mesh->blocks[facet / 2], *high = low + facet % 2;
    return (struct facet_planes){lanes_join(low->x, high->x), lanes_join(low->y, high->y),
                                 lanes_join(low->z, high->z),
                                 lanes_join(low->offset, high->offset)};
}

LANES_INLINE lanes planes_along(const struct facet_planes *planes, const quad *run)
{
    return lanes_add(lanes_add(lanes_mul(planes->x, lanes_all((*run)[0])),
                               lanes_mul(planes->y, lanes_all((*run)[1]))),
                     lanes_mul(planes->z, lanes_all((*run)[2])));
}

LANES_INLINE lanes planes_at(const struct facet_planes *planes, const quad *point)
{
    return lanes_add(planes_along(planes, point), planes->offset);
}

/* What all of a fan's lines share against one facet. */
struct approach {
    lanes height; /* of the eye, on whichever side it is */
    lanes change_weights, fall_weights;
    lanes margins;
};

LANES_INLINE struct approach approach_of(const struct fan *fan, const struct view *view,
                                         const struct facet_planes *planes)
{
    lanes at_eye = planes_at(planes, &view->eye), side = lanes_signs(lanes_firsts(at_eye));
    lanes height = lanes_xor(lanes_firsts(at_eye), side);
    return (struct approach){height, lanes_with_firsts(height, lanes_all(0)),
                             lanes_xor(lanes_with_firsts(at_eye, lanes_all(1)), side),
                             lanes_join(fan->margins, fan->margins)};
}

/* The first lanes come out as how far the line falls, the others as at the top of this file. */
LANES_INLINE lanes crossing_of(const struct approach *approach, const struct facet_planes *planes,
                               const quad *run)
{
    lanes change = planes_along(planes, run);
    return lanes_sub(lanes_mul(change, approach->change_weights),
                     lanes_mul(approach->fall_weights, lanes_firsts(change)));
}

/* Whether every line surely hits. It has no branch to mispredict. */
LANES_INLINE bool fan_all_hit(const struct fan *fan, const struct view *view,
                              const struct facet_planes *planes, unsigned count)
{
    struct approach approach = approach_of(fan, view, planes);
    lanes least = lanes_all(INFINITY);
    for (unsigned i = 0; i < count; i++)
        least = lanes_min(least, crossing_of(&approach, planes, &fan->runs[i]));
    lanes heights = lanes_with_firsts(lanes_all(0), approach.height);
    return (lanes_below(lanes_add(heights, approach.margins), least) == 0xff) &
           lanes_below(approach.margins, approach.height);
}

LANES_INLINE struct verdict fan_against(const struct fan *fan, const struct view *view,
                                        const struct facet_planes *planes, unsigned count)
{
    struct approach approach = approach_of(fan, view, planes);
    struct verdict verdict = {0, 0};
    if (!(lanes_below(approach.margins, approach.height) & 1))
        return verdict;
    lanes heights = lanes_with_firsts(lanes_all(0), approach.height);
    lanes above = lanes_add(heights, approach.margins),
          below = lanes_sub(heights, approach.margins);
    for (unsigned i = count; i-- > 0;) {
        lanes crossing = crossing_of(&approach, planes, &fan->runs[i]);
        verdict.hits = verdict.hits * 2 + (lanes_below(above, crossing) == 0xff);
        verdict.misses = verdict.misses * 2 + (lanes_below(crossing, below) != 0);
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
