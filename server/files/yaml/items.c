#include "files/yaml/items.h"

#include "files/yaml/keys.h"
#include "files/yaml/value.h"

#include <ctype.h>
#include <stdio.h>

struct flattener {
    const struct item_reader *reader;
    const struct schema *schema;
    struct error *error;
    ARRAY(struct field) fields;
    ARRAY(struct place) places;
};

static bool unknown_key(const struct schema *schema, const struct node *key, const char *name,
                        struct error *error)
{
    struct nearest nearest = {.wanted = name};
    key_suggest(schema, &nearest);
    return node_unknown_key(key, name, schema->name, nearest.best, error);
}

static bool add_field(struct flattener *flat, const struct key *key, const struct node *key_node,
                      const struct node *value)
{
    const struct field *twin = field_find(flat->fields.items, flat->fields.count, key->name);
    if (twin)
        return node_fail(key_node, flat->error, "%s is given twice, first on line %u", key->name,
                         flat->places.items[twin - flat->fields.items].line);
    if (flat->fields.count == ITEM_MAX_FIELDS)
        return node_fail(key_node, flat->error, "one %s may have at most %d settings",
                         flat->schema->name, ITEM_MAX_FIELDS);
    array_push(&flat->places, value->place);
    return value_read(flat->reader, flat->schema->name, key->row,
                      arena_text(flat->reader->arena, key->name), value, array_add(&flat->fields),
                      flat->error);
}

/* `scent: {}` declares a sense with its defaults, but a flat list has no empty groups. */
static bool add_empty_group(struct flattener *flat, const char *group, const struct node *key_node)
{
    char typed[KEY_BYTES + sizeof ".enabled"];
    snprintf(typed, sizeof typed, "%s.enabled", group);
    struct key key;
    if (strlen(typed) >= KEY_BYTES)
        return node_fail(key_node, flat->error, "this key is too long");
    key_look_up(flat->schema, typed, &key);
    struct node yes = {.kind = NODE_SCALAR, .place = key_node->place, .text = "true"};
    return !key.is_named || key.row->type != SETTING_BOOL || add_field(flat, &key, key_node, &yes);
}

static bool add_entry(struct flattener *flat, const char *group, const struct node *key_node,
                      const struct node *value);

/* In a list such as `sensors`, each entry's `key` names its group. */
static bool add_keyed_list(struct flattener *flat, const char *group, const struct node *list)
{
    static const char *const name_key[] = {"key", NULL};
    for (size_t i = 0; i < list->count; i++) {
        const struct node *entry = list->values[i], *name = node_find(entry, "key");
        if (!name || name->kind != NODE_SCALAR)
            return node_fail(entry, flat->error, "each entry of %s needs a key: its name", group);
        for (size_t j = 0; j < i; j++)
            if (strcmp(node_find(list->values[j], "key")->text, name->text) == 0)
                return node_fail(name, flat->error, "%s has \"%s\" twice, first on line %u", group,
                                 name->text, list->values[j]->place.line);
        const struct node *rest = node_without(entry, name_key, flat->reader->arena);
        if (rest->count + 1 < entry->count)
            return node_fail(entry, flat->error, "key is given twice");
        if (!add_entry(flat, group, name, rest))
            return false;
    }
    return true;
}

static bool add_group(struct flattener *flat, const char *group, const struct node *map)
{
    if (!node_expect(map, NODE_MAP, group[0] ? group : flat->schema->name, flat->error))
        return false;
    for (size_t i = 0; i < map->count; i++)
        if ((group[0] || !text_matches("x-*", map->keys[i]->text)) &&
            !add_entry(flat, group, map->keys[i], map->values[i]))
            return false;
    return true;
}

static bool add_entry(struct flattener *flat, const char *group, const struct node *key_node,
                      const struct node *value)
{
    char typed[KEY_BYTES];
    if (snprintf(typed, sizeof typed, "%s%s%s", group, group[0] ? "." : "", key_node->text) >=
        (int)sizeof typed)
        return node_fail(key_node, flat->error, "this key is too long");
    struct key key;
    key_look_up(flat->schema, typed, &key);
    if (key.row && !(key.is_group && value->kind == NODE_MAP))
        return add_field(flat, &key, key_node, value);
    /* Under a *, any key might be more of a dotted name; only a map makes it so. */
    const char *dot = strchr(group, '.');
    if (!key.is_group || (dot && value->kind != NODE_MAP))
        return unknown_key(flat->schema, key_node, typed, flat->error);
    if (value->kind == NODE_LIST && same_word(typed, "sensors"))
        return add_keyed_list(flat, typed, value);
    if (!add_group(flat, typed, value))
        return false;
    return value->count > 0 || add_empty_group(flat, typed, key_node);
}

static bool check_required(const struct flattener *flat, const struct node *map)
{
    const struct settings_table *table = flat->schema->tables[0];
    for (size_t i = 0; table && !table->prefix[0] && i < table->count; i++) {
        const struct setting *row = &table->rows[i];
        if (row->flags & SETTING_REQUIRED &&
            !field_find(flat->fields.items, flat->fields.count, row->name))
            return node_fail(map, flat->error, "%s needs %s", flat->schema->name, row->name);
    }
    return true;
}

bool item_read(const struct item_reader *reader, const struct schema *schema,
               const struct node *map, const struct field *given, struct file_item *item,
               struct error *error)
{
    struct flattener flat = {.reader = reader, .schema = schema, .error = error};
    array_reserve(&flat.fields, 1);
    array_reserve(&flat.places, 1);
    if (given) {
        array_push(&flat.fields, field_copy(given, reader->arena));
        array_push(&flat.places, map->place);
    }
    bool good = add_group(&flat, "", map) && check_required(&flat, map);
    size_t count = flat.fields.count;
    *item = (struct file_item){
        .item = {.verb = schema->name,
                 .fields =
                     arena_copy(reader->arena, flat.fields.items, count, sizeof(struct field)),
                 .field_count = count},
        .place = map->place,
        .field_places = arena_copy(reader->arena, flat.places.items, count, sizeof(struct place))};
    array_free(&flat.fields);
    array_free(&flat.places);
    return good;
}

bool item_read_settings(const struct item_reader *reader, const struct schema *schema,
                        const struct node *map, void *settings, struct error *error)
{
    struct file_item read;
    return item_read(reader, schema, map, NULL, &read, error) &&
           (settings_read(schema, read.item.fields, read.item.field_count, reader->coordinates,
                          settings, error) ||
            item_refused(&read, error->message, error));
}

/* The command line has no places worth giving. */
static bool drop_place(struct error *error)
{
    const char *after = strstr(error->message, ": ");
    return error_set(error, "%s", after ? after + 2 : error->message);
}

bool field_parse(const struct item_reader *reader, const struct schema *schema, const char *key,
                 const char *text, struct field *field, struct error *error)
{
    struct key found = {0};
    if (strlen(key) < KEY_BYTES)
        key_look_up(schema, key, &found);
    if (!found.row) {
        struct node key_node = {.place = {.file = ""}, .text = key};
        return unknown_key(schema, &key_node, key, error) || drop_place(error);
    }
    const struct node *value = document_parse("", text, strlen(text), reader->arena, error);
    const char *name = arena_text(reader->arena, found.name);
    return (value && value_read(reader, schema->name, found.row, name, value, field, error)) ||
           drop_place(error);
}

/* Where `name` first stands in `message` as a whole word, or NULL. */
static const char *find_word(const char *message, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = message; length > 0 && (at = strstr(at, name)); at++)
        if ((at == message || at[-1] == ' ') && !isalnum((unsigned char)at[length]) &&
            at[length] != '_')
            return at;
    return NULL;
}

bool item_refused(const struct file_item *item, const char *message, struct error *error)
{
    struct place place = item->place;
    const char *first = NULL;
    for (size_t i = 0; item->field_places && i < item->item.field_count; i++) {
        const char *at = find_word(message, item->item.fields[i].name);
        if (at && (!first || at < first)) {
            first = at;
            place = item->field_places[i];
        }
    }
    error_format(error, "%s", message);
    place_prefix(place, error);
    return false;
}
