/* Eight floats at once: one AVX2 register if the including file defines LANES_AVX2, else two quads.
 * Code built on this marks its functions LANES_INLINE or LANES_FUNCTION. */
#pragma once

#include "base/cpu.h"
#include "sim/geometry/quad.h"

enum {
    LANES = 8
};

#ifdef LANES_AVX2

#include <immintrin.h>

#define LANES_FUNCTION __attribute__((target(CPU_AVX2_TARGET)))
#define LANES_INLINE LANES_FUNCTION __attribute__((always_inline)) static inline

typedef __m256 lanes;

#define LANES_OPERATION(name, wide, narrow)                                                        \
    LANES_INLINE lanes name(lanes a, lanes b)                                                      \
    {                                                                                              \
        return wide(a, b);                                                                         \
    }

LANES_INLINE lanes lanes_all(float value)
{
    return _mm256_set1_ps(value);
}

LANES_INLINE lanes lanes_join(quad low, quad high)
{
    return _mm256_set_m128(high, low);
}

LANES_INLINE lanes lanes_load(const float *eight)
{
    return _mm256_loadu_ps(eight);
}

/* Each half's first lane, over that half. */
LANES_INLINE lanes lanes_firsts(lanes a)
{
    return _mm256_permute_ps(a, 0);
}

/* Each half's first lane from `firsts`, and the others from `rest`. */
LANES_INLINE lanes lanes_with_firsts(lanes rest, lanes firsts)
{
    return _mm256_blend_ps(rest, firsts, 0x11);
}

/* A bit for each lane in which a < b. */
LANES_INLINE unsigned lanes_below(lanes a, lanes b)
{
    return (unsigned)_mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_LT_OQ));
}

/* In each half, the least lane of that half of each. */
LANES_INLINE lanes lanes_least(lanes a, lanes b, lanes c, lanes d)
{
    lanes ab = _mm256_min_ps(_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b));
    lanes cd = _mm256_min_ps(_mm256_unpacklo_ps(c, d), _mm256_unpackhi_ps(c, d));
    return _mm256_min_ps(_mm256_shuffle_ps(ab, cd, 0x44), _mm256_shuffle_ps(ab, cd, 0xee));
}

LANES_INLINE quad lanes_low(lanes a)
{
    return _mm256_castps256_ps128(a);
}

LANES_INLINE quad lanes_high(lanes a)
{
    return _mm256_extractf128_ps(a, 1);
}

/* a × b + c. It is rounded once here and twice elsewhere, so tolerances allow for both. */
LANES_INLINE lanes lanes_mul_add(lanes a, lanes b, lanes c)
{
    return _mm256_fmadd_ps(a, b, c);
}

/* For each set of bits, the numbers of those that are set, a byte each. */
extern const uint64_t lanes_of_bits[256];

/* Writes the values whose bits are set, in order, and counts them. May write over all eight. */
LANES_INLINE unsigned lanes_pick(uint32_t *picked, const uint32_t *values, unsigned bits)
{
    __m256i indices = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)&lanes_of_bits[bits]));
    __m256i all = _mm256_loadu_si256((const __m256i *)values);
    _mm256_storeu_si256((__m256i *)picked, _mm256_permutevar8x32_epi32(all, indices));
    return (unsigned)__builtin_popcount(bits);
}

LANES_INLINE void lanes_fill(uint32_t *eight, uint32_t value)
{
    _mm256_storeu_si256((__m256i *)eight, _mm256_set1_epi32((int)value));
}

#else

#define LANES_FUNCTION
#define LANES_INLINE __attribute__((always_inline)) static inline

typedef struct {
    quad low, high;
} lanes;

#define LANES_OPERATION(name, wide, narrow)                                                        \
    LANES_INLINE lanes name(lanes x, lanes y)                                                      \
    {                                                                                              \
        quad a = x.low, b = y.low, low = (narrow);                                                 \
        a = x.high;                                                                                \
        b = y.high;                                                                                \
        return (lanes){low, (narrow)};                                                             \
    }

LANES_INLINE lanes lanes_all(float value)
{
    return (lanes){quad_all(value), quad_all(value)};
}

LANES_INLINE lanes lanes_join(quad low, quad high)
{
    return (lanes){low, high};
}

LANES_INLINE lanes lanes_load(const float *eight)
{
    return (lanes){quad_load(eight), quad_load(eight + 4)};
}

LANES_INLINE lanes lanes_firsts(lanes a)
{
    return (lanes){quad_all(a.low[0]), quad_all(a.high[0])};
}

LANES_INLINE lanes lanes_with_firsts(lanes rest, lanes firsts)
{
    rest.low[0] = firsts.low[0];
    rest.high[0] = firsts.high[0];
    return rest;
}

LANES_INLINE unsigned lanes_below(lanes a, lanes b)
{
    return quad_bits(a.low < b.low) | quad_bits(a.high < b.high) << 4;
}

LANES_INLINE unsigned lanes_pick(uint32_t *picked, const uint32_t *values, unsigned bits)
{
    unsigned count = 0;
    for (; bits; bits &= bits - 1)
        picked[count++] = values[__builtin_ctz(bits)];
    return count;
}

LANES_INLINE void lanes_fill(uint32_t *eight, uint32_t value)
{
    for (int i = 0; i < LANES; i++)
        eight[i] = value;
}

LANES_INLINE quad least_of_each(quad w, quad x, quad y, quad z)
{
    quad wx = quad_min((quad){w[0], x[0], w[1], x[1]}, (quad){w[2], x[2], w[3], x[3]});
    quad yz = quad_min((quad){y[0], z[0], y[1], z[1]}, (quad){y[2], z[2], y[3], z[3]});
    return quad_min((quad){wx[0], wx[1], yz[0], yz[1]}, (quad){wx[2], wx[3], yz[2], yz[3]});
}

LANES_INLINE lanes lanes_least(lanes a, lanes b, lanes c, lanes d)
{
    return (lanes){least_of_each(a.low, b.low, c.low, d.low),
                   least_of_each(a.high, b.high, c.high, d.high)};
}

LANES_INLINE quad lanes_low(lanes a)
{
    return a.low;
}

LANES_INLINE quad lanes_high(lanes a)
{
    return a.high;
}

LANES_INLINE lanes lanes_mul_add(lanes a, lanes b, lanes c)
{
    return (lanes){a.low * b.low + c.low, a.high * b.high + c.high};
}

#endif

LANES_OPERATION(lanes_add, _mm256_add_ps, a + b)
LANES_OPERATION(lanes_sub, _mm256_sub_ps, a - b)
LANES_OPERATION(lanes_mul, _mm256_mul_ps, (a) * (b))
LANES_OPERATION(lanes_min, _mm256_min_ps, quad_min(a, b))
LANES_OPERATION(lanes_max, _mm256_max_ps, quad_max(a, b))
LANES_OPERATION(lanes_and, _mm256_and_ps, (quad)((quad_mask)a &(quad_mask)b))
LANES_OPERATION(lanes_and_not, _mm256_andnot_ps, (quad)(~(quad_mask)a &(quad_mask)b))
LANES_OPERATION(lanes_xor, _mm256_xor_ps, (quad)((quad_mask)a ^ (quad_mask)b))

/* Only the sign bits: an exclusive or with these multiplies by each lane's sign. */
LANES_INLINE lanes lanes_signs(lanes a)
{
    return lanes_and(a, lanes_all(-0.0F));
}

LANES_INLINE lanes lanes_abs(lanes a)
{
    return lanes_and_not(lanes_all(-0.0F), a);
}
