#include "base/cpu.h"
#include "sim/senses/sight_candidates.h"

#ifdef CPU_AVX2_TARGET

#define SIMD_AVX2
#include "sim/senses/sight_strengths.h"

SIMD_FUNCTION size_t sight_candidates_avx2(const struct sense_context *context,
                                           const struct sight_target *const *seen, size_t count,
                                           struct candidate *candidates)
{
    return candidates_of(context, seen, count, candidates);
}

#endif
