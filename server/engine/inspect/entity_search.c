#include "engine/inspect/entity_search.h"

#include "base/format.h"
#include "base/json_writer.h"
#include "base/text.h"

#include <inttypes.h>

enum {
    /* For each kind, so that a crowd of "guard 1..." cannot crowd out "guard 1" itself. */
    MATCHES_MAX = 40
};

struct entity_search entity_search_begin(const char *text, byte_array *json)
{
    size_t size = strlen(text) + sizeof "**";
    struct entity_search search = {memory_alloc(size, 1), text, json};
    format_text(search.pattern, size, "*%s*", text);
    write_open(json, NULL, '[');
    return search;
}

void entity_search_offer(struct entity_search *search, uint64_t id, const char *name, size_t frame)
{
    char digits[sizeof "18446744073709551615"];
    format_text(digits, sizeof digits, "%" PRIu64, id);
    bool is_exact = strcmp(digits, search->text) == 0 || text_matches(search->text, name);
    size_t *matches = is_exact ? &search->exact_matches : &search->partial_matches;
    if ((!is_exact && !text_matches(search->pattern, name)) || (*matches)++ >= MATCHES_MAX)
        return;
    write_open(search->json, NULL, '{');
    write_id(search->json, "id", id);
    write_text(search->json, "name", name);
    write_number(search->json, "frame", (double)frame, 0);
    write_close(search->json, '}');
}

void entity_search_end(struct entity_search *search)
{
    write_close(search->json, ']');
    memory_free(search->pattern);
}
