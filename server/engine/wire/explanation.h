/* The simulation's facts, as JSON or as lines of text. */
#pragma once

#include "base/facts.h"

/* One line. Ids above 2^53 are decimal strings, and a number that is not finite is null. */
char *facts_to_json_text(const struct fact *facts, struct arena *arena);
/* Every `text` in the tree, one a line: each map's own comes after those inside it. */
char *facts_to_text(const struct fact *facts, struct arena *arena);
