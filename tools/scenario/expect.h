/* A scenario's `expect`: each expectation watches the lines go by, and is judged at the end. */
#pragma once

#include "scenario/pattern.h"

struct expectation {
    struct place place;
    const struct node *match, *during, *lines, *last, *count; /* each may be NULL */
    double from_s, to_s, least, most;
    struct tolerance tolerance;
    bool sees_threat;
    size_t selected;
    json_t *first_lines; /* enough of those selected to judge `lines` and to show a failure */
    json_t *last_line;
};

typedef ARRAY(struct expectation) expectation_array;

/* Free them even after a failure. */
bool expectations_read(const struct scenario *scenario, expectation_array *expectations,
                       struct error *error);
void expectations_observe(expectation_array *expectations, json_t *line);
/* Writes each failure, with what was expected beside what happened. Gives how many failed. */
size_t expectations_judge(const expectation_array *expectations, FILE *out);
void expectations_free(expectation_array *expectations);
