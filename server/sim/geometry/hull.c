/* Builds a convex hull incrementally: each point replaces the faces that it can see with a cone of
 * new ones. The points are first rounded to an integer grid, on which the side of a plane is found
 * exactly, so repeated and coplanar points need no tolerance and cannot break the hull. */
#include "sim/geometry/hull.h"

#include "base/assert.h"

/* Grid coordinates stay within 2 to this power, so that a triple product fits in 64 bits. */
#define GRID_BITS 19
/* A prime, to take the points in a scattered order. Sorted input would replace many faces each
 * time. */
#define SCATTER UINT64_C(2654435761)

struct grid_point {
    int64_t xyz[3];
};

struct hull_face {
    uint32_t corners[3]; /* counter-clockwise from outside */
    struct grid_point normal;
    int64_t height; /* normal · any corner */
};

struct hull_builder {
    struct vec3 origin;
    double step;
    ARRAY(struct grid_point) points;
    ARRAY(struct hull_face) faces;
    ARRAY(uint64_t) edges; /* from << 32 | to, of the faces that a point sees */
};

static int64_t grid_dot(struct grid_point a, struct grid_point b)
{
    return a.xyz[0] * b.xyz[0] + a.xyz[1] * b.xyz[1] + a.xyz[2] * b.xyz[2];
}

static struct hull_face face_of(const struct hull_builder *builder, uint32_t a, uint32_t b,
                                uint32_t c)
{
    const int64_t *p = builder->points.items[a].xyz, *q = builder->points.items[b].xyz,
                  *r = builder->points.items[c].xyz;
    struct hull_face face = {{a, b, c}};
    for (int axis = 0; axis < 3; axis++) {
        int u = (axis + 1) % 3, v = (axis + 2) % 3;
        face.normal.xyz[axis] = (q[u] - p[u]) * (r[v] - p[v]) - (q[v] - p[v]) * (r[u] - p[u]);
    }
    face.height = grid_dot(face.normal, builder->points.items[a]);
    return face;
}

static int64_t height_over(const struct hull_face *face, struct grid_point point)
{
    return grid_dot(face->normal, point) - face->height;
}

/* The step is a power of two, so that round coordinates stay exact. */
static void snap_points(struct hull_builder *builder, const struct hull *hull)
{
    int exponent;
    frexp(greater(vec3_largest(vec3_sub(hull->bounds.max, hull->bounds.min)) / 2, 1e-9), &exponent);
    double step = builder->step = ldexp(1, exponent - GRID_BITS);
    struct vec3 middle = vec3_scale(vec3_add(hull->bounds.min, hull->bounds.max), 0.5 / step);
    builder->origin =
        vec3_scale((struct vec3){rint(middle.x), rint(middle.y), rint(middle.z)}, step);
    array_for(point, &hull->points) {
        struct vec3 at = vec3_scale(vec3_sub(*point, builder->origin), 1 / step);
        array_push(&builder->points,
                   (struct grid_point){{llrint(at.x), llrint(at.y), llrint(at.z)}});
    }
}

/* Finds three points that are not on one line. */
static bool find_base(const struct hull_builder *builder, struct hull_face *base)
{
    static const struct grid_point zero;
    const struct grid_point *points = builder->points.items;
    uint32_t second = 1;
    while (second < builder->points.count && !memcmp(&points[second], points, sizeof zero))
        second++;
    for (uint32_t third = second + 1; third < builder->points.count; third++) {
        *base = face_of(builder, 0, second, third);
        if (memcmp(&base->normal, &zero, sizeof zero) != 0)
            return true;
    }
    return false;
}

/* Finds a point off the base's plane. If there is none, it adds one a single step away. */
static uint32_t find_apex(struct hull_builder *builder, const struct hull_face *base)
{
    for (uint32_t i = 0; i < builder->points.count; i++)
        if (height_over(base, builder->points.items[i]) != 0)
            return i;
    int steepest = 0;
    for (int axis = 1; axis < 3; axis++)
        if (llabs(base->normal.xyz[axis]) > llabs(base->normal.xyz[steepest]))
            steepest = axis;
    struct grid_point apex = builder->points.items[0];
    apex.xyz[steepest]++;
    array_push(&builder->points, apex);
    return (uint32_t)builder->points.count - 1;
}

static int compare_edges(const void *a, const void *b)
{
    return ORDER(*(const uint64_t *)a, *(const uint64_t *)b);
}

static void add_point(struct hull_builder *builder, uint32_t index)
{
    builder->edges.count = 0;
    for (size_t i = builder->faces.count; i-- > 0;) {
        struct hull_face *face = &builder->faces.items[i];
        if (height_over(face, builder->points.items[index]) <= 0)
            continue;
        for (int j = 0; j < 3; j++)
            array_push(&builder->edges,
                       (uint64_t)face->corners[j] << 32 | face->corners[(j + 1) % 3]);
        *face = builder->faces.items[--builder->faces.count];
    }
    /* An edge is on the horizon if the face on its other side stays. */
    array_sort(&builder->edges, compare_edges);
    array_for(edge, &builder->edges) {
        uint64_t reverse = *edge << 32 | *edge >> 32;
        if (!bsearch(&reverse, builder->edges.items, builder->edges.count, sizeof reverse,
                     compare_edges))
            array_push(&builder->faces,
                       face_of(builder, (uint32_t)(*edge >> 32), (uint32_t)*edge, index));
    }
}

static int64_t common_divisor(int64_t a, int64_t b)
{
    while (b != 0) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return llabs(a);
}

static int compare_normals(const void *first, const void *second)
{
    const int64_t *a = ((const struct hull_face *)first)->normal.xyz,
                  *b = ((const struct hull_face *)second)->normal.xyz;
    int axis = a[0] != b[0] ? 0 : a[1] != b[1] ? 1 : 2;
    return ORDER(a[axis], b[axis]);
}

/* Faces with the same normal in lowest terms are one plane. */
static void store_planes(struct hull_builder *builder, struct hull *hull)
{
    array_for(face, &builder->faces) {
        int64_t *normal = face->normal.xyz;
        int64_t divisor = common_divisor(common_divisor(normal[0], normal[1]), normal[2]);
        ASSERT(divisor > 0);
        for (int axis = 0; axis < 3 && divisor > 1; axis++)
            normal[axis] /= divisor;
    }
    array_sort(&builder->faces, compare_normals);
    array_for(face, &builder->faces) {
        if (face > builder->faces.items && compare_normals(face, face - 1) == 0)
            continue;
        const int64_t *n = face->normal.xyz, *p = builder->points.items[face->corners[0]].xyz;
        struct vec3 normal = vec3_unit((struct vec3){(double)n[0], (double)n[1], (double)n[2]});
        struct vec3 corner =
            vec3_along(builder->origin, (struct vec3){(double)p[0], (double)p[1], (double)p[2]},
                       builder->step);
        array_push(&hull->planes, (struct plane){normal, -vec3_dot(normal, corner)});
    }
}

/* A triangle and its reverse are already a closed surface, so the apex is added like any point. */
static void build_from(struct hull_builder *builder, struct hull_face base, struct hull *hull)
{
    array_push(&builder->faces, base);
    array_push(&builder->faces,
               face_of(builder, base.corners[0], base.corners[2], base.corners[1]));
    add_point(builder, find_apex(builder, &base));
    for (size_t i = 0; i < hull->points.count; i++)
        add_point(builder, (uint32_t)(i * SCATTER % hull->points.count));
    store_planes(builder, hull);
    struct vec3 margin = vec3_scale((struct vec3){2, 2, 2}, builder->step);
    hull->bounds =
        (struct bounds){vec3_sub(hull->bounds.min, margin), vec3_add(hull->bounds.max, margin)};
}

struct hull *hull_build(const struct vec3 *points, size_t count)
{
    ASSERT(count <= HULL_POINTS_MAX);
    if (count < 3)
        return NULL;
    struct hull *hull = memory_alloc(1, sizeof *hull);
    array_append(&hull->points, points, count);
    hull->bounds = BOUNDS_EMPTY;
    for (size_t i = 0; i < count; i++)
        hull->bounds = bounds_with(hull->bounds, points[i]);

    struct hull_builder builder = {0};
    struct hull_face base;
    snap_points(&builder, hull);
    if (find_base(&builder, &base)) {
        build_from(&builder, base, hull);
    } else {
        hull_destroy(hull);
        hull = NULL;
    }
    array_free(&builder.points);
    array_free(&builder.faces);
    array_free(&builder.edges);
    return hull;
}

void hull_destroy(struct hull *hull)
{
    if (!hull)
        return;
    array_free(&hull->points);
    array_free(&hull->planes);
    memory_free(hull);
}
