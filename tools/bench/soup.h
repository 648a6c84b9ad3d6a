/* A level as plain triangles in the world's axes, for other libraries to read. */
#pragma once

#include "sim/geometry/level.h"

struct soup {
    ARRAY(struct level_vertex) vertices;
    ARRAY(uint32_t) indices; /* three for each triangle */
};

struct soup soup_of(const struct level *level);
void soup_free(struct soup *soup);
/* Whether the line passes within 1 mm of an edge, or has an end that close to a triangle: where two
 * right answers in different arithmetic may differ. It tests every triangle. */
bool soup_grazes(const struct soup *soup, struct vec3 from, struct vec3 to);
