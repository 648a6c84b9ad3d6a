/* Joins neighbouring triangles of one plane and one part into convex polygons. A wall is then
 * one thing to test and to cache, and its inner seams never make a ray uncertain. */
#pragma once

#include "sim/geometry/affine.h"
#include "sim/geometry/level.h"

enum {
    OUTLINE_CORNERS = 6 /* two facet blocks have room for three edges each */
};

struct outline {
    uint32_t first, count; /* its triangles, in `triangles` below */
    uint32_t corners[OUTLINE_CORNERS];
    uint32_t corner_count; /* 0 for a triangle too thin to have a plane */
};

struct outlines {
    ARRAY(struct outline) list;
    uint32_t *triangles;
};

/* No vertex of an outline's triangles is further than `slack` off its plane or outside an edge, and
 * the triangles cover all that is further than that inside every edge. */
struct outlines outlines_find(const struct level_mesh *mesh, double slack);
void outlines_free(struct outlines *outlines);

/* Writes its own plane, then one for each edge, facing inwards. */
void outline_planes(const struct level_mesh *mesh, const struct outlines *outlines,
                    const struct outline *outline, struct plane planes[OUTLINE_CORNERS + 1]);
