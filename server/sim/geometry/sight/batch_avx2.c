#include "sim/geometry/sight/los_query.h"

#ifdef CPU_AVX2_TARGET

#define SIMD_AVX2
#include "sim/geometry/sight/batch.h"

SIMD_FUNCTION void answer_batch_avx2(const struct scene *scene, struct sight_scratch *scratch,
                                     struct sight_eye *eyes, size_t count)
{
    answer_batch(scene, scratch, eyes, count);
}

#endif
