/* A mesh for the viewer, in pages small enough to make between two frames. */
#pragma once

#include "sim/geometry/level.h"

enum {
    TRIANGLES_PER_PAGE = 32768
};

/* Appends the page that starts at triangle `from`, counting instances: nine little-endian floats
 * each, counter-clockwise from the front. Past the last triangle it appends nothing. */
void triangles_write(const struct level *level, uint64_t from, byte_array *bytes);
/* Appends one corner in that form. */
void triangles_write_point(struct vec3 point, byte_array *bytes);
