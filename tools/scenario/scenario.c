/* Turns a scenario into one list of steps: what it lists becomes the first steps of frame 0. */
#include "scenario/scenario.h"

#include "base/text.h"
#include "engine/clients/verbs.h"
#include "files/yaml/definitions.h"
#include "scenario/schemas.h"
#include "scenario/steps.h"

#include <inttypes.h>

#define LIST_SECTIONS                                                                              \
    "entities", "occluders", "openings", "lights", "subscriptions", "clients", "script", "expect"

/* An entity's fields that name what may be listed after it. */
#define LATE_FIELDS "represents", "rides", "zones.*"

/* A copy of the item with only the fields whose names do, or do not, fit one of `patterns`. */
static struct file_item select_fields(struct arena *arena, const struct file_item *from,
                                      const char *const *patterns, bool among)
{
    struct field *fields = arena_alloc(arena, from->item.field_count, sizeof *fields);
    struct place *places = arena_alloc(arena, from->item.field_count, sizeof *places);
    struct file_item to = {{.verb = from->item.verb, .fields = fields}, from->place, places};
    for (size_t i = 0; i < from->item.field_count; i++) {
        const char *const *pattern = patterns;
        while (*pattern && !text_matches(*pattern, from->item.fields[i].name))
            pattern++;
        if ((*pattern != NULL) != among)
            continue;
        fields[to.item.field_count] = from->item.fields[i];
        places[to.item.field_count++] = from->field_places[i];
    }
    return to;
}

static void place_mesh(struct scenario *scenario, const char *verb, struct field mesh,
                       struct place place)
{
    struct field fields[] = {
        field_copy(&(struct field)IDS_FIELD("id", LEVEL_OCCLUDER_ID), &scenario->arena), mesh};
    struct item item = {verb,
                        arena_copy(&scenario->arena, fields, COUNT_OF(fields), sizeof *fields),
                        COUNT_OF(fields)};
    scenario_add_step(scenario, (struct step){.source = {item, place}});
}

static void place_level(struct scenario *scenario)
{
    const char *path = scenario->settings.level;
    if (!path || !path[0])
        return;
    struct place place = node_find(scenario->root, "level")->place;
    place_mesh(scenario, "occluder", scenario_mesh_field(scenario, path, place), place);
}

static void place_surface(struct scenario *scenario, struct place place)
{
    array_push(&scenario->meshes, (struct scenario_mesh){NULL, place});
    struct field mesh = IDS_FIELD("mesh.id", scenario->meshes.count);
    place_mesh(scenario, "walkable", field_copy(&mesh, &scenario->arena), place);
}

static bool listed_twice(const struct listed_kind *listed, const struct node *entry, uint64_t id,
                         uint32_t first_line, struct error *error)
{
    const struct node *given = node_find(entry, "id");
    if (given && !node_is_name(given))
        return node_fail(entry, error, "%s has the id %" PRIu64 " twice, first on line %u",
                         listed->section, id, first_line);
    return node_fail(entry, error, "%s has \"%s\" twice, first on line %u", listed->section,
                     (given ? given : node_find(entry, "name"))->text, first_line);
}

static bool read_list(struct step_reader *reader, const struct listed_kind *listed)
{
    const struct node *list = node_find(reader->scenario->root, listed->section);
    if (!list)
        return true;
    const struct schema *schema = catalog_verb(&reader->catalog, listed->verb, reader->error);
    if (!schema || !node_expect(list, NODE_LIST, listed->section, reader->error))
        return false;
    struct id_map line_by_id = {0};
    bool good = true;
    for (size_t i = 0; good && i < list->count; i++) {
        struct step step = {0};
        good = step_read_fields(reader, schema, list->values[i], &step);
        uint64_t id = good ? step_id(&step, "id") : 0;
        if (id && id_map_find(&line_by_id, id) != NO_INDEX)
            good = listed_twice(listed, list->values[i], id, id_map_find(&line_by_id, id),
                                reader->error);
        else if (id)
            id_map_put(&line_by_id, id, step.source.place.line);
        scenario_add_step(reader->scenario, step);
    }
    id_map_free(&line_by_id);
    return good;
}

/* A gun may be listed before its holder, but an id must exist before it is named. So an entity's
 * references to other things are set once all the lists have been made. */
static bool read_lists(struct step_reader *reader)
{
    struct scenario *scenario = reader->scenario;
    for (const struct listed_kind *listed = listed_kinds; listed->section; listed++)
        if (!read_list(reader, listed))
            return false;
    for (size_t i = 0, end = scenario->steps.count; i < end; i++) {
        if (!step_is(&scenario->steps.items[i], "entity"))
            continue;
        struct file_item whole = scenario->steps.items[i].source;
        struct file_item late =
            select_fields(&scenario->arena, &whole, NAMES("id", LATE_FIELDS), true);
        if (late.item.field_count == 1)
            continue;
        scenario->steps.items[i].source =
            select_fields(&scenario->arena, &whole, NAMES(LATE_FIELDS), false);
        scenario_add_step(scenario, (struct step){.source = late});
    }
    return true;
}

static bool read_client(struct step_reader *reader, const struct node *entry)
{
    struct scenario *scenario = reader->scenario;
    struct schema schema = schema_with(&client_schema, &client_extras_schema);
    struct field id = IDS_FIELD("id", scenario->clients.count + 1);
    if (node_find(entry, "id"))
        return node_fail(entry, reader->error, "a scenario's client has a name, and no id");
    struct file_item whole;
    if (!item_read(&reader->items, &schema, entry, &id, &whole, reader->error))
        return false;
    struct item own = select_fields(&scenario->arena, &whole, NAMES("name", "join_s"), true).item;
    struct file_item grant =
        select_fields(&scenario->arena, &whole, NAMES("name", "join_s", "progress"), false);
    struct client_extras extras;
    struct client_item granted;
    if (!settings_read(&client_extras_schema, own.fields, own.field_count,
                       reader->items.coordinates, &extras, reader->error) ||
        !settings_read(&client_schema, grant.item.fields, grant.item.field_count,
                       reader->items.coordinates, &granted, reader->error))
        return node_blame(entry, reader->error);
    array_for(other, &scenario->clients)
        if (strcmp(other->name, extras.name) == 0)
            return node_fail(entry, reader->error, "there is already a client \"%s\", on line %u",
                             extras.name, other->grant.place.line);
    if (scenario->clients.count == SCENARIO_MAX_CLIENTS)
        return node_fail(entry, reader->error, "a scenario may have at most %d clients",
                         SCENARIO_MAX_CLIENTS);
    array_push(&scenario->clients,
               (struct scenario_client){extras.name, granted.entity, granted.relay,
                                        granted.persistent, extras.join_us, grant});
    return true;
}

/* The daemon lets a client log in before its entity exists, so it would only ever be silent. */
static bool check_players(const struct scenario *scenario, struct error *error)
{
    array_for(client, &scenario->clients) {
        bool exists = client->entity == 0;
        for (size_t i = 0; !exists && i < scenario_step_count(scenario); i++) {
            const struct step *step = scenario_step(scenario, i);
            exists = step_is(step, "entity") && step_id(step, "id") == client->entity;
        }
        if (exists)
            continue;
        error_format(error, "entity is %" PRIu64 ", but the scenario has no such entity",
                     client->entity);
        return item_refused(&client->grant, error->message, error);
    }
    return true;
}

static bool read_each(struct step_reader *reader, const char *section,
                      bool (*read)(struct step_reader *, const struct node *))
{
    const struct node *list = node_find(reader->scenario->root, section);
    if (list && !node_expect(list, NODE_LIST, section, reader->error))
        return false;
    for (size_t i = 0; list && i < list->count; i++)
        if (!read(reader, list->values[i]))
            return false;
    return true;
}

static bool read_settings(struct scenario *scenario, struct error *error)
{
    static const char *const sections[] = {DEFINITION_SECTIONS, LIST_SECTIONS, NULL};
    const struct settings_table *table = scenario_schema.tables[0];
    const char **keys =
        arena_alloc(&scenario->arena, table->count + COUNT_OF(sections), sizeof *keys);
    for (size_t i = 0; i < table->count; i++)
        keys[i] = table->rows[i].name;
    memcpy(keys + table->count, sections, sizeof sections);
    return node_check_keys(scenario->root, "the scenario", keys, error) &&
           item_read_settings(&(struct item_reader){&scenario->arena}, &scenario_schema,
                              node_without(scenario->root, sections, &scenario->arena),
                              &scenario->settings, error);
}

static bool read_definitions(struct step_reader *reader)
{
    file_item_array items = {0};
    bool good = definitions_read(&reader->items, reader->scenario->root, &items, reader->error);
    array_for(item, &items)
        scenario_add_step(reader->scenario, (struct step){.source = *item});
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
    if (!read_settings(scenario, error))
        return false;
    names_gather(&scenario->names, root);
    struct step_reader reader;
    step_reader_init(&reader, scenario, error);
    if (!read_definitions(&reader))
        return false;
    place_level(scenario);
    if (!read_lists(&reader) || !read_each(&reader, "clients", read_client) ||
        !read_each(&reader, "script", step_read_entry))
        return false;
    if (scenario->settings.walkable)
        place_surface(scenario, node_find(root, "walkable")->place);
    array_sort(&scenario->steps, by_time);
    return check_players(scenario, error);
}

void scenario_ensure_surface(struct scenario *scenario)
{
    array_for(step, &scenario->steps)
        if (step_is(step, "walkable"))
            return;
    scenario->settings.walkable = true;
    place_surface(scenario, scenario->root->place);
    array_sort(&scenario->steps, by_time);
}

void scenario_free(struct scenario *scenario)
{
    names_free(&scenario->names);
    array_free(&scenario->steps);
    array_free(&scenario->reactions);
    array_free(&scenario->meshes);
    array_free(&scenario->clients);
    arena_free(&scenario->arena);
}
