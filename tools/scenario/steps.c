#include "scenario/steps.h"

#include "base/text.h"
#include "files/yaml/path.h"
#include "scenario/schemas.h"

#include <inttypes.h>

typedef ARRAY(const struct node *) node_array;

static bool find_name(const void *names, const char *verb, const char *field,
                      const struct node *name, uint64_t *id, struct error *error)
{
    return names_find(names, id_kind_of(verb, field), name, id, error);
}

void step_reader_init(struct step_reader *reader, struct scenario *scenario, struct error *error)
{
    *reader = (struct step_reader){
        .scenario = scenario,
        .items = {&scenario->arena, scenario->settings.coordinates, find_name, &scenario->names},
        .error = error};
    catalog_init(&reader->catalog, NULL);
}

void scenario_add_step(struct scenario *scenario, struct step step)
{
    step.order = scenario->steps.count;
    array_push(&scenario->steps, step);
}

struct field scenario_mesh_field(struct scenario *scenario, const char *path, struct place place)
{
    path = path_beside(place.file, path, &scenario->arena);
    size_t index = 0;
    while (index < scenario->meshes.count && strcmp(scenario->meshes.items[index].path, path) != 0)
        index++;
    if (index == scenario->meshes.count)
        array_push(&scenario->meshes, (struct scenario_mesh){path, place});
    return field_copy(&(struct field)IDS_FIELD("mesh.id", index + 1), &scenario->arena);
}

static bool finish_placing(struct step_reader *reader, const struct node *map, struct step *step)
{
    struct item *item = &step->source.item;
    if (step_field(step, "mesh.id"))
        return node_fail(map, reader->error, "a scenario names a mesh by its file, not by mesh.id");
    if (step_id(step, "id") == LEVEL_OCCLUDER_ID)
        return node_fail(map, reader->error, "the id %" PRIu64 " is kept for the level",
                         LEVEL_OCCLUDER_ID);
    struct field *fields =
        arena_copy(reader->items.arena, item->fields, item->field_count, sizeof *fields);
    item->fields = fields;
    for (size_t i = 0; i < item->field_count; i++)
        if (strcmp(fields[i].name, "mesh.file") == 0)
            fields[i] = scenario_mesh_field(reader->scenario, fields[i].texts[0],
                                            step->source.field_places[i]);
    return true;
}

static bool check_poses(const struct step *step, const struct node *map, struct error *error)
{
    const struct item *item = &step->source.item;
    size_t count = step_field(step, "ids")->count;
    for (size_t i = 0; i < item->field_count; i++)
        if (item->fields[i].count != count)
            return node_fail(map, error, "poses has %zu ids, but %zu of %s", count,
                             item->fields[i].count, item->fields[i].name);
    return true;
}

static bool check_patrol(const struct step *step, const struct node *map, struct error *error)
{
    const struct field *route = step_field(step, "route"), *facing = step_field(step, "facing");
    if (route->count == 0)
        return node_fail(map, error, "a patrol's route needs at least one place");
    if (facing && facing->count != route->count)
        return node_fail(map, error, "the route has %zu places, but facing has %zu directions",
                         route->count, facing->count);
    for (size_t i = 0; facing && i < facing->count; i++)
        if (!direction_check("facing", vec3_from(facing->numbers + 3 * i), error))
            return node_blame(map, error);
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

/* A thing needs only one of `id` and `name`. This gives the other, or a field with no name. */
static bool implied_field(struct step_reader *reader, const struct schema *schema,
                          const struct node *map, struct field *implied)
{
    const struct listed_kind *listed = listed_kinds;
    while (listed->verb && strcmp(listed->verb, schema->name) != 0)
        listed++;
    const struct node *id = node_find(map, "id"), *name = node_find(map, "name");
    struct setting_path path;
    struct error no_name;
    *implied = (struct field){0};
    if (!listed->verb || !schema_find(schema, "name", &path, &no_name))
        return true;
    if (!name && node_is_name(id))
        *implied = field_copy(&(struct field)TEXTS_FIELD("name", id->text), reader->items.arena);
    if (id || !name || name->kind != NODE_SCALAR)
        return true;
    uint64_t found;
    if (!names_find(&reader->scenario->names, listed->kind, name, &found, reader->error))
        return false;
    *implied = field_copy(&(struct field)IDS_FIELD("id", found), reader->items.arena);
    return true;
}

bool step_read_fields(struct step_reader *reader, const struct schema *schema,
                      const struct node *fields, struct step *step)
{
    bool places = strcmp(schema->name, "occluder") == 0 || strcmp(schema->name, "walkable") == 0;
    struct schema whole = places ? schema_with(schema, &occluder_extras_schema) : *schema;
    const struct node *map = expand_bare_id(schema, fields, reader->items.arena);
    struct field implied;
    return implied_field(reader, schema, map, &implied) &&
           item_read(&reader->items, &whole, map, implied.name ? &implied : NULL, &step->source,
                     reader->error) &&
           (!places || finish_placing(reader, map, step)) &&
           (step->kind != STEP_POSES || check_poses(step, map, reader->error)) &&
           (step->kind != STEP_PATROL || check_patrol(step, map, reader->error));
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

static const struct schema *find_verb(const struct step_reader *reader, const struct node *key,
                                      enum step_kind *kind)
{
    const struct catalog *catalog = &reader->catalog;
    const struct {
        enum step_kind kind;
        const struct schema *schemas;
        size_t count;
    } families[] = {{STEP_WALK, &walk_schema, 1},
                    {STEP_PATROL, &patrol_schema, 1},
                    {STEP_PAN, &pan_schema, 1},
                    {STEP_HUNT, &hunt_schema, 1},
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
    node_unknown_key(key, key->text, "a step", nearest.best, reader->error);
    return NULL;
}

/* The key of a line that a value such as `$target` stands for, or NULL. */
static const char *bound_key(const struct node *value)
{
    static const char *const keys[] = {"observer", "target", "emitter", "position"};
    for (size_t i = 0; value->kind == NODE_SCALAR && i < COUNT_OF(keys); i++)
        if (value->text[0] == '$' && same_word(value->text + 1, keys[i]))
            return keys[i];
    return NULL;
}

/* A copy in which each such value is an id or a position, so that the step can be checked now. */
static const struct node *with_stand_ins(const struct node *value, node_array *bound,
                                         struct arena *arena)
{
    const char *key = bound_key(value);
    if (!key && value->kind != NODE_MAP)
        return value;
    struct node *copy = arena_copy(arena, value, 1, sizeof *value);
    if (!key) {
        copy->values = arena_alloc(arena, value->count, sizeof *copy->values);
        for (size_t i = 0; i < value->count; i++)
            copy->values[i] = with_stand_ins(value->values[i], bound, arena);
        return copy;
    }
    array_push(bound, value);
    copy->text = "1";
    if (strcmp(key, "position") != 0)
        return copy;
    const struct node *axes[] = {copy, copy, copy};
    struct node list = {NODE_LIST, value->place,
                        "",        COUNT_OF(axes),
                        NULL,      arena_copy(arena, axes, COUNT_OF(axes), sizeof *axes)};
    return arena_copy(arena, &list, 1, sizeof list);
}

static bool bind_fields(struct step_reader *reader, const node_array *bound,
                        struct reaction *reaction)
{
    const struct file_item *source = &reaction->step.source;
    struct line_binding *bindings =
        arena_alloc(reader->items.arena, source->item.field_count, sizeof *bindings);
    reaction->bindings = bindings;
    for (size_t i = 0; i < source->item.field_count; i++) {
        const struct node *value = NULL;
        array_for(node, bound)
            if ((*node)->place.line == source->field_places[i].line &&
                (*node)->place.column == source->field_places[i].column)
                value = *node;
        if (!value)
            continue;
        const struct field *field = &source->item.fields[i];
        bool is_position = strcmp(bound_key(value), "position") == 0;
        if (is_position ? field->kind > FIELD_VECTORS : field->kind != FIELD_IDS)
            return node_fail(value, reader->error, "%s is %s, which is %s", field->name,
                             value->text, is_position ? "a position" : "an id");
        bindings[reaction->binding_count++] = (struct line_binding){i, bound_key(value)};
    }
    return true;
}

static bool read_reaction(struct step_reader *reader, const struct schema *schema,
                          const struct node *fields, struct reaction *reaction)
{
    node_array bound = {0};
    fields = with_stand_ins(fields, &bound, reader->items.arena);
    bool good = step_read_fields(reader, schema, fields, &reaction->step) &&
                bind_fields(reader, &bound, reaction);
    array_free(&bound);
    if (good)
        array_push(&reader->scenario->reactions, *reaction);
    return good;
}

bool step_read_entry(struct step_reader *reader, const struct node *entry)
{
    struct error *error = reader->error;
    if (!node_expect(entry, NODE_MAP, "a step", error))
        return false;
    struct arena *arena = reader->items.arena;
    const struct node *verbs = node_without(entry, NAMES("t", "when", "after_s", "once"), arena);
    const struct node *when = node_find(entry, "when");
    struct step step = {0};
    const struct schema *schema = NULL;
    for (size_t i = 0; i < verbs->count; i++) {
        schema = find_verb(reader, verbs->keys[i], &step.kind);
        if (!schema)
            return false;
    }
    if (!schema || verbs->count != 1)
        return node_fail(entry, error, "a step has t or when, and one verb, but this has %zu verbs",
                         verbs->count);
    if (!when && !node_find(entry, "t"))
        return node_fail(entry, error,
                         "a step needs t, its time, or when, the line that it follows");
    if (!when && (node_find(entry, "after_s") || node_find(entry, "once")))
        return node_fail(entry, error, "after_s and once are for a step that has when");
    struct step_time time;
    if (!item_read_settings(&reader->items, &step_time_schema,
                            node_without(entry, NAMES(schema->name, "when"), arena), &time, error))
        return false;
    step.time_us = time.time_us;
    if (when)
        return read_reaction(reader, schema, verbs->values[0],
                             &(struct reaction){when, time.delay_us, time.once, step});
    if (!step_read_fields(reader, schema, verbs->values[0], &step))
        return false;
    scenario_add_step(reader->scenario, step);
    return true;
}
