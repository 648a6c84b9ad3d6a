/* Where a sound really starts. Physics reports an impact on a surface or just inside it, and such a
 * sound must not be muffled by the very thing that was hit. */
#pragma once

#include "sim/geometry/scene.h"

/* `at`, or if that is on a surface or within 5 cm inside one, just out on its nearest open side. */
struct vec3 sound_origin(const struct scene *scene, struct vec3 at,
                         const struct ray_filter *filter);
