/* What a sound loses along a straight line, for a caller who needs to know only up to some limit.
 */
#pragma once

#include "sim/geometry/scene.h"

enum {
    SOUND_HINT_OBSTACLES = 2 /* two walls stop all but the loudest sounds */
};

/* What last took a line past its limit, to be tried first on a line like it. It changes speed and
 * never an answer, whichever line it came from. A zeroed one is empty. */
struct sound_hint {
    uint64_t generation; /* the scene's when it was made; 0 if it is empty */
    struct sound_obstacle {
        uint32_t slot; /* NO_INDEX for none */
        uint32_t instance, facet;
    } obstacles[SOUND_HINT_OBSTACLES];
};

/* Exactly scene_sound_loss_db, or INFINITY if that is over `limit_db`, which is 0 or more. In that
 * case the hint's first obstacle is one of those on the line. */
double scene_sound_loss_within(const struct scene *scene, struct vec3 from, struct vec3 to,
                               const struct ray_filter *filter, double limit_db,
                               struct sound_hint *hint);
/* The same with AVX2, which scene_sound_loss_within calls if the scene allows it. */
double scene_sound_loss_avx2(const struct scene *scene, struct vec3 from, struct vec3 to,
                             const struct ray_filter *filter, double limit_db,
                             struct sound_hint *hint);
