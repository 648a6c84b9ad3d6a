#include "import/polygon.h"

/* Projected so that the face runs counter-clockwise. */
struct corner {
    double u, v;
    uint32_t vertex;
    struct corner *before, *after;
};

static struct vec3 normal_of(const struct vec3 *vertices, const uint32_t *corners, size_t count)
{
    struct vec3 normal = {0}, first = vertices[corners[0]];
    for (size_t i = 2; i < count; i++)
        normal = vec3_add(normal, vec3_cross(vec3_sub(vertices[corners[i - 1]], first),
                                             vec3_sub(vertices[corners[i]], first)));
    return normal;
}

static void project(const struct vec3 *vertices, const uint32_t *corners, size_t count,
                    struct corner *ring)
{
    struct vec3 normal = normal_of(vertices, corners, count);
    double largest = vec3_largest(normal);
    int axis = fabs(normal.x) == largest ? 0 : fabs(normal.y) == largest ? 1 : 2;
    double side = (axis == 0 ? normal.x : axis == 1 ? normal.y : normal.z) < 0 ? -1 : 1;
    for (size_t i = 0; i < count; i++) {
        struct vec3 at = vec3_sub(vertices[corners[i]], vertices[corners[0]]);
        double xyz[3] = {at.x, at.y, at.z};
        ring[i] = (struct corner){xyz[(axis + 1) % 3], side * xyz[(axis + 2) % 3], corners[i],
                                  &ring[(i + count - 1) % count], &ring[(i + 1) % count]};
    }
}

/* Twice the area; above 0 for a turn to the left. */
static double turn(const struct corner *a, const struct corner *b, const struct corner *c)
{
    return (b->u - a->u) * (c->v - a->v) - (b->v - a->v) * (c->u - a->u);
}

static bool coincide(const struct corner *a, const struct corner *b)
{
    return a->u == b->u && a->v == b->v;
}

/* Corners repeat where a face runs out to a hole and back. A repeat of the tip is in the way only
 * if one of its own edges leads into the ear. */
static bool obstructs(const struct corner *other, const struct corner *tip)
{
    const struct corner *a = tip->before, *c = tip->after;
    if (coincide(other, tip))
        return (turn(a, tip, other->before) > 0 && turn(tip, c, other->before) > 0) ||
               (turn(a, tip, other->after) > 0 && turn(tip, c, other->after) > 0);
    return !coincide(other, a) && !coincide(other, c) && turn(a, tip, other) >= 0 &&
           turn(tip, c, other) >= 0 && turn(c, a, other) >= 0;
}

static bool is_ear(const struct corner *tip)
{
    /* A doubled corner, or a spike with no width, has no area to get wrong. */
    if (coincide(tip, tip->after) || coincide(tip->before, tip->after))
        return true;
    if (turn(tip->before, tip, tip->after) <= 0)
        return false;
    for (const struct corner *other = tip->after->after; other != tip->before; other = other->after)
        if (obstructs(other, tip))
            return false;
    return true;
}

/* Every turn is to the left, and it goes round once. */
static bool is_convex(const struct corner *ring, size_t count)
{
    size_t leftmost = 0;
    for (const struct corner *at = ring; at < ring + count; at++) {
        if (turn(at->before, at, at->after) <= 0)
            return false;
        leftmost += at->u <= at->before->u && at->u < at->after->u;
    }
    return leftmost == 1;
}

static bool clip_ears(struct draft *draft, struct corner *ring, size_t count, uint32_t part,
                      bool mirrored)
{
    struct corner *tip = &ring[1];
    bool unchecked = is_convex(ring, count);
    double area = 0, backward_area = 0;
    for (size_t left = count, misses = 0; left >= 3;) {
        /* With no ear all the way round, what is left has no area or crosses itself. */
        unchecked |= left == 3 || misses == left;
        if (!unchecked && !is_ear(tip)) {
            tip = tip->after;
            misses++;
            continue;
        }
        double piece = turn(tip->before, tip, tip->after);
        area += fabs(piece);
        backward_area += greater(-piece, 0);
        draft_add_triangle(draft, tip->before->vertex, tip->vertex, tip->after->vertex, part,
                           mirrored);
        tip->before->after = tip->after;
        tip->after->before = tip->before;
        tip = unchecked ? tip->after : tip->before;
        left--;
        misses = 0;
    }
    return backward_area <= 1e-6 * area;
}

bool polygon_add(struct draft *draft, const uint32_t *corners, size_t count, uint32_t part,
                 bool mirrored)
{
    if (count == 3) {
        draft_add_triangle(draft, corners[0], corners[1], corners[2], part, mirrored);
        return true;
    }
    struct corner *ring = memory_alloc(count, sizeof *ring);
    project(draft->vertices.items, corners, count, ring);
    bool simple = clip_ears(draft, ring, count, part, mirrored);
    memory_free(ring);
    return simple;
}
