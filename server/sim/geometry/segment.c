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

/* Where the endless line is inside a solid, as fractions of the way between the ends. */
struct interval {
    double entry, exit;
};

#define EVERYWHERE ((struct interval){-INFINITY, INFINITY})
#define NOWHERE ((struct interval){INFINITY, -INFINITY})

static struct interval interval_meet(struct interval a, struct interval b)
{
    return (struct interval){greater(a.entry, b.entry), lesser(a.exit, b.exit)};
}

static bool chord_of(struct interval inside, double length_m, struct chord *chord)
{
    if (inside.entry > inside.exit)
        return false;
    double slack = length_m > 4 * SEGMENT_END_SLACK_M ? SEGMENT_END_SLACK_M / length_m : 0.25;
    if (inside.exit <= slack || inside.entry >= 1 - slack)
        return false;
    double entry = greater(inside.entry, 0);
    *chord = (struct chord){entry * length_m, (lesser(inside.exit, 1) - entry) * length_m};
    return true;
}

/* A slab is half open, so that a segment between two stacked solids is in just one. */
static struct interval within_slab(double start, double run, double half)
{
    if (run == 0)
        return start < -half || start >= half ? NOWHERE : EVERYWHERE;
    double low = (-half - start) / run, high = (half - start) / run;
    return (struct interval){lesser(low, high), greater(low, high)};
}

static struct interval within_ball(struct vec3 start, struct vec3 run, double radius_m)
{
    double length_squared = vec3_dot(run, run);
    double middle = length_squared > 0 ? -vec3_dot(start, run) / length_squared : 0;
    struct vec3 nearest = vec3_along(start, run, middle);
    double inside = radius_m * radius_m - vec3_dot(nearest, nearest);
    if (inside <= 0)
        return NOWHERE;
    double half = length_squared > 0 ? sqrt(inside / length_squared) : INFINITY;
    return (struct interval){middle - half, middle + half};
}

static struct interval within_cylinder(struct vec3 start, struct vec3 run, double radius_m,
                                       double half_height_m)
{
    struct interval inside = interval_meet(
        within_ball((struct vec3){start.x, 0, start.z}, (struct vec3){run.x, 0, run.z}, radius_m),
        within_slab(start.y, run.y, half_height_m));
    return inside.entry > inside.exit ? NOWHERE : inside;
}

bool segment_meets_box(struct vec3 from, struct vec3 to, struct vec3 size, struct chord *chord)
{
    struct vec3 run = vec3_sub(to, from);
    struct interval inside =
        interval_meet(within_slab(from.x, run.x, fabs(size.x / 2)),
                      interval_meet(within_slab(from.y, run.y, fabs(size.y / 2)),
                                    within_slab(from.z, run.z, fabs(size.z / 2))));
    return chord_of(inside, vec3_length(run), chord);
}

bool segment_meets_sphere(struct vec3 from, struct vec3 to, double radius_m, struct chord *chord)
{
    struct vec3 run = vec3_sub(to, from);
    return chord_of(within_ball(from, run, radius_m), vec3_length(run), chord);
}

bool segment_meets_cylinder(struct vec3 from, struct vec3 to, double radius_m, double height_m,
                            struct chord *chord)
{
    struct vec3 run = vec3_sub(to, from);
    return chord_of(within_cylinder(from, run, radius_m, height_m / 2), vec3_length(run), chord);
}

/* A capsule is convex, so its interval runs from the first entry into any of its three parts to the
 * last exit. */
bool segment_meets_capsule(struct vec3 from, struct vec3 to, double radius_m, double height_m,
                           struct chord *chord)
{
    struct vec3 run = vec3_sub(to, from);
    double half = greater(height_m / 2 - radius_m, 0);
    struct interval inside = within_cylinder(from, run, radius_m, half);
    for (int end = -1; end <= 1; end += 2) {
        struct interval cap =
            within_ball((struct vec3){from.x, from.y + end * half, from.z}, run, radius_m);
        inside = (struct interval){lesser(inside.entry, cap.entry), greater(inside.exit, cap.exit)};
    }
    return chord_of(inside, vec3_length(run), chord);
}

bool segment_meets_planes(struct vec3 from, struct vec3 to, double length_m,
                          const struct plane *planes, size_t count, struct chord *chord)
{
    struct vec3 run = vec3_sub(to, from);
    struct interval inside = EVERYWHERE;
    for (size_t i = 0; i < count && inside.entry <= inside.exit; i++) {
        double height = vec3_dot(planes[i].normal, from) + planes[i].offset;
        double rise = vec3_dot(planes[i].normal, run);
        if (height > 0 && height + rise > 0)
            return false;
        if (rise < 0)
            inside.entry = greater(inside.entry, -height / rise);
        else if (rise > 0)
            inside.exit = lesser(inside.exit, -height / rise);
    }
    return chord_of(inside, length_m, chord);
}
