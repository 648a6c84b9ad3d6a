/* Placements, and the boxes round what they place. */
#pragma once

#include "base/vec.h"

/* x' = m[0][0] x + m[0][1] y + m[0][2] z + m[0][3], and so on. */
struct affine {
    double m[3][4];
};

/* Where normal · x + offset is 0. The normal has length 1. */
struct plane {
    struct vec3 normal;
    double offset;
};

struct bounds {
    struct vec3 min, max;
};

#define BOUNDS_EMPTY                                                                               \
    ((struct bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline bool bounds_is_empty(struct bounds bounds)
{
    return bounds.min.x > bounds.max.x;
}

static inline struct bounds bounds_join(struct bounds a, struct bounds b)
{
    return (struct bounds){
        {lesser(a.min.x, b.min.x), lesser(a.min.y, b.min.y), lesser(a.min.z, b.min.z)},
        {greater(a.max.x, b.max.x), greater(a.max.y, b.max.y), greater(a.max.z, b.max.z)}};
}

static inline struct bounds bounds_with(struct bounds bounds, struct vec3 point)
{
    return bounds_join(bounds, (struct bounds){point, point});
}

/* The largest coordinate in it, whatever its sign. */
static inline double bounds_reach(struct bounds bounds)
{
    return greater(vec3_largest(bounds.min), vec3_largest(bounds.max));
}

static inline struct vec3 affine_point(const struct affine *affine, struct vec3 a)
{
    const double(*m)[4] = affine->m;
    return (struct vec3){m[0][0] * a.x + m[0][1] * a.y + m[0][2] * a.z + m[0][3],
                         m[1][0] * a.x + m[1][1] * a.y + m[1][2] * a.z + m[1][3],
                         m[2][0] * a.x + m[2][1] * a.y + m[2][2] * a.z + m[2][3]};
}

struct affine affine_from(const double matrix[3][4]);
/* Scales, then turns, then moves. */
struct affine affine_compose(struct vec3 at, struct quat rotation, struct vec3 scale);
/* Applies `inner` first. */
struct affine affine_multiply(const struct affine *outer, const struct affine *inner);
struct affine affine_invert(const struct affine *affine);
double affine_determinant(const struct affine *affine);
bool affine_is_identity(const struct affine *affine);
/* A box round the placed box, which is not empty. */
struct bounds affine_bounds(const struct affine *affine, struct bounds bounds);
