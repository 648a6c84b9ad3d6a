/* What `percept run` and `percept replay` print: each line is a JSON object with `t` and `event`.
 * The caller owns a line, and frees it with json_decref. */
#pragma once

#include "sim/sim.h"

#include <jansson.h>

/* NULL for what is not a line: a refusal or a warning. Positions are converted to `coordinates`. */
json_t *line_from_event(const struct event *event, enum coordinates coordinates);
/* The answer to any query but `explain`. */
json_t *line_from_answer(int64_t time_us, const struct item *query, const struct sim_answer *answer,
                         enum coordinates coordinates);
/* `explanation` is the JSON text of an `explain` query. NULL if that is not an object. */
json_t *line_from_explanation(int64_t time_us, const char *explanation);

/* The parts of a line. */
json_t *line_start(int64_t time_us, const char *event);
json_t *line_id(uint64_t id);
json_t *line_number(double number);
json_t *line_position(struct vec3 position);
/* Reads what line_id wrote; 0 for anything else. */
uint64_t line_read_id(const json_t *id);
/* Reads what line_position wrote. */
struct vec3 line_read_position(const json_t *position);
/* "" if the line has no such text. */
const char *line_text(const json_t *line, const char *key);
