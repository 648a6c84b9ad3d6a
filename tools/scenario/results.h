/* From libpercept's events to lines. Their positions are already in the world's coordinates. */
#pragma once

#include "scenario/lines.h"

#include <percept/host.h>

/* NULL for what is not a line. */
json_t *result_line(const percept_event *event);
/* Keeps a PERCEPT_EVENT_BELIEF for the reply that follows it. */
void result_keep_belief(const percept_event *event, event_array *beliefs);
/* Uses up the beliefs that were kept. */
json_t *result_answer(int64_t time_us, const struct item *query, const percept_event *reply,
                      event_array *beliefs);
