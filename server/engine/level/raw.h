/* Levels from the raw geometry that a host uploads, in its world's coordinates. Each call takes any
 * numbers, and gives a level that has passed level_check or fails and leaves it empty. */
#pragma once

#include "base/coordinates.h"
#include "sim/geometry/level.h"

/* `vertices` has three numbers each and `indices` three for each triangle. */
bool level_from_triangles(const double *vertices, size_t vertex_count, const uint32_t *indices,
                          size_t triangle_count, enum coordinates coordinates, struct level *level,
                          struct error *error);

/* Gives each triangle of a level from level_from_triangles a material, by its place in `names`.
 * Each name ends in a 0 byte. */
bool level_set_materials(struct level *level, const uint32_t *materials, size_t count,
                         const char *names, size_t names_size, struct error *error);

/* columns × rows heights, row by row and `spacing` apart from the origin: columns run along x, and
 * rows along the other level axis. NaN is a hole. Fronts face up. Cells are cut from their first
 * corner to their last, or with `anti_diagonal` between the other two. */
bool level_from_heightfield(const double *heights, size_t columns, size_t rows, double spacing,
                            bool anti_diagonal, enum coordinates coordinates, struct level *level,
                            struct error *error);
