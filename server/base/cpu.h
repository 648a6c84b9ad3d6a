/* The wider instructions that the hottest loops are also compiled for. */
#pragma once

#include <stdbool.h>

/* MinGW does not align the stack for AVX2. */
#if defined(__x86_64__) && !defined(_WIN32)

#define CPU_AVX2_TARGET "avx2,fma,bmi,bmi2,popcnt"

static inline bool cpu_has_avx2(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
           __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") &&
           __builtin_cpu_supports("popcnt");
}

#else

static inline bool cpu_has_avx2(void)
{
    return false;
}

#endif
