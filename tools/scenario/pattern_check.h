/* A pattern that no line could fit makes a check that cannot fail: `lines: []` would hold for a
 * misspelt `match`, whatever happened. These find such patterns before the scenario is played. */
#pragma once

#include "scenario/inventory.h"

/* Refuses a key or a word that no line can have, and an entity, sense or sensor that the scenario
 * never has. An explanation's keys are its senses' own, so with `any_key` others pass. */
bool pattern_check(const struct node *pattern, const struct inventory *inventory, bool any_key,
                   struct error *error);
/* Warns if, between these times, the scenario's subscriptions hide every line that it selects. */
void pattern_warn_if_hidden(const struct node *pattern, const struct inventory *inventory,
                            double from_s, double to_s);
