#include "base/cpu.h"
#include "sim/geometry/sound/loss.h"

#ifdef CPU_AVX2_TARGET

#define SIMD_AVX2
#include "sim/geometry/sound/loss_trace.h"

SIMD_FUNCTION double scene_sound_loss_avx2(const struct scene *scene, struct vec3 from,
                                           struct vec3 to, const struct ray_filter *filter,
                                           double limit_db, struct sound_hint *hint)
{
    return loss_trace_run(scene, from, to, filter, limit_db, hint);
}

#endif
