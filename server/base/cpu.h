/* The wider instructions that the hottest loops are also compiled for. */
#pragma once

#include <stdbool.h>

#ifdef __x86_64__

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
