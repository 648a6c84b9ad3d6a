/* Three lines from an eye to a target, in one mesh's axes, against that mesh's facets.
 *
 * Take the eye's height s above a facet's plane and its depth f inside one edge, and how much each
 * changes along a line. Then df s - f ds is the depth inside that edge at which the line crosses
 * the plane, times the height that it falls. Each lane does this for one edge. A line is called a
 * hit or a miss only if it clears a tolerance that covers all rounding; the rest are in doubt. */
#pragma once

#include "sim/geometry/lanes.h"
#include "sim/geometry/look_parts.h"

/* A height or a depth is off by less than this share of the largest coordinate in it. */
#define PLANE_ROUNDING (16 * FLOAT_ROUNDING)

/* One placed mesh, as an eye has it. */
struct view {
    struct mesh_name name;
    bool is_wall; /* all of it is opaque to every line from this eye */
    const struct slot *slot;
    const struct facet_block *blocks;
    quad eye;
    quad tolerance; /* of a height or a depth at the eye, in every lane */
    struct vec3 exact_eye;
    const struct placement *placement;
    struct placement nested;
};

struct facet_planes {
    lanes x, y, z, offset;
};

/* Bits for the fan's lines. */
struct verdict {
    unsigned hits, misses;
};

static inline bool material_hides(const struct material *material, const struct ray_filter *filter)
{
    return material->sight == 0 && (material->layers & filter->layers);
}

LANES_FUNCTION static void view_place(struct view *view, const struct scene *scene,
                                      const struct sight_eye *eye, struct mesh_name name)
{
    const struct slot *slot = view->slot = &scene->slots.items[name.slot];
    view->name = name;
    view->placement = &slot->placement;
    if (!slot->placement.mesh) {
        view->nested = slot_instance_placement(slot, name.instance);
        view->placement = &view->nested;
    }
    view->is_wall = slot->shape.owner == 0 && filter_takes_shape(&eye->filter, slot, name.slot) &&
                    slot->sole_material != NO_INDEX &&
                    material_hides(&scene->materials.items[slot->sole_material], &eye->filter);
    const struct mesh *mesh = view->placement->mesh;
    view->blocks = mesh->blocks;
    view->exact_eye = placement_apply(view->placement, eye->at);
    view->eye = quad_from(view->exact_eye);
    float reach = quad_largest(quad_max(quad_abs(view->eye), quad_all(mesh->reach)));
    view->tolerance = quad_all(view->placement->slack + reach * PLANE_ROUNDING);
}

LANES_INLINE struct fan fan_of(const struct view *view, const struct sight_eye *eye,
                               const struct sight_body *body, unsigned part)
{
    struct fan fan;
    fan.eye = view->eye;
    if (__builtin_expect(view->placement->only_moves, 1))
        for (unsigned line = 0; line < FAN_LINES; line++)
            fan.runs[line] = quad_between(&eye->at, line_end(body, part, line));
    else
        for (unsigned line = 0; line < FAN_LINES; line++)
            fan.runs[line] = quad_from(vec3_sub(
                placement_apply(view->placement, *line_end(body, part, line)), view->exact_eye));
    quad sizes =
        quad_max(quad_abs(fan.runs[0]), quad_max(quad_abs(fan.runs[1]), quad_abs(fan.runs[2])));
    quad length = quad_all(sizes[0]) + quad_all(sizes[1]) + quad_all(sizes[2]);
    quad tolerance = view->tolerance + length * PLANE_ROUNDING;
    fan.margins =
        tolerance * ((length + tolerance * 2) * (quad){0, 1.5F, 1.5F, 1.5F} + (quad){1, 0, 0, 0});
    return fan;
}

/* Of a height or a depth on any of its lines, in every lane. */
LANES_INLINE quad fan_tolerance(const struct fan *fan)
{
    return quad_all(fan->margins[0]);
}

/* Boxes that surely hold the eye, and the lines' other ends. */
LANES_INLINE struct box fan_eye(const struct fan *fan)
{
    return box_widen((struct box){fan->eye, fan->eye}, fan_tolerance(fan));
}

LANES_INLINE struct box fan_ends(const struct fan *fan)
{
    struct box runs =
        box_with(box_with((struct box){fan->runs[0], fan->runs[0]}, fan->runs[1]), fan->runs[2]);
    return box_widen((struct box){fan->eye + runs.least, fan->eye + runs.most}, fan_tolerance(fan));
}

/* A facet of one block fills both halves with it. */
LANES_INLINE struct facet_planes facet_load(const struct facet_block *blocks, uint32_t facet)
{
    const struct facet_block *low = &blocks[facet / 2], *high = low + facet % 2;
    return (struct facet_planes){lanes_join(low->x, high->x), lanes_join(low->y, high->y),
                                 lanes_join(low->z, high->z),
                                 lanes_join(low->offset, high->offset)};
}

LANES_INLINE lanes planes_along(const struct facet_planes *planes, const quad *run)
{
    return lanes_mul_add(
        planes->z, lanes_all((*run)[2]),
        lanes_mul_add(planes->y, lanes_all((*run)[1]), lanes_mul(planes->x, lanes_all((*run)[0]))));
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

LANES_INLINE struct approach approach_of(const struct fan *fan, const struct facet_planes *planes)
{
    lanes at_eye = planes_at(planes, &fan->eye), side = lanes_signs(lanes_firsts(at_eye));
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

/* Whether every line surely hits. Like the next, it has no branch to mispredict. */
LANES_INLINE bool fan_all_hit(const struct fan *fan, const struct facet_planes *planes)
{
    struct approach approach = approach_of(fan, planes);
    lanes least = crossing_of(&approach, planes, &fan->runs[0]);
    for (unsigned line = 1; line < FAN_LINES; line++)
        least = lanes_min(least, crossing_of(&approach, planes, &fan->runs[line]));
    lanes heights = lanes_with_firsts(lanes_all(0), approach.height);
    return (lanes_below(lanes_add(heights, approach.margins), least) == 0xff) &
           lanes_below(approach.margins, approach.height);
}

LANES_INLINE struct verdict fan_against(const struct fan *fan, const struct facet_planes *planes)
{
    struct approach approach = approach_of(fan, planes);
    lanes heights = lanes_with_firsts(lanes_all(0), approach.height);
    lanes above = lanes_add(heights, approach.margins),
          below = lanes_sub(heights, approach.margins);
    unsigned hits = 0, misses = 0;
    for (unsigned line = FAN_LINES; line-- > 0;) {
        lanes crossing = crossing_of(&approach, planes, &fan->runs[line]);
        hits = hits * 2 + (lanes_below(above, crossing) == 0xff);
        misses = misses * 2 + (lanes_below(crossing, below) != 0);
    }
    unsigned eye_is_clear = -(lanes_below(approach.margins, approach.height) & 1);
    return (struct verdict){hits & eye_is_clear, misses & eye_is_clear};
}
