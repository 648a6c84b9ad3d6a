/* A JUnit XML report, which CI servers show: a suite for each scenario, and a case for each of its
 * expectations. */
#pragma once

#include "base/array.h"
#include "base/error.h"

enum junit_outcome {
    JUNIT_PASSED,
    JUNIT_FAILED,
    JUNIT_ERROR, /* the scenario could not be played */
    JUNIT_OUTCOMES
};

/* A zeroed one is empty. */
struct junit {
    byte_array suites, cases; /* the second are those of the open suite */
    size_t in_suite[JUNIT_OUTCOMES], in_all[JUNIT_OUTCOMES];
};

/* `details` says what went wrong, and is not read for a case that passed. */
void junit_add_case(struct junit *junit, const char *suite, const char *name,
                    enum junit_outcome outcome, const char *details);
void junit_end_suite(struct junit *junit, const char *suite, double duration_s);
bool junit_write(const struct junit *junit, const char *path, struct error *error);
void junit_free(struct junit *junit);
