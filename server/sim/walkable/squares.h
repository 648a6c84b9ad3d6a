/* The grid on which the walkable surface is sampled: squares of one metre, fixed in the world, each
 * with 8 by 8 sample points. A set of samples is a uint64_t, with the bit 8 × row + column; columns
 * run along x and rows along z. */
#pragma once

#include "base/array.h"
#include "base/vec.h"

#include <stdint.h>

enum {
    SQUARE_SAMPLES = 8, /* along each side */
    /* Enough to number the squares within the 100 km that a position may be from the origin. */
    SQUARE_AXIS_BITS = 18,
    SQUARE_ORIGIN = 1 << (SQUARE_AXIS_BITS - 1)
};

/* The opposite of a side is that side ^ 1. */
enum square_side {
    SQUARE_LOW_X,
    SQUARE_HIGH_X,
    SQUARE_LOW_Z,
    SQUARE_HIGH_Z,
    SQUARE_SIDES
};

#define SAMPLES_ALL UINT64_MAX
#define SAMPLES_FIRST_COLUMN UINT64_C(0x0101010101010101)
#define SAMPLES_FIRST_ROW UINT64_C(0xff)

typedef ARRAY(uint64_t) square_array;

/* A square's number, which is never 0, from the coordinates of its lowest corner. */
static inline uint64_t square_at(int32_t x, int32_t z)
{
    return (uint64_t)(z + SQUARE_ORIGIN) << SQUARE_AXIS_BITS | (uint64_t)(x + SQUARE_ORIGIN);
}

static inline int32_t square_x(uint64_t square)
{
    return (int32_t)(square & ((1 << SQUARE_AXIS_BITS) - 1)) - SQUARE_ORIGIN;
}

static inline int32_t square_z(uint64_t square)
{
    return (int32_t)(square >> SQUARE_AXIS_BITS) - SQUARE_ORIGIN;
}

/* The x or z of the squares that hold this coordinate, kept well within the numbered ones. */
static inline int32_t square_coordinate(double metres)
{
    return (int32_t)floor(clamp(metres, 8 - SQUARE_ORIGIN, SQUARE_ORIGIN - 8));
}

static inline uint64_t square_beside(uint64_t square, enum square_side side)
{
    uint64_t step = side < SQUARE_LOW_Z ? 1 : UINT64_C(1) << SQUARE_AXIS_BITS;
    return side % 2 ? square + step : square - step;
}

/* How far into its square a row or column of samples is. */
static inline double sample_offset_m(int row_or_column)
{
    return (row_or_column + 0.5) / SQUARE_SAMPLES;
}

static inline uint64_t samples_on_side(enum square_side side)
{
    static const uint64_t sides[] = {SAMPLES_FIRST_COLUMN, SAMPLES_FIRST_COLUMN << 7,
                                     SAMPLES_FIRST_ROW, SAMPLES_FIRST_ROW << 56};
    return sides[side];
}

/* Those of a square's samples on this side that lie next to one of the neighbour's there. */
static inline uint64_t samples_meeting(uint64_t own, enum square_side side, uint64_t neighbours)
{
    int shift = side < SQUARE_LOW_Z ? 7 : 56;
    return own & samples_on_side(side) & (side % 2 ? neighbours << shift : neighbours >> shift);
}

/* Runs a statement with `sample` set to each bit's number in turn. */
/* NOLINTBEGIN(bugprone-macro-parentheses): a declared name cannot be parenthesised. */
#define samples_for(sample, samples)                                                               \
    for (uint64_t left_ = (samples), sample;                                                       \
         left_ && (sample = (uint64_t)__builtin_ctzll(left_), true); left_ &= left_ - 1)
/* NOLINTEND(bugprone-macro-parentheses) */
