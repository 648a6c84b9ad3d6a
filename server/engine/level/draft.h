/* A mesh while it is put together, in doubles. Only the finished one is rounded to floats, about an
 * origin near it, so that a chunk far from the world's origin is as exact as one beside it. */
#pragma once

#include "sim/geometry/level.h"

/* A zeroed one is empty. */
struct draft {
    ARRAY(struct vec3) vertices;
    ARRAY(struct level_triangle) triangles;
};

/* `mirrored` turns it over, for vertices that have been through a mirror. */
void draft_add_triangle(struct draft *draft, uint32_t a, uint32_t b, uint32_t c, uint32_t part,
                        bool mirrored);

/* Moves the draft into a new mesh of `level`, without the vertices that no triangle uses. Gives
 * the instance that would put it where it was drafted. */
struct level_instance draft_finish(struct draft *draft, struct level *level);
void draft_free(struct draft *draft);

/* Whether a position in glTF metres is finite and within the limit. */
bool draft_check_position(struct vec3 position, struct error *error);
