#include "sim/geometry/scene_parts.h"

#ifdef SCENE_HAS_AVX2

#define LANES_AVX2
#include "sim/geometry/look.h"

LANES_FUNCTION void look_avx2(const struct scene *scene, struct eye_cache **cache,
                              struct sight_scratch *scratch, struct vec3 eye,
                              struct sight_target *targets, size_t count,
                              const struct ray_filter *filter)
{
    look_at_all(scene, cache, scratch, eye, targets, count, filter);
}

#endif
