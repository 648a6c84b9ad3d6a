#include "sim/geometry/look_parts.h"

#ifdef CPU_AVX2_TARGET

#define SIMD_AVX2
#include "sim/geometry/look.h"

SIMD_FUNCTION void look_avx2(const struct scene *scene, struct sight_scratch *scratch,
                             struct sight_eye *eyes, size_t count)
{
    look_from_all(scene, scratch, eyes, count);
}

#endif
