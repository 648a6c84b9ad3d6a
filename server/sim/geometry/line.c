/* Triangles are sheared so that the line becomes a point (Woop, Benthin and Wald, 2013). A vertex
 * lands in the same place for every triangle that has it, and the side of each edge on which the
 * point lies is then found exactly. */
#include "sim/geometry/line.h"

struct sheared {
    double u, v, share; /* share: how far along the line, 0 to 1 between its ends */
};

struct line line_between(struct vec3 from, struct vec3 to)
{
    struct vec3 d = vec3_sub(to, from);
    struct line line = {.from = from, .to = to, .length_m = vec3_length(d)};
    double runs[3] = {d.x, d.y, d.z}, longest = vec3_largest(d);
    line.along = fabs(d.x) == longest ? 0 : fabs(d.z) == longest ? 2 : 1;
    /* Ties go towards +u, so a line that lies on a floor runs just above it. */
    line.u = line.along == 1 ? 2 : 1;
    line.v = 3 - line.along - line.u;
    line.run = runs[line.along];
    if (longest > 0) {
        line.slope_u = runs[line.u] / line.run;
        line.slope_v = runs[line.v] / line.run;
    }
    return line;
}

static struct sheared shear(const struct line *line, struct vec3 point)
{
    double d[3] = {point.x - line->from.x, point.y - line->from.y, point.z - line->from.z};
    return (struct sheared){d[line->u] - line->slope_u * d[line->along],
                            d[line->v] - line->slope_v * d[line->along],
                            d[line->along] / line->run};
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

/* Twice the area between the line and an edge. Its sign is exact and its size nearly so. */
static double edge_area(struct sheared a, struct sheared b)
{
    double left = a.u * b.v, right = a.v * b.u, area = left - right;
    if (fabs(area) > fabs(left) * 0x1p-10)
        return area;
    return area + (product_error(a.u, b.v) - product_error(a.v, b.u));
}

/* A line exactly on an edge counts as moved a little along u, and far less along v. */
static int edge_side(struct sheared a, struct sheared b, double area)
{
    double deciding = area != 0 ? area : a.v != b.v ? a.v - b.v : b.u - a.u;
    return (deciding > 0) - (deciding < 0);
}

bool line_meets_triangle(const struct line *line, const struct vec3 corners[3],
                         struct face_hit *hit)
{
    if (line->length_m <= 2 * LINE_END_SLACK_M)
        return false;
    struct sheared a = shear(line, corners[0]), b = shear(line, corners[1]),
                   c = shear(line, corners[2]);
    double facing_a = edge_area(b, c), facing_b = edge_area(c, a), facing_c = edge_area(a, b);
    int side = edge_side(b, c, facing_a);
    if (side == 0 || edge_side(c, a, facing_b) != side || edge_side(a, b, facing_c) != side)
        return false;

    double share = (facing_a * a.share + facing_b * b.share + facing_c * c.share) /
                   (facing_a + facing_b + facing_c);
    bool right_handed = line->along != 2;
    hit->distance_m = share * line->length_m;
    hit->front = ((side > 0) == right_handed) != (line->run > 0);
    return hit->distance_m > LINE_END_SLACK_M &&
           hit->distance_m < line->length_m - LINE_END_SLACK_M;
}

/* From where the endless line enters and leaves a solid, as shares of the way between the ends. */
static bool chord_between(double entry, double exit, double length_m, struct chord *chord)
{
    double slack = length_m > 4 * LINE_END_SLACK_M ? LINE_END_SLACK_M / length_m : 0.25;
    if (entry > exit || exit <= slack || entry >= 1 - slack)
        return false;
    entry = greater(entry, 0);
    *chord = (struct chord){entry * length_m, (lesser(exit, 1) - entry) * length_m};
    return true;
}

bool line_meets_box(struct vec3 from, struct vec3 to, struct vec3 size, struct chord *chord)
{
    struct vec3 d = vec3_sub(to, from);
    double starts[3] = {from.x, from.y, from.z}, runs[3] = {d.x, d.y, d.z};
    double halves[3] = {size.x / 2, size.y / 2, size.z / 2};
    double entry = -INFINITY, exit = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        double half = fabs(halves[axis]);
        if (runs[axis] == 0) {
            /* Half open, so that a line between two stacked boxes is in just one. */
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

bool line_meets_sphere(struct vec3 from, struct vec3 to, double radius_m, struct chord *chord)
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
