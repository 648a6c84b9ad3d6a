/* A scenario's `expect`: each expectation watches the lines go by, and is judged at the end. */
#pragma once

#include "scenario/pattern.h"

enum {
    MISSED_TIMES_SHOWN = 6
};

struct expectation {
    struct place place;
    const struct node *match, *during, *lines, *last, *count; /* each may be NULL */
    double from_s, to_s, least, most;
    struct pattern_rules rules;
    size_t selected;
    json_t *first_lines; /* enough of those selected to judge `lines` and to show a failure */
    json_t *last_line;
    /* Lines that fit `match`, but not `during`: the last few before it, then the first after. */
    size_t missed, missed_kept;
    double missed_s[MISSED_TIMES_SHOWN];
};

typedef ARRAY(struct expectation) expectation_array;

/* Free them even after a failure. */
bool expectations_read(const struct scenario *scenario, expectation_array *expectations,
                       struct error *error);
void expectations_observe(expectation_array *expectations, json_t *line);
/* Whether it held. If not, it appends what was expected beside what happened. */
bool expectation_judge(const struct expectation *expectation, byte_array *out);
void expectations_free(expectation_array *expectations);
