#include "base/coordinates.h"

#include <stddef.h>

const char *const coordinates_names[] = {"gltf", "godot", "unity", "unreal", "blender", NULL};

bool coordinates_mirror(enum coordinates coordinates)
{
    return coordinates == COORDINATES_UNITY || coordinates == COORDINATES_UNREAL;
}

struct vec3 coordinates_axes_out(enum coordinates coordinates, struct vec3 direction)
{
    if (coordinates == COORDINATES_BLENDER)
        return (struct vec3){direction.x, 0 - direction.z, direction.y};
    return coordinates_axes_in(coordinates, direction); /* the others undo themselves */
}

struct vec3 coordinates_position_out(enum coordinates coordinates, struct vec3 position)
{
    return vec3_scale(coordinates_axes_out(coordinates, position),
                      coordinates_units_per_m(coordinates));
}

struct vec3 coordinates_scale_in(enum coordinates coordinates, struct vec3 scale)
{
    bool z_up = coordinates == COORDINATES_UNREAL || coordinates == COORDINATES_BLENDER;
    return z_up ? (struct vec3){scale.x, scale.z, scale.y} : scale;
}

struct quat coordinates_rotation_in(enum coordinates coordinates, struct quat rotation)
{
    struct vec3 axis = {rotation.x, rotation.y, rotation.z};
    /* A mirror reverses the sense of a turn. */
    axis = vec3_scale(coordinates_axes_in(coordinates, axis),
                      coordinates_mirror(coordinates) ? -1 : 1);
    return (struct quat){axis.x, axis.y, axis.z, rotation.w};
}
