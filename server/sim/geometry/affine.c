#include "sim/geometry/affine.h"

#include <string.h>

static struct vec3 column(const struct affine *affine, int index)
{
    return (struct vec3){affine->m[0][index], affine->m[1][index], affine->m[2][index]};
}

struct affine affine_from(const double matrix[3][4])
{
    struct affine affine;
    memcpy(affine.m, matrix, sizeof affine.m);
    return affine;
}

struct affine affine_compose(struct vec3 at, struct quat rotation, struct vec3 scale)
{
    struct vec3 x = quat_rotate(rotation, (struct vec3){scale.x, 0, 0});
    struct vec3 y = quat_rotate(rotation, (struct vec3){0, scale.y, 0});
    struct vec3 z = quat_rotate(rotation, (struct vec3){0, 0, scale.z});
    return (struct affine){{{x.x, y.x, z.x, at.x}, {x.y, y.y, z.y, at.y}, {x.z, y.z, z.z, at.z}}};
}

struct affine affine_multiply(const struct affine *outer, const struct affine *inner)
{
    struct affine product;
    for (int row = 0; row < 3; row++) {
        for (int index = 0; index < 4; index++)
            product.m[row][index] = vec3_dot(vec3_from(outer->m[row]), column(inner, index));
        product.m[row][3] += outer->m[row][3];
    }
    return product;
}

double affine_determinant(const struct affine *affine)
{
    return vec3_dot(column(affine, 0), vec3_cross(column(affine, 1), column(affine, 2)));
}

struct affine affine_invert(const struct affine *affine)
{
    double factor = 1 / affine_determinant(affine);
    struct affine inverse;
    for (int index = 0; index < 3; index++) {
        struct vec3 row = vec3_scale(
            vec3_cross(column(affine, (index + 1) % 3), column(affine, (index + 2) % 3)), factor);
        double numbers[4] = {row.x, row.y, row.z, -vec3_dot(row, column(affine, 3))};
        memcpy(inverse.m[index], numbers, sizeof numbers);
    }
    return inverse;
}

bool affine_is_identity(const struct affine *affine)
{
    for (int row = 0; row < 3; row++)
        for (int index = 0; index < 4; index++)
            if (affine->m[row][index] != (row == index))
                return false;
    return true;
}

struct bounds affine_bounds(const struct affine *affine, struct bounds bounds)
{
    struct bounds placed = BOUNDS_EMPTY;
    for (int corner = 0; corner < 8; corner++) {
        struct vec3 point = {corner & 1 ? bounds.max.x : bounds.min.x,
                             corner & 2 ? bounds.max.y : bounds.min.y,
                             corner & 4 ? bounds.max.z : bounds.min.z};
        placed = bounds_with(placed, affine_point(affine, point));
    }
    return placed;
}
