/* Finding entities by id or by a part of their name, for a crowd that no snapshot could hold. The
 * answer is a JSON list of {id, name, frame}. */
#pragma once

#include "base/array.h"

#include <stdbool.h>
#include <stdint.h>

struct entity_search {
    char *pattern;
    const char *text;
    byte_array *json;
    size_t partial_matches, exact_matches;
};

struct entity_search entity_search_begin(const char *text, byte_array *json);
/* `frame` is where a recording first has the entity, or 0. */
void entity_search_offer(struct entity_search *search, uint64_t id, const char *name, size_t frame);
void entity_search_end(struct entity_search *search);
