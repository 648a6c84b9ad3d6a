#include "sim/geometry/look.h"

void scene_sight_all(const struct scene *scene, struct eye_cache **cache,
                     struct sight_scratch **scratch, struct vec3 eye, struct sight_target *targets,
                     size_t count, const struct ray_filter *filter)
{
    if (cache && !*scratch)
        *scratch = memory_alloc(1, sizeof **scratch);
#ifdef SCENE_HAS_AVX2
    if (scene->avx2) {
        look_avx2(scene, cache, cache ? *scratch : NULL, eye, targets, count, filter);
        return;
    }
#endif
    look_at_all(scene, cache, cache ? *scratch : NULL, eye, targets, count, filter);
}

void scene_sight(const struct scene *scene, struct vec3 eye, const struct vec3 *points,
                 size_t count, const struct ray_filter *filter, double *shares)
{
    if (count == 0)
        return;
    struct sight_body body;
    body.count = (uint32_t)count;
    memcpy(body.owners, filter->owners + 1, sizeof body.owners);
    memcpy(body.points, points, count * sizeof *points);
    struct sight_target target = {&body};
    scene_sight_all(scene, NULL, NULL, eye, &target, 1, filter);
    for (size_t i = 0; i < count; i++)
        shares[i] = target.tinted >> i & 1 ? trace_sight(scene, eye, points[i], filter)
                                           : target.open >> i & 1;
}
