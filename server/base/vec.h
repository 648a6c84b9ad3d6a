/* Vectors and rotations. Only operations that IEEE 754 rounds exactly, so every machine agrees. */
#pragma once

#include <math.h>
#include <stdbool.h>

struct vec3 {
    double x, y, z;
};

struct quat {
    double x, y, z, w;
};

/* Unlike fmin and fmax, these compile to one instruction. */
static inline double lesser(double a, double b)
{
    return a < b ? a : b;
}

static inline double greater(double a, double b)
{
    return a > b ? a : b;
}

static inline double clamp(double value, double least, double most)
{
    return lesser(greater(value, least), most);
}

static inline struct vec3 vec3_from(const double xyz[3])
{
    return (struct vec3){xyz[0], xyz[1], xyz[2]};
}

static inline struct vec3 vec3_add(struct vec3 a, struct vec3 b)
{
    return (struct vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline struct vec3 vec3_sub(struct vec3 a, struct vec3 b)
{
    return (struct vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline struct vec3 vec3_scale(struct vec3 a, double factor)
{
    return (struct vec3){a.x * factor, a.y * factor, a.z * factor};
}

/* from + direction × distance */
static inline struct vec3 vec3_along(struct vec3 from, struct vec3 direction, double distance)
{
    return vec3_add(from, vec3_scale(direction, distance));
}

static inline double vec3_dot(struct vec3 a, struct vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline struct vec3 vec3_cross(struct vec3 a, struct vec3 b)
{
    return (struct vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double vec3_length(struct vec3 a)
{
    return sqrt(vec3_dot(a, a));
}

static inline double vec3_distance(struct vec3 a, struct vec3 b)
{
    return vec3_length(vec3_sub(a, b));
}

static inline bool vec3_equal(struct vec3 a, struct vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static inline double vec3_largest(struct vec3 a)
{
    return greater(fabs(a.x), greater(fabs(a.y), fabs(a.z)));
}

static inline bool vec3_is_finite(struct vec3 a)
{
    return isfinite(a.x) && isfinite(a.y) && isfinite(a.z);
}

/* For any finite vector but zero, however long or short. */
static inline struct vec3 vec3_unit(struct vec3 a)
{
    double squared = vec3_dot(a, a);
    if (squared < 1e-200 || squared > 1e200) {
        double largest = vec3_largest(a);
        a = (struct vec3){a.x / largest, a.y / largest, a.z / largest};
        squared = vec3_dot(a, a);
    }
    return vec3_scale(a, 1 / sqrt(squared));
}

/* `rotation` has length 1. */
static inline struct vec3 quat_rotate(struct quat rotation, struct vec3 a)
{
    struct vec3 axis = {rotation.x, rotation.y, rotation.z};
    struct vec3 twice = vec3_scale(vec3_cross(axis, a), 2);
    return vec3_add(vec3_along(a, twice, rotation.w), vec3_cross(axis, twice));
}
