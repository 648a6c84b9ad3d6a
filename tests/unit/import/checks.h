/* Importing a level in a test, and measuring what came out. */
#pragma once

#include "import/import.h"
#include "integration/support/scratch.h"

#include <criterion/criterion.h>

/* Each fails the test on the other outcome. Texts last until the test ends. */
struct level imported(const char *path);
const char *refusal(const char *path);
/* All of them, a line each. */
const char *warnings_of(const char *path);

/* The sum of each placed triangle's normal times its area, so it shows which way they face. */
struct vec3 facing_area(const struct level *level);
/* The same without the signs, so it shows overlap. */
double total_area(const struct level *level);

void expect_near(struct vec3 got, struct vec3 wanted, double within);
/* Frees the level. */
void expect_shape(struct level *level, uint64_t triangles, struct vec3 least, struct vec3 most);
void expect_text(const char *text, const char *part);
