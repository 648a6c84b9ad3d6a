/* The exact tests, which define what a segment meets. They work in doubles, and on triangles in
 * the world's own space, so the answer cannot depend on a BVH, a cache or how a mesh was
 * instanced. */
#pragma once

#include "sim/geometry/affine.h"

#include <stddef.h>

/* What is met this close to either end does not count. It is the precision to which exporters
 * round, so a point placed on a surface is not behind it. */
#define SEGMENT_END_SLACK_M 1e-4

struct segment {
    struct vec3 from, to;
    double length_m;
    int u, v, along; /* the axes across it, and the one it mostly follows */
    double slope_u, slope_v, run;
};

struct segment segment_between(struct vec3 from, struct vec3 to);

struct face_hit {
    double distance_m;
    bool front;
};

/* Watertight, and exact at seams: of the triangles round an edge or a vertex that the segment
 * passes straight through, exactly one is hit. */
bool segment_meets_triangle(const struct segment *segment, const struct vec3 corners[3],
                            struct face_hit *hit);

/* The part of a segment that is inside a solid. */
struct chord {
    double distance_m; /* to where it starts */
    double depth_m;
};

/* The ends are relative to the solid's centre, in its own axes. */
bool segment_meets_box(struct vec3 from, struct vec3 to, struct vec3 size, struct chord *chord);
bool segment_meets_sphere(struct vec3 from, struct vec3 to, double radius_m, struct chord *chord);
/* These two stand along y. A capsule that is less high than wide is a sphere. */
bool segment_meets_cylinder(struct vec3 from, struct vec3 to, double radius_m, double height_m,
                            struct chord *chord);
bool segment_meets_capsule(struct vec3 from, struct vec3 to, double radius_m, double height_m,
                           struct chord *chord);
/* The solid is what lies behind all the planes. Its space may be stretched, so `length_m` gives the
 * segment's length in the world. */
bool segment_meets_planes(struct vec3 from, struct vec3 to, double length_m,
                          const struct plane *planes, size_t count, struct chord *chord);
