/* Tests three segments from one eye against a facet, in floats and in the mesh's own space. Each
 * segment is a sure hit, a sure miss or uncertain. docs/ray-kernel.md derives the tolerances.
 *
 * Let s be the eye's height above the facet's plane and f its depth inside one edge, and let ds
 * and df be how much they change along a segment. For s > 0, the clearance s df - f ds is the
 * depth at which the segment crosses the plane, times the height that it falls. So no division
 * is needed. Each lane does this for one edge.
 *
 * It assumes that all planes have unit normals and that edge planes are square to the face. */
#pragma once

#include "sim/geometry/f32x8.h"
#include "sim/geometry/sight/los_query.h"

/* Evaluating a plane in floats is off by less than this fraction of the largest coordinate
 * involved. The roundings add up to 8√3, or 13.9, times FLOAT_ROUNDING. */
#define PLANE_ROUNDING (16 * FLOAT_ROUNDING)

/* An eye moved into the space of one placed mesh, with what all its packets there share. */
struct mesh_space_eye {
    struct mesh_ref ref;
    bool is_translation;
    bool all_opaque; /* any hit on this mesh blocks any of this eye's segments */
    const struct slot *slot;
    const struct facet_block *blocks;
    f32x4 eye, world_eye;
    float tolerance; /* bounds the error of a height or a depth at the eye */
    struct vec3 exact_eye;
    const struct placement *placement;
    struct placement nested; /* what `placement` points to for one instance of several */
};

/* Lanes 0 and 4 hold a face's plane, and the others hold its edges'. */
struct facet_planes {
    f32x8 x, y, z, offset;
    bool twins;
};

/* A bit for each segment that surely hits, and for each that surely misses. */
struct packet_verdict {
    unsigned hits, misses;
};

_Static_assert(COUNT_OF(((struct sight_body *)0)->float_points) == RAY_PACKET_WIDTH,
               "the float points are the first packet");

static inline bool material_hides(const struct material *material, const struct ray_filter *filter)
{
    return material->sight == 0 && (material->layers & filter->layers);
}

SIMD_FUNCTION static void mesh_space_eye_place(struct mesh_space_eye *local,
                                               const struct scene *scene,
                                               const struct sight_eye *eye, struct mesh_ref ref)
{
    const struct slot *slot = local->slot = &scene->slots.items[ref.slot];
    local->ref = ref;
    local->placement = &slot->placement;
    if (!slot->placement.mesh) {
        local->nested = slot_instance_placement(slot, ref.instance);
        local->placement = &local->nested;
    }
    local->all_opaque = slot->shape.owner == 0 &&
                        filter_takes_shape(&eye->filter, slot, ref.slot) &&
                        slot->sole_material != NO_INDEX &&
                        material_hides(&scene->materials.items[slot->sole_material], &eye->filter);
    const struct facet_mesh *mesh = local->placement->mesh;
    local->blocks = mesh->blocks;
    local->exact_eye = placement_apply(local->placement, eye->at);
    local->eye = f32x4_from(local->exact_eye);
    float reach = f32x4_largest(f32x4_max(f32x4_abs(local->eye), f32x4_all(mesh->reach)));
    local->tolerance = local->placement->slack + reach * PLANE_ROUNDING;
    local->is_translation = local->placement->is_translation;
    local->world_eye = f32x4_from(eye->at);
    /* Both ends of a run are then rounded in the world's space, which adds 2√3 roundings. */
    if (local->is_translation)
        local->tolerance += f32x4_largest(f32x4_abs(local->world_eye)) * 4 * FLOAT_ROUNDING;
}

SIMD_INLINE struct ray_packet ray_packet_of(const struct mesh_space_eye *local,
                                            const struct sight_body *body, unsigned part)
{
    struct ray_packet packet;
    packet.eye = local->eye;
    if (__builtin_expect(local->is_translation && part == 0, 1))
        for (unsigned segment = 0; segment < RAY_PACKET_WIDTH; segment++)
            packet.runs[segment] = f32x4_load(body->float_points[segment]) - local->world_eye;
    else
        for (unsigned segment = 0; segment < RAY_PACKET_WIDTH; segment++)
            packet.runs[segment] = f32x4_from(
                vec3_sub(placement_apply(local->placement, *segment_end(body, part, segment)),
                         local->exact_eye));
    f32x4 sizes = f32x4_max(f32x4_abs(packet.runs[0]),
                            f32x4_max(f32x4_abs(packet.runs[1]), f32x4_abs(packet.runs[2])));
    float length = sizes[0] + sizes[1] + sizes[2];
    packet.tolerance = local->tolerance + length * PLANE_ROUNDING;
    /* A face and its edge are square, so |ds| + |df| is at most √2 × length, plus their errors. */
    packet.lever = (length + 2 * packet.tolerance) * 1.5F;
    packet.margin = packet.tolerance * packet.lever;
    return packet;
}

/* Boxes that surely hold the exact eye, and the exact ends of the segments. */
SIMD_INLINE struct aabb ray_packet_eye_box(const struct ray_packet *packet)
{
    return aabb_widen((struct aabb){packet->eye, packet->eye}, f32x4_all(packet->tolerance));
}

SIMD_INLINE struct aabb ray_packet_ends_box(const struct ray_packet *packet)
{
    struct aabb runs =
        aabb_with(aabb_with((struct aabb){packet->runs[0], packet->runs[0]}, packet->runs[1]),
                  packet->runs[2]);
    return aabb_widen((struct aabb){packet->eye + runs.min, packet->eye + runs.max},
                      f32x4_all(packet->tolerance));
}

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

/* For each segment, its clearance inside each edge, and in lanes 0 and 4 how far it ends beyond
 * the plane. `eye` is how far the eye is off the plane. The heights are multiplied by the lever,
 * so that one margin serves for all. */
struct edge_clearances {
    f32x8 segments[RAY_PACKET_WIDTH], eye;
};

SIMD_INLINE struct edge_clearances edge_clearances_of(const struct ray_packet *packet,
                                                      const struct facet_planes *planes)
{
    f32x8 at_eye = planes_at(planes, &packet->eye), lever = f32x8_all(packet->lever);
    f32x8 height = f32x8_abs(f32x8_firsts(at_eye));
    f32x8 other_side = f32x8_xor(f32x8_signs(f32x8_firsts(at_eye)), f32x8_all(-0.0F));
    f32x8 change_weights = f32x8_with_firsts(height, f32x8_all(0));
    f32x8 rise_weights = f32x8_xor(f32x8_with_firsts(at_eye, lever), other_side);
    struct edge_clearances clearances;
    clearances.eye = f32x8_mul(height, lever);
    f32x8 starts = f32x8_with_firsts(f32x8_all(0), f32x8_xor(clearances.eye, f32x8_all(-0.0F)));
    for (unsigned segment = 0; segment < RAY_PACKET_WIDTH; segment++) {
        f32x8 change = planes_along(planes, &packet->runs[segment]);
        clearances.segments[segment] = f32x8_mul_add(
            change, change_weights, f32x8_mul_add(f32x8_firsts(change), rise_weights, starts));
    }
    return clearances;
}

/* Gives each segment's least clearance, and then the eye's. A segment must be inside both halves
 * of a polygon, but inside only one of twins. There is no branch to mispredict. */
SIMD_INLINE f32x4 ray_packet_clearances(const struct ray_packet *packet,
                                        const struct facet_planes *planes)
{
    static const f32x4_mask takes_either[2] = {{0, 0, 0, 0}, {-1, -1, -1, 0}};
    struct edge_clearances all = edge_clearances_of(packet, planes);
    f32x8 min = f32x8_min_across(all.segments[0], all.segments[1], all.segments[2], all.eye);
    f32x4 low = f32x8_low(min), high = f32x8_high(min);
    return f32x4_choose(takes_either[planes->twins], f32x4_max(low, high), f32x4_min(low, high));
}

/* Whether every segment surely hits. */
SIMD_INLINE bool ray_packet_all_hit(const struct ray_packet *packet,
                                    const struct facet_planes *planes)
{
    if (planes->twins)
        return f32x4_bits(ray_packet_clearances(packet, planes) > packet->margin) == 0xf;
    struct edge_clearances all = edge_clearances_of(packet, planes);
    f32x8 min =
        f32x8_min(f32x8_min(all.segments[0], all.eye), f32x8_min(all.segments[1], all.segments[2]));
    return f32x8_below(f32x8_all(packet->margin), min) == 0xff;
}

SIMD_INLINE struct packet_verdict ray_packet_against(const struct ray_packet *packet,
                                                     const struct facet_planes *planes)
{
    f32x4 min = ray_packet_clearances(packet, planes);
    unsigned above = f32x4_bits(min > packet->margin), below = f32x4_bits(min < -packet->margin);
    /* If the eye is too near the plane to tell its side, all segments are uncertain. */
    unsigned judged = (above >> RAY_PACKET_WIDTH) * ALL_SEGMENTS;
    return (struct packet_verdict){above & judged, below & judged};
}
