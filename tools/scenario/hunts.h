/* The smallest guard that a design needs: it goes to where it believes its target is, and from
 * there to each of its search points. It knows only what the public queries tell it. */
#pragma once

#include "scenario/actors.h"

#include <jansson.h>

/* The query that a hunting actor wants answered after this frame, if any. Its fields are in
 * `arena`. */
bool hunt_question(struct scenario_actor *actor, int64_t time_us, struct arena *arena,
                   struct step *query);
/* `answer` is that query's line. */
void hunt_take_answer(const struct actors *actors, struct scenario_actor *actor,
                      const json_t *answer, int64_t time_us);
