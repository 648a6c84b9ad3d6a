/* Assertions state what the code itself guarantees. They never judge input, which gets an error.
 * They are compiled in with the `assertions` option, which the tests turn on. */
#pragma once

#ifdef PERCEPT_ASSERTIONS
#define ASSERTIONS_ENABLED 1
#else
#define ASSERTIONS_ENABLED 0
#endif

_Noreturn void assertion_failed(const char *condition, const char *file, int line);

/* The condition is compiled in every build, so it cannot go stale, but only run when enabled. */
#define ASSERT(condition)                                                                          \
    (!ASSERTIONS_ENABLED || (condition) ? (void)0                                                  \
                                        : assertion_failed(#condition, __FILE__, __LINE__))
