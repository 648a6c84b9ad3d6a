/* Patterns: the maps that an expectation compares lines with. */
#pragma once

#include "scenario/scenario.h"

#include <jansson.h>
#include <stdio.h>

struct tolerance {
    double number;
    double position; /* in the world's units */
};

/* Refuses a key or a word that no line can have: `lines: []` would hold for a misspelt `match`,
 * whatever happened. An explanation's keys are its senses' own, so with `any_key` others pass. */
bool pattern_check(const struct node *pattern, const struct scenario *scenario, bool any_key,
                   struct error *error);

/* Only the keys given are compared, at any depth. Ids must be equal. */
bool pattern_fits(const struct node *pattern, const json_t *line, struct tolerance tolerance);

/* Both write flow YAML. A line is cut down to its time and the pattern's keys; with a NULL pattern
 * it is written whole. */
void pattern_write(FILE *out, const struct node *pattern);
void pattern_write_line(FILE *out, const json_t *line, const struct node *pattern);
