/* Patterns: the maps that an expectation, or a step's `when`, compares lines with. */
#pragma once

#include "scenario/scenario.h"

#include <jansson.h>

struct pattern_rules {
    double number_within;
    double position_within; /* in the world's units */
    const struct names *names;
};

struct pattern_rules pattern_usual_rules(const struct scenario *scenario);

/* Only the keys given are compared, at any depth. Ids must be equal. */
bool pattern_fits(const struct node *pattern, const json_t *line, struct pattern_rules rules);
/* The same, but a `threat` line is only selected by its event, and a NULL pattern takes any other.
 */
bool pattern_selects(const struct node *pattern, const json_t *line, struct pattern_rules rules);

/* Whether it is a map with no keys but `min` and `max`. Any expected number may be one. */
bool pattern_is_range(const struct node *node);
/* False if the node is not a range of numbers. An end that it leaves out is infinite. */
bool pattern_range(const struct node *node, double *min, double *max);

/* Both append flow YAML. A line is cut down to its time and the pattern's keys; with a NULL pattern
 * it is written whole. */
void pattern_write(byte_array *out, const struct node *pattern);
void pattern_write_line(byte_array *out, const json_t *line, const struct node *pattern,
                        const struct names *names);
