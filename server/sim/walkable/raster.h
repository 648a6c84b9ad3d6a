/* Samples a triangle on the surface's grid, as seen from above. */
#pragma once

#include "sim/walkable/squares.h"

/* What one triangle covers of one square. */
struct floor_patch {
    uint64_t square, samples;
    float low, high;                           /* the range of its samples' heights */
    float first_height, column_rise, row_rise; /* its plane, from the square's first sample */
};

typedef ARRAY(struct floor_patch) floor_patch_array;

/* Appends a patch for each square that it covers. Its winding does not matter; an upright triangle
 * covers nothing. The corners are within 100 km of the origin. */
void raster_triangle(const struct vec3 corners[3], floor_patch_array *patches);

static inline float floor_patch_height(const struct floor_patch *patch, uint64_t sample)
{
    int column = (int)sample % SQUARE_SAMPLES, row = (int)sample / SQUARE_SAMPLES;
    return (float)clamp(patch->first_height + (double)patch->column_rise * column +
                            (double)patch->row_rise * row,
                        patch->low, patch->high);
}
