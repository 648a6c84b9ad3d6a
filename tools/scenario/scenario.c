/* Turns a scenario into one list of steps: what it lists becomes the first steps of frame 0. */
#include "scenario/scenario.h"

#include "base/id_map.h"
#include "base/text.h"
#include "engine/clients/verbs.h"
#include "files/yaml/definitions.h"
#include "files/yaml/path.h"
#include "scenario/schemas.h"
#include "sim/catalog.h"

#include <inttypes.h>

#define LIST_SECTIONS                                                                              \
    "entities", "occluders", "openings", "subscriptions", "clients", "script", "expect"

struct loader {
    struct scenario *scenario;
    struct item_reader reader;
    struct catalog catalog;
    struct error *error;
};

uint64_t step_id(const struct step *step, const char *name)
{
    const struct item *item = &step->source.item;
    const struct field *field = field_find(item->fields, item->field_count, name);
    uint64_t id;
    return field && field_id(field, 0, &id) ? id : 0;
}

/* A copy of the item with only the fields whose names are, or are not, among `names`. */
static struct file_item select_fields(struct arena *arena, const struct file_item *from,
                                      const char *const *names, bool among)
{
    struct field *fields = arena_alloc(arena, from->item.field_count, sizeof *fields);
    struct place *places = arena_alloc(arena, from->item.field_count, sizeof *places);
    struct file_item to = {{.verb = from->item.verb, .fields = fields}, from->place, places};
    for (size_t i = 0; i < from->item.field_count; i++) {
        const char *const *name = names;
        while (*name && strcmp(*name, from->item.fields[i].name) != 0)
            name++;
        if ((*name != NULL) != among)
            continue;
        fields[to.item.field_count] = from->item.fields[i];
        places[to.item.field_count++] = from->field_places[i];
    }
    return to;
}

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

static void add_step(struct scenario *scenario, struct step step)
{
    step.order = scenario->steps.count;
    array_push(&scenario->steps, step);
}

/* The field that places the file; each is uploaded once. */
static struct field mesh_field(struct scenario *scenario, const char *path, struct place place)
{
    path = path_beside(place.file, path, &scenario->arena);
    size_t index = 0;
    while (index < scenario->meshes.count && strcmp(scenario->meshes.items[index].path, path) != 0)
        index++;
    if (index == scenario->meshes.count)
        array_push(&scenario->meshes, (struct scenario_mesh){path, place});
    return field_copy(&(struct field)IDS_FIELD("mesh.id", index + 1), &scenario->arena);
}

static void place_level(struct scenario *scenario)
{
    const char *path = scenario->settings.level;
    if (!path || !path[0])
        return;
    struct place place = node_find(scenario->root, "level")->place;
    struct field fields[] = {
        field_copy(&(struct field)IDS_FIELD("id", LEVEL_OCCLUDER_ID), &scenario->arena),
        mesh_field(scenario, path, place)};
    struct item item = {"occluder",
                        arena_copy(&scenario->arena, fields, COUNT_OF(fields), sizeof *fields),
                        COUNT_OF(fields)};
    add_step(scenario, (struct step){.source = {item, place}});
}

static bool read_occluder(struct loader *loader, const struct schema *schema,
                          const struct node *map, struct step *step)
{
    struct schema with_file = schema_with(schema, &occluder_extras_schema);
    if (!item_read(&loader->reader, &with_file, map, NULL, &step->source, loader->error))
        return false;
    struct item *item = &step->source.item;
    if (field_find(item->fields, item->field_count, "mesh.id"))
        return node_fail(map, loader->error, "a scenario names a mesh by its file, not by mesh.id");
    if (step_id(step, "id") == LEVEL_OCCLUDER_ID)
        return node_fail(map, loader->error, "the id %" PRIu64 " is kept for the level",
                         LEVEL_OCCLUDER_ID);
    struct field *fields =
        arena_copy(loader->reader.arena, item->fields, item->field_count, sizeof *fields);
    item->fields = fields;
    for (size_t i = 0; i < item->field_count; i++)
        if (strcmp(fields[i].name, "mesh.file") == 0)
            fields[i] =
                mesh_field(loader->scenario, fields[i].texts[0], step->source.field_places[i]);
    return true;
}

static bool check_poses(const struct step *step, const struct node *map, struct error *error)
{
    const struct item *item = &step->source.item;
    size_t count = field_find(item->fields, item->field_count, "ids")->count;
    for (size_t i = 0; i < item->field_count; i++)
        if (item->fields[i].count != count)
            return node_fail(map, error, "poses has %zu ids, but %zu of %s", count,
                             item->fields[i].count, item->fields[i].name);
    return true;
}

/* `remove: 7` is short for `remove: {id: 7}`. */
static const struct node *expand_bare_id(const struct schema *schema, const struct node *argument,
                                         struct arena *arena)
{
    const struct settings_table *table = schema->tables[0];
    if (argument->kind != NODE_SCALAR || !table || table->count != 1 ||
        table->rows[0].type != SETTING_ID)
        return argument;
    struct node key = {.kind = NODE_SCALAR, .place = argument->place, .text = table->rows[0].name};
    const struct node *pair[] = {arena_copy(arena, &key, 1, sizeof key), argument};
    const struct node **kept = arena_copy(arena, pair, COUNT_OF(pair), sizeof *pair);
    struct node map = {NODE_MAP, argument->place, "", 1, kept, kept + 1};
    return arena_copy(arena, &map, 1, sizeof map);
}

static bool read_argument(struct loader *loader, const struct schema *schema,
                          const struct node *argument, struct step *step)
{
    argument = expand_bare_id(schema, argument, loader->reader.arena);
    if (strcmp(schema->name, "occluder") == 0)
        return read_occluder(loader, schema, argument, step);
    return item_read(&loader->reader, schema, argument, NULL, &step->source, loader->error) &&
           (step->kind != STEP_POSES || check_poses(step, argument, loader->error));
}

static bool read_list(struct loader *loader, const char *section, const char *verb)
{
    const struct node *list = node_find(loader->scenario->root, section);
    const struct schema *schema = catalog_verb(&loader->catalog, verb, loader->error);
    if (!schema || (list && !node_expect(list, NODE_LIST, section, loader->error)))
        return false;
    struct id_map line_by_id = {0};
    bool good = true;
    for (size_t i = 0; good && list && i < list->count; i++) {
        struct step step = {0};
        good = read_argument(loader, schema, list->values[i], &step);
        uint64_t id = good ? step_id(&step, "id") : 0;
        if (id && id_map_find(&line_by_id, id) != NO_INDEX)
            good = node_fail(list->values[i], loader->error,
                             "%s has the id %" PRIu64 " twice, first on line %u", section, id,
                             id_map_find(&line_by_id, id));
        else if (id)
            id_map_put(&line_by_id, id, step.source.place.line);
        add_step(loader->scenario, step);
    }
    id_map_free(&line_by_id);
    return good;
}

/* A gun may be listed before its holder, but an id must exist before it is named. */
static bool read_entities(struct loader *loader)
{
    struct scenario *scenario = loader->scenario;
    size_t first = scenario->steps.count;
    if (!read_list(loader, "entities", "entity"))
        return false;
    for (size_t i = first, end = scenario->steps.count; i < end; i++) {
        if (!step_id(&scenario->steps.items[i], "represents"))
            continue;
        struct file_item whole = scenario->steps.items[i].source;
        scenario->steps.items[i].source =
            select_fields(&scenario->arena, &whole, NAMES("represents"), false);
        add_step(scenario, (struct step){.source = select_fields(&scenario->arena, &whole,
                                                                 NAMES("id", "represents"), true)});
    }
    return true;
}

static const struct schema *find_among(const struct schema *schemas, size_t count,
                                       struct nearest *nearest)
{
    for (size_t i = 0; i < count; i++) {
        if (same_word(schemas[i].name, nearest->wanted))
            return &schemas[i];
        nearest_offer(nearest, schemas[i].name);
    }
    return NULL;
}

static const struct schema *find_verb(const struct loader *loader, const struct node *key,
                                      enum step_kind *kind)
{
    const struct catalog *catalog = &loader->catalog;
    const struct {
        enum step_kind kind;
        const struct schema *schemas;
        size_t count;
    } families[] = {{STEP_WALK, &walk_schema, 1},
                    {STEP_POSES, &poses_schema, 1},
                    {STEP_ITEM, catalog->verbs, catalog->verb_count},
                    {STEP_QUERY, catalog->queries, catalog->query_count}};
    struct nearest nearest = {.wanted = key->text};
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        const struct schema *schema = find_among(families[i].schemas, families[i].count, &nearest);
        *kind = families[i].kind;
        if (schema)
            return schema;
    }
    node_unknown_key(key, key->text, "a step", nearest.best, loader->error);
    return NULL;
}

static bool read_step(struct loader *loader, const struct node *entry)
{
    struct error *error = loader->error;
    if (!node_expect(entry, NODE_MAP, "a step", error))
        return false;
    struct arena *arena = loader->reader.arena;
    const struct node *verbs = node_without(entry, NAMES("t"), arena);
    struct step step = {0};
    const struct schema *schema = NULL;
    for (size_t i = 0; i < verbs->count; i++) {
        schema = find_verb(loader, verbs->keys[i], &step.kind);
        if (!schema)
            return false;
    }
    if (!schema || verbs->count != 1)
        return node_fail(entry, error, "a step has t and one verb, but this has %zu verbs",
                         verbs->count);
    struct step_time time;
    if (!item_read_settings(&loader->reader, &step_time_schema,
                            node_without(entry, NAMES(schema->name), arena), &time, error) ||
        !read_argument(loader, schema, verbs->values[0], &step))
        return false;
    step.time_us = time.time_us;
    add_step(loader->scenario, step);
    return true;
}

static bool read_client(struct loader *loader, const struct node *entry)
{
    struct scenario *scenario = loader->scenario;
    struct schema schema = schema_with(&client_schema, &client_extras_schema);
    struct field id = IDS_FIELD("id", scenario->clients.count + 1);
    if (node_find(entry, "id"))
        return node_fail(entry, loader->error, "a scenario's client has a name, and no id");
    struct file_item whole;
    if (!item_read(&loader->reader, &schema, entry, &id, &whole, loader->error))
        return false;
    struct item own = select_fields(&scenario->arena, &whole, NAMES("name", "join_s"), true).item;
    struct file_item grant =
        select_fields(&scenario->arena, &whole, NAMES("name", "join_s", "progress"), false);
    struct client_extras extras;
    struct client_item granted;
    if (!settings_read(&client_extras_schema, own.fields, own.field_count,
                       loader->reader.coordinates, &extras, loader->error) ||
        !settings_read(&client_schema, grant.item.fields, grant.item.field_count,
                       loader->reader.coordinates, &granted, loader->error))
        return node_blame(entry, loader->error);
    array_for(other, &scenario->clients)
        if (strcmp(other->name, extras.name) == 0)
            return node_fail(entry, loader->error, "there is already a client \"%s\", on line %u",
                             extras.name, other->grant.place.line);
    if (scenario->clients.count == SCENARIO_MAX_CLIENTS)
        return node_fail(entry, loader->error, "a scenario may have at most %d clients",
                         SCENARIO_MAX_CLIENTS);
    array_push(&scenario->clients, (struct scenario_client){extras.name, granted.entity,
                                                            granted.relay, extras.join_us, grant});
    return true;
}

/* The daemon lets a client log in before its entity exists, so it would only ever be silent. */
static bool check_players(const struct scenario *scenario, struct error *error)
{
    array_for(client, &scenario->clients) {
        bool exists = client->entity == 0;
        for (size_t i = 0; !exists && i < scenario->steps.count; i++) {
            const struct step *step = &scenario->steps.items[i];
            exists = strcmp(step->source.item.verb, "entity") == 0 &&
                     step_id(step, "id") == client->entity;
        }
        if (exists)
            continue;
        error_format(error, "entity is %" PRIu64 ", but the scenario has no such entity",
                     client->entity);
        return item_refused(&client->grant, error->message, error);
    }
    return true;
}

static bool read_each(struct loader *loader, const char *section,
                      bool (*read)(struct loader *, const struct node *))
{
    const struct node *list = node_find(loader->scenario->root, section);
    if (list && !node_expect(list, NODE_LIST, section, loader->error))
        return false;
    for (size_t i = 0; list && i < list->count; i++)
        if (!read(loader, list->values[i]))
            return false;
    return true;
}

static bool read_settings(struct loader *loader)
{
    static const char *const sections[] = {DEFINITION_SECTIONS, LIST_SECTIONS, NULL};
    struct scenario *scenario = loader->scenario;
    const struct settings_table *table = scenario_schema.tables[0];
    const char **keys =
        arena_alloc(&scenario->arena, table->count + COUNT_OF(sections), sizeof *keys);
    for (size_t i = 0; i < table->count; i++)
        keys[i] = table->rows[i].name;
    memcpy(keys + table->count, sections, sizeof sections);
    if (!node_check_keys(scenario->root, "the scenario", keys, loader->error) ||
        !item_read_settings(&loader->reader, &scenario_schema,
                            node_without(scenario->root, sections, &scenario->arena),
                            &scenario->settings, loader->error))
        return false;
    loader->reader.coordinates = scenario->settings.coordinates;
    return true;
}

static bool read_definitions(struct loader *loader)
{
    file_item_array items = {0};
    bool good = definitions_read(&loader->reader, loader->scenario->root, &items, loader->error);
    array_for(item, &items)
        add_step(loader->scenario, (struct step){.source = *item});
    array_free(&items);
    return good;
}

static int by_time(const void *left, const void *right)
{
    const struct step *a = left, *b = right;
    return a->time_us != b->time_us ? ORDER(a->time_us, b->time_us) : ORDER(a->order, b->order);
}

bool scenario_read(const struct node *root, struct scenario *scenario, struct error *error)
{
    *scenario = (struct scenario){.root = root};
    struct loader loader = {.scenario = scenario, .reader = {&scenario->arena}, .error = error};
    catalog_init(&loader.catalog, NULL);
    if (!read_settings(&loader) || !read_definitions(&loader))
        return false;
    place_level(scenario);
    if (!read_entities(&loader) || !read_list(&loader, "occluders", "occluder") ||
        !read_list(&loader, "openings", "opening") ||
        !read_list(&loader, "subscriptions", "subscribe") ||
        !read_each(&loader, "clients", read_client) || !read_each(&loader, "script", read_step))
        return false;
    array_sort(&scenario->steps, by_time);
    return check_players(scenario, error);
}

void scenario_free(struct scenario *scenario)
{
    array_free(&scenario->steps);
    array_free(&scenario->meshes);
    array_free(&scenario->clients);
    arena_free(&scenario->arena);
}
