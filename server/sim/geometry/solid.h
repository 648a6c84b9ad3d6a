/* Solids: every kind of shape but a mesh. All are convex, so a segment is inside one along a single
 * chord. These need no scene. */
#pragma once

#include "sim/geometry/hull.h"
#include "sim/geometry/scene.h"
#include "sim/geometry/segment.h"

/* From the shape's own space to the world's. Only meshes and hulls are scaled. */
struct affine shape_to_world(const struct shape *shape);
/* A box round a solid, in the world. */
struct bounds solid_bounds(const struct shape *shape);
/* The ends are in the world. If they are the same, it tells whether that point is inside. */
bool solid_meets_segment(const struct shape *shape, struct vec3 from, struct vec3 to,
                         struct chord *chord);
/* The same, with the ends in the solid's own space and, for a hull, their distance in the world. */
bool solid_meets_local(const struct shape *shape, struct vec3 from, struct vec3 to, double length_m,
                       struct chord *chord);
