#include "base/facts.h"

#include "base/format.h"
#include "base/text.h"

#include <stdarg.h>
#include <string.h>

enum {
    TEXT_BYTES = 1024
};

struct fact *facts_root(struct arena *arena)
{
    struct fact *root = arena_alloc(arena, 1, sizeof *root);
    *root = (struct fact){.kind = FACT_MAP, .arena = arena};
    return root;
}

struct fact *facts_find(const struct fact *parent, const char *key)
{
    for (struct fact *child = parent ? parent->first : NULL; child; child = child->next)
        if (child->key && strcmp(child->key, key) == 0)
            return child;
    return NULL;
}

static struct fact *add(struct fact *parent, const char *key, struct fact value)
{
    if (!parent)
        return NULL;
    value.arena = parent->arena;
    value.key = key ? arena_text(parent->arena, key) : NULL;
    struct fact *child = arena_copy(parent->arena, &value, 1, sizeof value);
    *(parent->last ? &parent->last->next : &parent->first) = child;
    parent->last = child;
    return child;
}

struct fact *facts_map(struct fact *parent, const char *key)
{
    return add(parent, key, (struct fact){.kind = FACT_MAP});
}

struct fact *facts_list(struct fact *parent, const char *key)
{
    return add(parent, key, (struct fact){.kind = FACT_LIST});
}

void facts_bool(struct fact *parent, const char *key, bool value)
{
    add(parent, key, (struct fact){.kind = FACT_BOOL, .number = value});
}

void facts_number(struct fact *parent, const char *key, double value)
{
    add(parent, key, (struct fact){.kind = FACT_NUMBER, .number = value});
}

void facts_id(struct fact *parent, const char *key, uint64_t value)
{
    add(parent, key, (struct fact){.kind = FACT_ID, .id = value});
}

void facts_vector(struct fact *parent, const char *key, struct vec3 value)
{
    add(parent, key, (struct fact){.kind = FACT_VECTOR, .vector = value});
}

void facts_text(struct fact *parent, const char *key, const char *format, ...)
{
    if (!parent)
        return;
    char text[TEXT_BYTES];
    va_list arguments;
    va_start(arguments, format);
    format_text_list(text, sizeof text, format, arguments);
    va_end(arguments);
    text_make_printable(text);
    add(parent, key, (struct fact){.kind = FACT_TEXT, .text = arena_text(parent->arena, text)});
}
