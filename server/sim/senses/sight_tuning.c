#include "sim/senses/sight_tuning.h"

#include "base/exact_math.h"

#define RUNNING_MPS 6.0

enum {
    BISECTIONS = 40, /* a micrometre over the whole range of coordinates */
    NEWTON_STEPS_MAX = 30
};

void sight_spread_points(const struct sight_settings *sight, struct vec3 eye,
                         const struct entity *emitter, struct vec3 *points)
{
    struct vec3 left = vec3_cross(emitter->up, vec3_sub(emitter->at, eye));
    double length = vec3_length(left);
    if (length < 1e-9) /* the eye is on the body's axis */
        return;
    double shift = sight->spread * emitter->radius_m / length;
    for (size_t i = 1; i < emitter->points.count; i++)
        points[i] = vec3_along(points[i], left, i % 2 ? shift : -shift);
}

/* In the body's own axes: forward, up and right. */
static struct vec3 nearest_in_box(struct vec3 size, struct vec3 point)
{
    return (struct vec3){clamp(point.x, -size.x / 2, size.x / 2), clamp(point.y, 0, size.y),
                         clamp(point.z, -size.z / 2, size.z / 2)};
}

static struct vec3 into_basis(const struct basis *basis, struct vec3 vector)
{
    return (struct vec3){vec3_dot(vector, basis->forward), vec3_dot(vector, basis->up),
                         vec3_dot(vector, basis->right)};
}

/* The distance to a box is convex along a ray, so this looks for where it first stops falling. If
 * the ray meets the box, that is where it enters. */
static struct vec3 nearest_to_ray(struct vec3 size, struct vec3 from, struct vec3 direction)
{
    double near_m = 0, far_m = vec3_length(from) + vec3_length(size);
    for (int i = 0; i < BISECTIONS; i++) {
        double middle_m = (near_m + far_m) / 2;
        struct vec3 point = vec3_along(from, direction, middle_m);
        if (vec3_dot(vec3_sub(point, nearest_in_box(size, point)), direction) < 0)
            near_m = middle_m;
        else
            far_m = middle_m;
    }
    return nearest_in_box(size, vec3_along(from, direction, far_m));
}

void sight_box_points(const struct entity *emitter, struct vec3 eye, struct vec3 look,
                      struct vec3 points[SIGHT_BOX_POINTS])
{
    struct basis basis = entity_basis(emitter);
    struct vec3 from = into_basis(&basis, vec3_sub(eye, emitter->at));
    points[0] = nearest_in_box(emitter->size_m, from);
    points[1] = nearest_to_ray(emitter->size_m, from, into_basis(&basis, look));
    for (size_t i = 0; i < SIGHT_BOX_POINTS; i++)
        points[i] = basis_place(&basis, emitter->at, points[i]);
}

double sight_detection_time_s(const struct sight_settings *sight, double distance_m)
{
    const double *at = sight->detect_at_m.values, *after = sight->detect_after_s.values;
    size_t next = 0, count = sight->detect_at_m.count;
    while (next < count && at[next] < distance_m)
        next++;
    if (next == 0 || next == count)
        return after[next == 0 ? 0 : count - 1];
    double share = (distance_m - at[next - 1]) / (at[next] - at[next - 1]);
    return after[next - 1] + share * (after[next] - after[next - 1]);
}

/* The rate a at which dc/dt = a (1 - c) - leak c takes c from 0 to `detect` in this time.
 *
 * With x = (a + leak) time, that is x - detect x / (1 - exp(-x)) = leak time. The left side rises
 * and is nearly straight, so Newton's method needs only a step or two from a start that is exact
 * when there is no leak. */
static double rate_for_time(const struct sight_settings *sight, double time_s)
{
    double detect = sight->detect, leaked = sight->leak_per_s * time_s;
    double slope = leaked / (1 - detect), x = slope + sight->detect_exponent / (1 + slope);
    for (int i = 0; i < NEWTON_STEPS_MAX; i++) {
        double left = exact_exp(-lesser(x, 700)), per_risen = 1 / (1 - left);
        double step = (x - detect * x * per_risen - leaked) /
                      (1 - detect * per_risen * (1 - x * left * per_risen));
        x -= step;
        if (fabs(step) < 0.02)
            break;
    }
    return (x - leaked) / time_s;
}

double sight_boost(const struct sight_settings *sight, double distance_m, double speed_mps)
{
    double boost = 1 + sight->motion_gain * lesser(1, speed_mps / RUNNING_MPS);
    if (sight->detect_at_m.count == 0)
        return boost;
    return boost * rate_for_time(sight, sight_detection_time_s(sight, distance_m));
}
