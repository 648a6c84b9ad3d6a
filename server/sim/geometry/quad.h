/* Four floats in one register, in the vector notation of GCC and Clang. Floats only ever narrow a
 * search, within a stated tolerance; doubles decide whatever is close. */
#pragma once

#include "sim/geometry/affine.h"

#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

typedef float quad __attribute__((vector_size(16)));
typedef int32_t quad_mask __attribute__((vector_size(16)));

/* Half the gap between floats, relative to their size. */
#define FLOAT_ROUNDING 0x1p-24F

static inline quad quad_all(float value)
{
    return (quad){value, value, value, value};
}

static inline quad quad_from(struct vec3 a)
{
    return (quad){(float)a.x, (float)a.y, (float)a.z, 0};
}

static inline quad quad_load(const float *four)
{
    quad a;
    memcpy(&a, four, sizeof a);
    return a;
}

static inline quad quad_choose(quad_mask mask, quad if_set, quad if_clear)
{
    return (quad)((mask & (quad_mask)if_set) | (~mask & (quad_mask)if_clear));
}

static inline quad quad_abs(quad a)
{
    return (quad)((quad_mask)a & INT32_MAX);
}

static inline quad quad_min(quad a, quad b)
{
#ifdef __SSE2__
    return _mm_min_ps(a, b);
#else
    return quad_choose(a < b, a, b);
#endif
}

static inline quad quad_max(quad a, quad b)
{
#ifdef __SSE2__
    return _mm_max_ps(a, b);
#else
    return quad_choose(a > b, a, b);
#endif
}

/* One bit for each lane. */
static inline unsigned quad_bits(quad_mask mask)
{
#ifdef __SSE2__
    return (unsigned)_mm_movemask_ps((quad)mask);
#else
    return (unsigned)((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
#endif
}

/* Of x, y and z. */
static inline float quad_largest(quad a)
{
    float max = a[0] > a[1] ? a[0] : a[1];
    return max > a[2] ? max : a[2];
}

struct aabb {
    quad min, max;
};

#define AABB_EMPTY ((struct aabb){quad_all(INFINITY), quad_all(-INFINITY)})

static inline struct aabb aabb_join(struct aabb a, struct aabb b)
{
    return (struct aabb){quad_min(a.min, b.min), quad_max(a.max, b.max)};
}

static inline struct aabb aabb_with(struct aabb box, quad point)
{
    return aabb_join(box, (struct aabb){point, point});
}

static inline struct aabb aabb_widen(struct aabb box, quad margin)
{
    return (struct aabb){box.min - margin, box.max + margin};
}

static inline quad aabb_center(struct aabb box)
{
    return (box.min + box.max) * 0.5F;
}

static inline float aabb_reach(struct aabb box)
{
    return quad_largest(quad_max(-box.min, box.max));
}

/* Half of its surface. */
static inline double aabb_area(struct aabb box)
{
    quad size = box.max - box.min;
    return (double)size[0] * size[1] + (double)size[1] * size[2] + (double)size[2] * size[0];
}

static inline bool aabb_holds(struct aabb outer, struct aabb inner)
{
    return (quad_bits((outer.min <= inner.min) & (inner.max <= outer.max)) & 7) == 7;
}

static inline bool aabb_meets(struct aabb a, struct aabb b)
{
    return (quad_bits((a.min <= b.max) & (b.min <= a.max)) & 7) == 7;
}

/* Rounded outwards. */
static inline struct aabb aabb_round(struct bounds bounds)
{
    struct aabb box = {quad_from(bounds.min), quad_from(bounds.max)};
    return aabb_widen(box, quad_all(aabb_reach(box) * 4 * FLOAT_ROUNDING));
}
