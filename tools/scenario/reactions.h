/* Steps that follow lines: each line that fits a reaction's `when` schedules its step. */
#pragma once

#include "scenario/pattern.h"

/* Start with {.scenario = ...}. */
struct reactions {
    const struct scenario *scenario;
    ARRAY(bool) has_fired;
    ARRAY(struct pending_reaction {
        const struct reaction *reaction;
        json_t *line;
        int64_t due_us;
    })
    pending; /* in the order of their lines */
};

/* Refuses a `when` that no line could fit, and warns of one that the subscriptions hide. */
bool reactions_check(const struct scenario *scenario, struct error *error);

/* `time_us` is that of the frame that gave the line. */
bool reactions_observe(struct reactions *reactions, json_t *line, int64_t time_us,
                       struct error *error);

typedef ARRAY(struct step) step_array;

/* Appends the steps that are due, with their fields in `arena`. */
void reactions_take_due(struct reactions *reactions, int64_t time_us, struct arena *arena,
                        step_array *steps);
void reactions_free(struct reactions *reactions);
