#include "sim/geometry/scene_parts.h"

#ifdef SCENE_HAS_AVX2

#define LANES_AVX2
#include "sim/geometry/look.h"

LANES_FUNCTION void look_avx2(const struct scene *scene, struct eye_cache *cache, struct vec3 eye,
                              const struct vec3 *points, size_t count,
                              const struct ray_filter *filter, double *shares)
{
    look_at(scene, cache, eye, points, count, filter, shares);
}

#endif
