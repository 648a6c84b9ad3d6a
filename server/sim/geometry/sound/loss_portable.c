#include "sim/geometry/sound/loss_trace.h"

double scene_sound_loss_within(const struct scene *scene, struct vec3 from, struct vec3 to,
                               const struct ray_filter *filter, double limit_db,
                               struct sound_hint *hint)
{
#ifdef CPU_AVX2_TARGET
    if (scene->avx2)
        return scene_sound_loss_avx2(scene, from, to, filter, limit_db, hint);
#endif
    return loss_trace_run(scene, from, to, filter, limit_db, hint);
}
