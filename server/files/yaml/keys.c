#include "files/yaml/keys.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

/* A row's whole key, split round its *. Without one, all is in `head` and `tail` is NULL. */
struct pattern {
    char head[KEY_BYTES];
    const char *tail;
};

static void pattern_make(struct pattern *pattern, const char *prefix, const char *name)
{
    snprintf(pattern->head, sizeof pattern->head, "%s%s%s", prefix, prefix[0] ? "." : "", name);
    char *star = strchr(pattern->head, '*');
    pattern->tail = star ? star + 1 : NULL;
    if (star)
        *star = '\0';
}

static bool starts_with(const char *text, const char *start)
{
    return strncasecmp(text, start, strlen(start)) == 0;
}

/* If `typed` fits, spells it as the pattern does. */
static bool pattern_spell(const struct pattern *pattern, const char *typed, char *spelt)
{
    size_t length = strlen(typed), head = strlen(pattern->head);
    size_t tail = pattern->tail ? strlen(pattern->tail) : 0;
    if (!starts_with(typed, pattern->head) ||
        (pattern->tail ? length <= head + tail : length != head))
        return false;
    if (tail > 0 && strcasecmp(typed + length - tail, pattern->tail) != 0)
        return false;
    snprintf(spelt, KEY_BYTES, "%.*s%.*s%s", (int)head, pattern->head, (int)(length - head - tail),
             typed + head, pattern->tail ? pattern->tail : "");
    return true;
}

static bool pattern_lies_under(const struct pattern *pattern, const char *typed)
{
    if (starts_with(pattern->head, typed) && pattern->head[strlen(typed)] == '.')
        return true;
    return pattern->tail && pattern->tail[0] && starts_with(typed, pattern->head);
}

void key_look_up(const struct schema *schema, const char *typed, struct key *key)
{
    key->row = NULL;
    key->is_named = key->is_group = false;
    snprintf(key->name, sizeof key->name, "%s", typed);
    for (const struct settings_table *const *table = schema->tables; *table; table++) {
        for (size_t i = 0; i < (*table)->count; i++) {
            struct pattern pattern;
            pattern_make(&pattern, (*table)->prefix, (*table)->rows[i].name);
            key->is_group |= pattern_lies_under(&pattern, typed);
            bool improves = !key->row || (key->is_named && !pattern.tail);
            if (improves && pattern_spell(&pattern, typed, key->name)) {
                key->row = &(*table)->rows[i];
                key->is_named = pattern.tail != NULL;
            }
        }
    }
}

static void offer_with_groups(struct nearest *nearest, char *key)
{
    for (char *dot = key + strlen(key); dot; dot = strrchr(key, '.')) {
        *dot = '\0';
        nearest_offer(nearest, key);
    }
}

void key_suggest(const struct schema *schema, struct nearest *nearest)
{
    const char *typed = nearest->wanted, *last_dot = strrchr(typed, '.');
    for (const struct settings_table *const *table = schema->tables; *table; table++) {
        for (size_t i = 0; i < (*table)->count; i++) {
            struct pattern pattern;
            pattern_make(&pattern, (*table)->prefix, (*table)->rows[i].name);
            if (pattern.tail && last_dot && starts_with(typed, pattern.head)) {
                char named[2 * KEY_BYTES];
                snprintf(named, sizeof named, "%.*s%s", (int)(last_dot - typed), typed,
                         pattern.tail);
                nearest_offer(nearest, named);
                continue;
            }
            if (pattern.tail && pattern.head[0])
                pattern.head[strlen(pattern.head) - 1] = '\0';
            offer_with_groups(nearest, pattern.head);
        }
    }
}
