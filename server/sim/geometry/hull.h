/* The convex hull of some points, as the planes of its faces. It never changes once built. */
#pragma once

#include "base/array.h"
#include "sim/geometry/affine.h"

#include <stdint.h>

enum {
    /* Building costs the square of this at worst. Physics engines stop at 256 or so. */
    HULL_POINTS_MAX = 4096
};

struct hull {
    ARRAY(struct vec3) points;  /* as they were given, inner ones included */
    ARRAY(struct plane) planes; /* facing outwards */
    struct bounds bounds;
};

/* The points must be finite. Gives NULL if they all lie on one line. Points in one plane give a
 * very thin solid. Corners move by up to a millionth of the hull's size. */
struct hull *hull_build(const struct vec3 *points, size_t count);
/* NULL is allowed. */
void hull_destroy(struct hull *hull);
