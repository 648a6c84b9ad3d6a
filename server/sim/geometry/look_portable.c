#include "sim/geometry/look.h"

void scene_sight(const struct scene *scene, struct eye_cache *cache, struct vec3 eye,
                 const struct vec3 *points, size_t count, const struct ray_filter *filter,
                 double *shares)
{
    if (count == 0)
        return;
#ifdef SCENE_HAS_AVX2
    if (scene->avx2) {
        look_avx2(scene, cache, eye, points, count, filter, shares);
        return;
    }
#endif
    look_at(scene, cache, eye, points, count, filter, shares);
}
