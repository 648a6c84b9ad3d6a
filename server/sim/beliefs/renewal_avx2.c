#include "base/cpu.h"
#include "sim/beliefs/renewal.h"

#ifdef CPU_AVX2_TARGET

#define SIMD_AVX2
#include "sim/beliefs/renewal_passes.h"

SIMD_FUNCTION void minds_renew_avx2(struct mind *minds, const struct renewal *renewals,
                                    size_t count, int64_t time_us)
{
    renew_in_blocks(minds, renewals, count, time_us);
}

#endif
