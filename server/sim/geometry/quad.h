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
    float most = a[0] > a[1] ? a[0] : a[1];
    return most > a[2] ? most : a[2];
}

struct box {
    quad least, most;
};

#define BOX_EMPTY ((struct box){quad_all(INFINITY), quad_all(-INFINITY)})

static inline struct box box_join(struct box a, struct box b)
{
    return (struct box){quad_min(a.least, b.least), quad_max(a.most, b.most)};
}

static inline struct box box_with(struct box box, quad point)
{
    return box_join(box, (struct box){point, point});
}

static inline struct box box_widen(struct box box, quad margin)
{
    return (struct box){box.least - margin, box.most + margin};
}

static inline quad box_center(struct box box)
{
    return (box.least + box.most) * 0.5F;
}

static inline float box_reach(struct box box)
{
    return quad_largest(quad_max(-box.least, box.most));
}

/* Half of its surface. */
static inline double box_area(struct box box)
{
    quad size = box.most - box.least;
    return (double)size[0] * size[1] + (double)size[1] * size[2] + (double)size[2] * size[0];
}

static inline bool box_holds(struct box outer, struct box inner)
{
    return (quad_bits((outer.least <= inner.least) & (inner.most <= outer.most)) & 7) == 7;
}

static inline bool box_meets(struct box a, struct box b)
{
    return (quad_bits((a.least <= b.most) & (b.least <= a.most)) & 7) == 7;
}

/* Rounded outwards. */
static inline struct box box_round(struct bounds bounds)
{
    struct box box = {quad_from(bounds.least), quad_from(bounds.most)};
    return box_widen(box, quad_all(box_reach(box) * 4 * FLOAT_ROUNDING));
}
