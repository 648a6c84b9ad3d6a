/* Triangles are sheared so that the segment becomes a point (Woop, Benthin and Wald, 2013). A
 * vertex lands in the same place for every triangle that has it, and the side of each edge on
 * which the point lies is then found exactly. It assumes IEEE doubles and no fused multiply-add. */
#include "sim/geometry/segment.h"

struct sheared {
    double u, v, fraction; /* how far along the segment: 0 to 1 between its ends */
};

struct segment segment_between(struct vec3 from, struct vec3 to)
{
    struct vec3 d = vec3_sub(to, from);
    struct segment segment = {.from = from, .to = to, .length_m = vec3_length(d)};
    double runs[3] = {d.x, d.y, d.z}, longest = vec3_largest(d);
    segment.along = fabs(d.x) == longest ? 0 : fabs(d.z) == longest ? 2 : 1;
    /* Ties go towards +u, so a segment that lies on a floor runs just above it. */
    segment.u = segment.along == 1 ? 2 : 1;
    segment.v = 3 - segment.along - segment.u;
    segment.run = runs[segment.along];
    if (longest > 0) {
        segment.slope_u = runs[segment.u] / segment.run;
        segment.slope_v = runs[segment.v] / segment.run;
    }
    return segment;
}

static struct sheared shear(const struct segment *segment, struct vec3 point)
{
    double d[3] = {point.x - segment->from.x, point.y - segment->from.y, point.z - segment->from.z};
    return (struct sheared){d[segment->u] - segment->slope_u * d[segment->along],
                            d[segment->v] - segment->slope_v * d[segment->along],
                            d[segment->along] / segment->run};
}

static double upper_half(double a)
{
    double spread = a * (0x1p27 + 1);
    return spread - (spread - a);
}

/* What rounding took from a × b (Dekker, 1971). */
static double product_error(double a, double b)
{
    double a1 = upper_half(a), a2 = a - a1, b1 = upper_half(b), b2 = b - b1;
    return (((a1 * b1 - a * b) + a1 * b2) + a2 * b1) + a2 * b2;
}

/* Twice the area between the segment and an edge. Its sign is exact. The products' errors are
 * added back if more than ten bits cancel. */
static double edge_area(struct sheared a, struct sheared b)
{
    double left = a.u * b.v, right = a.v * b.u, area = left - right;
    if (fabs(area) > fabs(left) * 0x1p-10)
        return area;
    return area + (product_error(a.u, b.v) - product_error(a.v, b.u));
}

/* A segment exactly on an edge counts as moved a little along u, and far less along v. */
static int edge_side(struct sheared a, struct sheared b, double area)
{
    double deciding = area != 0 ? area : a.v != b.v ? a.v - b.v : b.u - a.u;
    return (deciding > 0) - (deciding < 0);
}

bool segment_meets_triangle(const struct segment *segment, const struct vec3 corners[3],
                            struct face_hit *hit)
{
    if (segment->length_m <= 2 * SEGMENT_END_SLACK_M)
        return false;
    struct sheared a = shear(segment, corners[0]), b = shear(segment, corners[1]),
                   c = shear(segment, corners[2]);
    double facing_a = edge_area(b, c), facing_b = edge_area(c, a), facing_c = edge_area(a, b);
    int side = edge_side(b, c, facing_a);
    if (side == 0 || edge_side(c, a, facing_b) != side || edge_side(a, b, facing_c) != side)
        return false;

    double fraction = (facing_a * a.fraction + facing_b * b.fraction + facing_c * c.fraction) /
                      (facing_a + facing_b + facing_c);
    bool right_handed = segment->along != 2;
    hit->distance_m = fraction * segment->length_m;
    hit->front = ((side > 0) == right_handed) != (segment->run > 0);
    return hit->distance_m > SEGMENT_END_SLACK_M &&
           hit->distance_m < segment->length_m - SEGMENT_END_SLACK_M;
}

/* `entry` and `exit` are where the endless line enters and leaves a solid, as fractions of the
 * way between the ends. */
static bool chord_between(double entry, double exit, double length_m, struct chord *chord)
{
    double slack = length_m > 4 * SEGMENT_END_SLACK_M ? SEGMENT_END_SLACK_M / length_m : 0.25;
    if (entry > exit || exit <= slack || entry >= 1 - slack)
        return false;
    entry = greater(entry, 0);
    *chord = (struct chord){entry * length_m, (lesser(exit, 1) - entry) * length_m};
    return true;
}

bool segment_meets_box(struct vec3 from, struct vec3 to, struct vec3 size, struct chord *chord)
{
    struct vec3 d = vec3_sub(to, from);
    double starts[3] = {from.x, from.y, from.z}, runs[3] = {d.x, d.y, d.z};
    double halves[3] = {size.x / 2, size.y / 2, size.z / 2};
    double entry = -INFINITY, exit = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        double half = fabs(halves[axis]);
        if (runs[axis] == 0) {
            /* The box is half open, so that a segment between two stacked boxes is in just one. */
            if (starts[axis] < -half || starts[axis] >= half)
                return false;
            continue;
        }
        double low = (-half - starts[axis]) / runs[axis], high = (half - starts[axis]) / runs[axis];
        entry = greater(entry, lesser(low, high));
        exit = lesser(exit, greater(low, high));
    }
    return chord_between(entry, exit, vec3_length(d), chord);
}

bool segment_meets_sphere(struct vec3 from, struct vec3 to, double radius_m, struct chord *chord)
{
    struct vec3 d = vec3_sub(to, from);
    double length_squared = vec3_dot(d, d);
    double middle = length_squared > 0 ? -vec3_dot(from, d) / length_squared : 0;
    struct vec3 nearest = vec3_along(from, d, middle);
    double inside = radius_m * radius_m - vec3_dot(nearest, nearest);
    if (inside <= 0)
        return false;
    double half = length_squared > 0 ? sqrt(inside / length_squared) : INFINITY;
    return chord_between(middle - half, middle + half, sqrt(length_squared), chord);
}
