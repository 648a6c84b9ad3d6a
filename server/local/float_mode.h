/* A game may flush denormals to zero, round another way or trap on NaN. The simulation's results
 * are those of the default mode, so each call into it switches to that and back. */
#pragma once

#include <fenv.h>

#ifdef __SSE__
#include <xmmintrin.h>

/* All exceptions masked, rounding to nearest, denormals kept. */
#define MXCSR_DEFAULT 0x1f80U
#endif

struct float_mode {
    fenv_t environment;
    unsigned mxcsr;
};

/* Gives the mode that it replaced. */
static inline struct float_mode float_mode_set_default(void)
{
    struct float_mode before = {0};
    fegetenv(&before.environment);
#ifdef __SSE__
    before.mxcsr = _mm_getcsr();
#endif
    fesetenv(FE_DFL_ENV);
#ifdef __SSE__
    /* Standard C knows nothing of flushing denormals, so a C library need not reset it. */
    _mm_setcsr(MXCSR_DEFAULT);
#endif
    return before;
}

static inline void float_mode_restore(const struct float_mode *mode)
{
    fesetenv(&mode->environment);
#ifdef __SSE__
    _mm_setcsr(mode->mxcsr);
#endif
}
