#include "sim/beliefs/renewal_passes.h"

void minds_renew(struct mind *minds, const struct renewal *renewals, size_t count, int64_t time_us,
                 bool avx2)
{
#ifdef CPU_AVX2_TARGET
    if (avx2) {
        minds_renew_avx2(minds, renewals, count, time_us);
        return;
    }
#endif
    (void)avx2;
    renew_in_blocks(minds, renewals, count, time_us);
}
