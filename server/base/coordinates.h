/* Games' axes and units. Inside, everything is glTF: metres, Y up, right-handed. */
#pragma once

#include "base/vec.h"

enum coordinates {
    COORDINATES_GLTF,
    COORDINATES_GODOT,
    COORDINATES_UNITY,
    COORDINATES_UNREAL,
    COORDINATES_BLENDER,
    COORDINATES_COUNT
};

/* No position, in glTF metres, is further than this from the origin along any axis. */
#define COORDINATE_LIMIT_M 100000.0

/* By enum value, and then NULL. */
extern const char *const coordinates_names[];

/* Whether conversion mirrors, and so turns triangles inside out. */
bool coordinates_mirror(enum coordinates coordinates);

static inline double coordinates_units_per_m(enum coordinates coordinates)
{
    return coordinates == COORDINATES_UNREAL ? 100 : 1;
}

/* Axes only, for directions. `0 - x` rather than `-x`, which would show users a negative zero. */
static inline struct vec3 coordinates_axes_in(enum coordinates coordinates, struct vec3 direction)
{
    switch (coordinates) {
    case COORDINATES_UNITY:
        return (struct vec3){0 - direction.x, direction.y, direction.z};
    case COORDINATES_UNREAL:
        return (struct vec3){direction.x, direction.z, direction.y};
    case COORDINATES_BLENDER:
        return (struct vec3){direction.x, direction.z, 0 - direction.y};
    default:
        return direction;
    }
}

/* Axes and units. */
static inline struct vec3 coordinates_position_in(enum coordinates coordinates,
                                                  struct vec3 position)
{
    struct vec3 turned = coordinates_axes_in(coordinates, position);
    double units = coordinates_units_per_m(coordinates);
    if (units == 1)
        return turned;
    return (struct vec3){turned.x / units, turned.y / units, turned.z / units};
}

struct vec3 coordinates_axes_out(enum coordinates coordinates, struct vec3 direction);
struct vec3 coordinates_position_out(enum coordinates coordinates, struct vec3 position);
/* A factor for each axis: reordered, with no change of sign or unit. */
struct vec3 coordinates_scale_in(enum coordinates coordinates, struct vec3 scale);
struct quat coordinates_rotation_in(enum coordinates coordinates, struct quat rotation);
