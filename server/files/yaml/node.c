#include "files/yaml/node.h"

#include "base/memory.h"
#include "base/text.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define DIGITS "0123456789"

bool same_word(const char *a, const char *b)
{
    return strcasecmp(a, b) == 0;
}

const struct node *node_find(const struct node *map, const char *key)
{
    for (size_t i = 0; map && map->kind == NODE_MAP && i < map->count; i++)
        if (same_word(map->keys[i]->text, key))
            return map->values[i];
    return NULL;
}

static bool is_among(const char *key, const char *const *keys)
{
    while (*keys && !same_word(*keys, key))
        keys++;
    return *keys != NULL;
}

const struct node *node_without(const struct node *map, const char *const *keys,
                                struct arena *arena)
{
    if (map->kind != NODE_MAP)
        return map;
    struct node *rest = arena_copy(arena, map, 1, sizeof *map);
    rest->keys = arena_alloc(arena, map->count, sizeof *rest->keys);
    rest->values = arena_alloc(arena, map->count, sizeof *rest->values);
    rest->count = 0;
    for (size_t i = 0; i < map->count; i++) {
        if (is_among(map->keys[i]->text, keys))
            continue;
        rest->keys[rest->count] = map->keys[i];
        rest->values[rest->count++] = map->values[i];
    }
    return rest;
}

const char *node_describe(const struct node *node, char *text, size_t size)
{
    if (node->kind != NODE_SCALAR)
        return node->kind == NODE_NULL ? "empty" : node->kind == NODE_LIST ? "a list" : "a map";
    snprintf(text, size, "\"%.60s%s\"", node->text, strlen(node->text) > 60 ? "..." : "");
    return text;
}

bool node_expect(const struct node *node, enum node_kind kind, const char *what,
                 struct error *error)
{
    if (node->kind == kind || (node->kind == NODE_NULL && kind != NODE_SCALAR))
        return true;
    char text[80];
    return node_fail(node, error, "%s is %s, but must be %s", what,
                     node_describe(node, text, sizeof text),
                     kind == NODE_MAP    ? "a map, such as {key: value}"
                     : kind == NODE_LIST ? "a list, with a dash before each entry"
                                         : "one value");
}

bool node_unknown_key(const struct node *key, const char *name, const char *what,
                      const char *nearest, struct error *error)
{
    error_format(error, "unknown key \"%.160s\" in %s", name, what);
    if (strpbrk(key->text, ":="))
        return node_fail(key, error, "%s; write key: value, with a space after the colon",
                         error->message);
    if (key->text[0] && key->text[strspn(key->text, DIGITS)] == '\0')
        return node_fail(key, error, "%s; write decimals with a point, not a comma",
                         error->message);
    if (nearest[0])
        return node_fail(key, error, "%s; did you mean \"%s\"?", error->message, nearest);
    return node_blame(key, error);
}

bool node_check_keys(const struct node *map, const char *what, const char *const *keys,
                     struct error *error)
{
    if (!node_expect(map, NODE_MAP, what, error))
        return false;
    for (size_t i = 0; i < map->count; i++) {
        const struct node *key = map->keys[i];
        if (text_matches("x-*", key->text))
            continue;
        if (!is_among(key->text, keys)) {
            struct nearest nearest = {.wanted = key->text};
            for (const char *const *known = keys; *known; known++)
                nearest_offer(&nearest, *known);
            return node_unknown_key(key, key->text, what, nearest.best, error);
        }
        for (size_t j = 0; j < i; j++)
            if (same_word(map->keys[j]->text, key->text))
                return node_fail(key, error, "the key \"%s\" is given twice, first on line %u",
                                 key->text, map->keys[j]->place.line);
    }
    return true;
}

static bool read_whole(const struct node *node, uint64_t *id)
{
    const char *digits = node->text + (node->text[0] == '+');
    int base = text_matches("0x*", digits) ? 16 : text_matches("0b*", digits) ? 2 : 10;
    digits += base == 10 ? 0 : 2;
    const char *allowed = base == 16 ? DIGITS "abcdefABCDEF" : base == 2 ? "01" : DIGITS;
    if (node->kind != NODE_SCALAR || !digits[0] || digits[strspn(digits, allowed)])
        return false;
    errno = 0;
    *id = strtoull(digits, NULL, base);
    return errno == 0;
}

bool node_number(const struct node *node, double *number)
{
    uint64_t whole;
    if (read_whole(node, &whole)) {
        *number = (double)whole;
        return true;
    }
    /* strtod alone would also take "nan", "infinity" and hexadecimal fractions. */
    const char *text = node->text;
    if (node->kind != NODE_SCALAR || text[strspn(text, DIGITS "+-.eE")])
        return false;
    char *end;
    *number = strtod(text, &end);
    return end != text && !*end && isfinite(*number);
}

/* Exporters write 7 as 7.0. From 2^53 up, that form may have lost digits. */
bool node_id(const struct node *node, uint64_t *id)
{
    double number;
    if (read_whole(node, id))
        return true;
    if (!node_number(node, &number) || number < 0 || number >= 0x1p53 || number != floor(number))
        return false;
    *id = (uint64_t)number;
    return true;
}

bool node_bool(const struct node *node, bool *value)
{
    static const char *const yes[] = {"true", "yes", "on", "1", NULL};
    static const char *const no[] = {"false", "no", "off", "0", NULL};
    *value = is_among(node->text, yes);
    return *value || is_among(node->text, no);
}

bool node_is_name(const struct node *node)
{
    double number;
    return node && node->kind == NODE_SCALAR && node->text[0] && !node_number(node, &number);
}
