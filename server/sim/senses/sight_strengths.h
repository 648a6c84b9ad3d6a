/* The strength of a seen body, with its points side by side in vector lanes. sight_batch.c and
 * sight_strengths_avx2.c each compile this.
 *
 * It does the same arithmetic as sight's `judge`, in the same order. It gives up unless each open
 * point is either inside the cone or outside even the wider limits that hysteresis allows, since
 * the answer would then depend on whether sight is active. */
#pragma once

#include "sim/geometry/f64xn.h"
#include "sim/senses/sight_candidates.h"

struct point_lanes {
    f64xn x, y, z;
};

/* sight_body_finish has padded the points to fill the lanes. */
SIMD_INLINE struct point_lanes offsets_from(struct vec3 eye, const struct sight_body *body,
                                            unsigned first)
{
    const struct vec3 *p[F64_LANES];
    for (unsigned lane = 0; lane < F64_LANES; lane++)
        p[lane] = &body->points[first + lane];
    return (struct point_lanes){F64_GATHER(p, x) - eye.x, F64_GATHER(p, y) - eye.y,
                                F64_GATHER(p, z) - eye.z};
}

SIMD_INLINE f64xn lanes_dot(struct point_lanes a, struct vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

SIMD_INLINE f64xn_mask lanes_beyond(const struct sight_limits *limits, f64xn distance_m,
                                    f64xn cosine)
{
    return ((distance_m > limits->range_m) | (cosine < limits->cos_half_angle)) &
           ((distance_m > limits->peripheral_range_m) | (cosine < limits->cos_peripheral));
}

/* What is the same for all of one eye's targets. `above` is square to `look`. */
struct eye_terms {
    const struct sight_settings *sight;
    struct vec3 at, look, above;
};

/* Adds the values of the open points among those from `first` on that fill the lanes. Gives NaN if
 * only `judge` can tell. */
SIMD_INLINE double add_values(double sum, const struct eye_terms *eye,
                              const struct sight_body *body, unsigned first, unsigned open)
{
    static const int64_t lane_bits[] = {1, 2, 4, 8};
    const struct sight_settings *sight = eye->sight;
    const struct sight_limits *limits = &sight->limits[0];
    struct point_lanes offset = offsets_from(eye->at, body, first);
    f64xn distance_m = f64xn_sqrt(offset.x * offset.x + offset.y * offset.y + offset.z * offset.z);
    f64xn cosine = lanes_dot(offset, eye->look) / distance_m;
    f64xn_mask inside = (distance_m > sight->near_clip_m) & (distance_m <= limits->range_m) &
                        (cosine >= limits->cos_half_angle);
    if (__builtin_expect(limits->sin_vertical <= 1, 0))
        inside &= f64xn_abs(lanes_dot(offset, eye->above)) <= limits->sin_vertical * distance_m;
    unsigned outside = open >> first & f64xn_bits(~inside);
    if (outside && outside & ~f64xn_bits(lanes_beyond(&sight->limits[1], distance_m, cosine)))
        return NAN;
    f64xn near =
        1 - sight->distance_falloff * f64xn_lesser(f64xn_all(1), distance_m * sight->per_range_m);
    f64xn central = 1 - sight->angle_falloff * f64xn_clamp_to_unit((1 - cosine) * sight->per_edge);
    f64xn_mask bits;
    memcpy(&bits, lane_bits, sizeof bits);
    f64xn values = (f64xn)((f64xn_mask)(near * near * central) & inside &
                           ((bits & (int64_t)(open >> first)) == bits));
    for (unsigned lane = 0; lane < F64_LANES; lane++)
        sum += values[lane];
    return sum;
}

/* Kept out of line, since few bodies have more points than there are lanes. */
SIMD_FUNCTION __attribute__((noinline)) static double
add_later_values(double sum, const struct eye_terms *eye, const struct sight_body *body,
                 unsigned open)
{
    for (unsigned first = F64_LANES; open >> first; first += F64_LANES)
        sum = add_values(sum, eye, body, first, open);
    return sum;
}

SIMD_INLINE size_t candidates_of(const struct sense_context *context,
                                 const struct sight_target *const *seen, size_t count,
                                 struct candidate *candidates)
{
    const struct sight_settings *sight = context->settings;
    const struct broad_phase_body *bodies = context->world->broad_phase.sight_bodies.items;
    bool is_plain = sight->is_plain && !world_has_shadows(context->world) &&
                    context->observer->overrides.count == 0;
    struct eye_terms eye = {sight, context->eye, entity_look(context->observer)};
    if (sight->limits[0].sin_vertical <= 1)
        eye.above = vec3_cross(entity_basis_towards(context->observer, eye.look).right, eye.look);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t slot = seen[i]->body->key;
        const struct broad_phase_body *body = &bodies[slot];
        double sum = NAN, strength = 0;
        if (is_plain && body->stands_alone && !seen[i]->translucent &&
            !is_close(context, &body->at))
            sum = add_values(0, &eye, &body->sight, 0, seen[i]->open);
        if (seen[i]->open >> F64_LANES && is_set(sum))
            sum = add_later_values(sum, &eye, &body->sight, seen[i]->open);
        if (is_set(sum))
            strength = strength_of(context, body->visibility, sum / body->sight.count);
        candidates[kept] =
            (struct candidate){slot, false, strength, 1, body->sight.owners[0], &body->at};
        kept += !is_set(sum) | (strength > 0);
    }
    return kept;
}
