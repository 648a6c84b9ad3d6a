#include "scenario/pattern_check.h"

#include "scenario/line_keys.h"
#include "scenario/pattern.h"
#include "sim/world/profiles.h"

#include <stdio.h>

static bool refuse(const struct line_key *key, const struct node *value, const char *wanted,
                   const struct nearest *nearest, struct error *error)
{
    char text[80];
    error_format(error, "%s is %s, but must be %s", key->name,
                 node_describe(value, text, sizeof text), wanted);
    if (nearest && nearest->best[0])
        error_format(error, "%s; did you mean \"%s\"?", error->message, nearest->best);
    return node_blame(value, error);
}

/* The key's fixed words pass in any letter case, and the scenario's `own` as they are spelt. */
static bool check_word(const struct line_key *key, const struct node *value, const word_array *own,
                       struct error *error)
{
    struct nearest nearest = {.wanted = value->text};
    word_array words = {0};
    bool found = false;
    for (size_t i = 0; own && i < own->count; i++) {
        found |= strcmp(own->items[i], value->text) == 0;
        array_push(&words, own->items[i]);
    }
    for (size_t i = 0; i < COUNT_OF(key->words); i++) {
        for (const char *const *word = key->words[i]; word && *word; word++) {
            found |= same_word(*word, value->text);
            array_push(&words, *word);
        }
    }
    struct error known = {"one that the scenario has, and it has none"};
    array_for(word, &words) {
        nearest_offer(&nearest, *word);
        error_format(&known, "%s %s", word == words.items ? "one of" : known.message, *word);
        error_format(&known, "%s%s", known.message,
                     word + 1 < words.items + words.count ? "," : "");
    }
    array_free(&words);
    return found || refuse(key, value, known.message, &nearest, error);
}

static bool check_own_word(const struct line_key *key, const struct node *value,
                           const struct inventory *inventory, struct error *error)
{
    if (value->kind != NODE_SCALAR)
        return refuse(key, value, "a name", NULL, error);
    return key->shape == KEY_NAME || inventory->has_unknown_profile ||
           check_word(key, value,
                      key->shape == KEY_SENSOR ? &inventory->sensor_keys : &inventory->senses,
                      error);
}

static bool check_client(const struct line_key *key, const struct node *value,
                         const struct scenario *scenario, struct error *error)
{
    struct nearest nearest = {.wanted = value->text};
    array_for(client, &scenario->clients) {
        if (strcmp(client->name, value->text) == 0)
            return true;
        nearest_offer(&nearest, client->name);
    }
    return refuse(key, value, "the name of one of the clients", &nearest, error);
}

static bool check_entity(const struct line_key *key, const struct node *value,
                         const struct inventory *inventory, struct error *error)
{
    uint64_t id = 0;
    if (node_is_name(value) &&
        !names_find(&inventory->scenario->names, ID_ENTITY, value, &id, error))
        return false;
    if (!node_is_name(value) && !node_id(value, &id))
        return refuse(key, value, "an id or a name", NULL, error);
    /* 0 is "something", as a target, and the world, for a sensor that has a category. */
    if (id != 0 && id_map_find(&inventory->entities, id) == NO_INDEX)
        return node_fail(value, error, "%s is %.160s, but the scenario never has that entity",
                         key->name, value->text);
    if (id != 0 && key->shape == KEY_OBSERVER && id_map_find(&inventory->observers, id) == NO_INDEX)
        return node_fail(value, error, "%s is %.160s, but that entity never has a profile",
                         key->name, value->text);
    return true;
}

static bool check_number(const struct line_key *key, const struct node *value, const char *wanted,
                         struct error *error)
{
    double number, max;
    if (node_number(value, &number) || pattern_range(value, &number, &max))
        return true;
    return refuse(key, value,
                  value->kind == NODE_MAP ? "{min: a, max: b}, or either alone, with a at most b"
                                          : wanted,
                  NULL, error);
}

static bool check_position(const struct line_key *key, const struct node *value,
                           struct error *error)
{
    if (value->kind != NODE_LIST || value->count != 3)
        return refuse(key, value, "[x, y, z]", NULL, error);
    for (size_t i = 0; i < value->count; i++)
        if (!check_number(key, value->values[i], "[x, y, z]", error))
            return false;
    return true;
}

static bool check_list(const struct line_key *key, const struct node *list,
                       const struct inventory *inventory, struct error *error)
{
    if (list->kind != NODE_LIST)
        return refuse(key, list, "a list", NULL, error);
    for (size_t i = 0; i < list->count; i++) {
        const struct node *value = list->values[i];
        bool good = key->shape == KEY_TARGETS     ? pattern_check(value, inventory, false, error)
                    : key->shape == KEY_POSITIONS ? check_position(key, value, error)
                                                  : check_entity(key, value, inventory, error);
        if (!good)
            return false;
    }
    return true;
}

static bool check_value(const struct line_key *key, const struct node *value,
                        const struct inventory *inventory, struct error *error)
{
    bool truth;
    if (value->kind == NODE_NULL && value->text[0])
        return true;
    switch (key->shape) {
    case KEY_NUMBER:
        return check_number(key, value, "a plain number", error);
    case KEY_ENTITY:
    case KEY_OBSERVER:
        return check_entity(key, value, inventory, error);
    case KEY_BOOL:
        return node_bool(value, &truth) || refuse(key, value, "true or false", NULL, error);
    case KEY_WORD:
        return check_word(key, value, NULL, error);
    case KEY_NAME:
    case KEY_SENSE:
    case KEY_CAUSE:
    case KEY_SENSOR:
        return check_own_word(key, value, inventory, error);
    case KEY_CLIENT:
        return check_client(key, value, inventory->scenario, error);
    case KEY_POSITION:
        return check_position(key, value, error);
    case KEY_VALUE:
        return value->kind == NODE_LIST
                   ? check_list(key, value, inventory, error)
                   : node_bool(value, &truth) ||
                         check_number(key, value, "a number or a list of ids", error);
    case KEY_POSITIONS:
    case KEY_TARGETS:
        return check_list(key, value, inventory, error);
    case KEY_SENSES:
        for (size_t i = 0; value->kind == NODE_MAP && i < value->count; i++)
            if (!check_own_word(line_key_find("sense"), value->keys[i], inventory, error))
                return false;
        return true;
    default:
        return true;
    }
}

bool pattern_check(const struct node *pattern, const struct inventory *inventory, bool any_key,
                   struct error *error)
{
    if (!node_expect(pattern, NODE_MAP, "a line", error))
        return false;
    for (size_t i = 0; i < pattern->count; i++) {
        const struct node *name = pattern->keys[i];
        const struct line_key *key = line_key_find(name->text);
        if (key && !check_value(key, pattern->values[i], inventory, error))
            return false;
        if (key || any_key)
            continue;
        struct nearest nearest = {.wanted = name->text};
        line_keys_suggest(&nearest);
        return node_unknown_key(name, name->text, "a line", nearest.best, error);
    }
    return true;
}

static const char *text_at(const struct node *pattern, const char *key)
{
    const struct node *value = node_find(pattern, key);
    return value && value->kind == NODE_SCALAR ? value->text : NULL;
}

/* The kind of event that a pattern is about, or NULL if subscriptions do not govern it. */
static const char *subscribed_kind(const struct node *pattern)
{
    static const char *const kinds[] = {"sense",  "state", "threat", "awareness",
                                        "sensor", "clue",  "alert",  "searched"};
    static const char *const telling_keys[][2] = {
        {"sense", "sense"}, {"phase", "sense"}, {"reason", "sense"},    {"level_db", "sense"},
        {"state", "state"}, {"cause", "state"}, {"level", "awareness"}, {"key", "sensor"}};
    const char *event = text_at(pattern, "event");
    for (size_t i = 0; event && i < COUNT_OF(kinds); i++)
        if (same_word(event, kinds[i]))
            return kinds[i];
    for (size_t i = 0; !event && i < COUNT_OF(telling_keys); i++)
        if (node_find(pattern, telling_keys[i][0]))
            return telling_keys[i][1];
    return event || node_find(pattern, "client") ? NULL : "";
}

/* Whether a subscription's list lets this word through. With no list, or no word, it does. */
static bool lists(const struct step *subscription, const char *name, const char *word,
                  bool (*covers)(const char *listed, const char *word))
{
    const struct field *field = step_field(subscription, name);
    if (!field || !word || !word[0] || (field->count == 0 && covers == sense_covers))
        return true;
    for (size_t i = 0; i < field->count; i++)
        if (covers(field->texts[i], word))
            return true;
    return false;
}

/* `active` and `inactive` always come together. */
static bool phase_covers(const char *listed, const char *phase)
{
    return same_word(listed, "instant") == same_word(phase, "instant");
}

static bool takes_observer(const struct step *subscription, const struct node *observer,
                           const struct names *names)
{
    const struct field *listed = step_field(subscription, "observers");
    uint64_t id = node_is_name(observer) ? names_id(names, ID_ENTITY, observer->text) : 0;
    if (!listed || listed->count == 0 || !observer || (id == 0 && !node_id(observer, &id)))
        return true;
    for (size_t i = 0; i < listed->count; i++)
        if (listed->ids[i] == id)
            return true;
    return false;
}

void pattern_warn_if_hidden(const struct node *pattern, const struct inventory *inventory,
                            double from_s, double to_s)
{
    const char *kind = subscribed_kind(pattern);
    if (!pattern || !kind || inventory->subscribed_s > from_s ||
        (isfinite(inventory->unsubscribed_s) && inventory->unsubscribed_s <= to_s))
        return;
    array_for(subscription, &inventory->subscriptions)
        if (lists(*subscription, "kinds", kind, same_word) &&
            lists(*subscription, "senses", text_at(pattern, "sense"), sense_covers) &&
            lists(*subscription, "phases", text_at(pattern, "phase"), phase_covers) &&
            takes_observer(*subscription, node_find(pattern, "observer"),
                           &inventory->scenario->names))
            return;
    struct error warning = {
        "warning: the scenario's subscriptions hide these events, so no line can fit this"};
    place_prefix(pattern->place, &warning);
    fprintf(stderr, "%s\n", warning.message);
}
