/* Definitions, occluders and openings in a checkpoint. */
#include "sim/checkpoint/records.h"

#include <inttypes.h>

struct stored_definition {
    const char *verb;
    struct field_list fields;
};

static const struct column definition_columns[] = {
    COLUMN("verb", struct stored_definition, verb, TEXT, ANY),
    COLUMN("fields", struct stored_definition, fields, FIELDS, ANY),
};

static bool load_definition(struct checkpoint_loader *loader, void *record)
{
    static const struct world_verb *const verbs[] = {&material_verb, &level_material_verb,
                                                     &profile_verb, &pain_type_verb, &teams_verb};
    const struct stored_definition *stored = record;
    for (size_t i = 0; stored->verb && i < COUNT_OF(verbs); i++)
        if (strcmp(verbs[i]->schema.name, stored->verb) == 0)
            return load_item(loader, verbs[i], stored->fields);
    return inconsistent(loader, "an unknown kind of definition");
}

static const struct record_kind definition_kind =
    RECORD_KIND("definition", struct stored_definition, definition_columns, load_definition);

static void save_definition(struct archive_writer *writer, const struct world_verb *verb,
                            const struct field *fields, size_t count)
{
    if (count > 0)
        archive_write(writer, &definition_kind.type,
                      &(struct stored_definition){verb->schema.name, {fields, count}});
}

/* Parents go first. */
static void save_profiles(const struct profiles *profiles, struct archive_writer *writer)
{
    for (size_t wanted = 0, saved = 0; saved < profiles->all.count; wanted++) {
        array_for(profile, &profiles->all) {
            size_t depth = 0;
            for (uint32_t up = profile->parent; up != NO_INDEX; up = profiles->all.items[up].parent)
                depth++;
            if (depth != wanted)
                continue;
            save_definition(writer, &profile_verb, profile->definition.fields,
                            profile->definition.count);
            saved++;
        }
    }
}

static void save_teams(const struct id_map *teams, struct archive_writer *writer)
{
    for (size_t i = 0; i < teams->capacity; i++) {
        uint64_t pair = teams->entries[i].id;
        if (pair == 0)
            continue;
        const struct field fields[] = {
            IDS_FIELD("team", (pair >> 32) - 1), IDS_FIELD("other", pair & UINT32_MAX),
            TEXTS_FIELD("relation", relation_names[teams->entries[i].index]),
            NUMBERS_FIELD("mutual", 0)};
        save_definition(writer, &teams_verb, fields, COUNT_OF(fields));
    }
}

void save_definitions(const struct world *world, struct archive_writer *writer)
{
    array_for(material, &world->materials.all)
        save_definition(writer, &material_verb, material->definition.fields,
                        material->definition.count);
    array_for(rule, &world->materials.rules)
        save_definition(writer, &level_material_verb, rule->definition.fields,
                        rule->definition.count);
    save_profiles(&world->profiles, writer);
    array_for(type, &world->pain_types)
        save_definition(writer, &pain_type_verb, type->definition.fields, type->definition.count);
    save_teams(&world->relations.teams, writer);
}

struct stored_occluder {
    struct occluder occluder;
    uint32_t kind;
    const char *material, *mesh_hash;
};

#define ROW(key, member, ...) COLUMN(key, struct stored_occluder, member, __VA_ARGS__)

static const struct column occluder_columns[] = {
    ROW("id", occluder.id, U64, ANY),
    ROW("name", occluder.name, TEXT, ANY),
    ROW("enabled", occluder.enabled, BOOL, ANY),
    ROW("kind", kind, U32, 0, SHAPE_MESH),
    ROW("center", occluder.shape.center, VEC3, PLACE),
    ROW("rotation", occluder.shape.rotation, QUAT, DIRECTION),
    ROW("size", occluder.shape.size, VEC3, -1e6, 1e6),
    ROW("radius_m", occluder.shape.radius_m, DOUBLE, 0, COORDINATE_LIMIT_M),
    ROW("owner", occluder.shape.owner, U64, ANY),
    ROW("material", material, TEXT, ANY),
    ROW("mesh_hash", mesh_hash, TEXT, ANY),
};

struct hash_text {
    char digits[2 * MODEL_HASH_BYTES + 1];
};

static struct hash_text hash_text(const struct model *model)
{
    struct hash_text text = {{0}};
    for (size_t i = 0; model && i < sizeof text.digits - 1; i++)
        text.digits[i] = "0123456789abcdef"[model_hash(model)[i / 2] >> (i % 2 ? 0 : 4) & 15];
    return text;
}

static bool is_sound(const struct shape *shape)
{
    struct quat turn = shape->rotation;
    double squared = turn.x * turn.x + turn.y * turn.y + turn.z * turn.z + turn.w * turn.w;
    struct vec3 size = shape->size;
    double least = shape->kind == SHAPE_MESH
                       ? lesser(fabs(size.x), lesser(fabs(size.y), fabs(size.z)))
                       : lesser(size.x, lesser(size.y, size.z));
    return fabs(squared - 1) < 1e-6 && least >= (shape->kind == SHAPE_MESH ? 1e-6 : 1e-9);
}

static bool load_occluder(struct checkpoint_loader *loader, void *record)
{
    struct world *world = &loader->sim->world;
    struct stored_occluder *stored = record;
    struct shape *shape = &stored->occluder.shape;
    shape->kind = (enum shape_kind)stored->kind;
    if (stored->occluder.id == 0 || !stored->material || !stored->mesh_hash || !is_sound(shape))
        return inconsistent(loader, "an impossible occluder");
    for (size_t i = 0; shape->kind == SHAPE_MESH && !shape->model; i++) {
        if (i == loader->model_count)
            return error_set(loader->error,
                             "occluder %" PRIu64
                             " needs a mesh that has not been uploaded (hash %.16s)",
                             stored->occluder.id, stored->mesh_hash);
        if (strcmp(hash_text(loader->models[i]).digits, stored->mesh_hash) == 0)
            shape->model = loader->models[i];
    }
    if (!materials_find(&world->materials, stored->material, &shape->material, loader->error) ||
        !within_limit(world->occluders.slots.count, world->limits.occluders, "occluders",
                      loader->error))
        return false;
    occluder_put(world, stored->occluder);
    return true;
}

static const struct record_kind occluder_kind =
    RECORD_KIND("occluder", struct stored_occluder, occluder_columns, load_occluder);

static const struct column opening_columns[] = {
    COLUMN("id", struct opening, id, U64, ANY),
    COLUMN("door", struct opening, door, U64, ANY),
    COLUMN("at", struct opening, at, VEC3, PLACE),
};

static bool load_opening(struct checkpoint_loader *loader, void *record)
{
    struct world *world = &loader->sim->world;
    const struct opening *opening = record;
    struct occluder *door = occluder_find(&world->occluders, opening->door);
    if (!within_limit(world->occluders.openings.count, world->limits.openings, "openings",
                      loader->error))
        return false;
    if (door)
        door->is_door = true;
    array_push(&world->occluders.openings, *opening);
    world->occluders.openings_changed = true;
    return true;
}

static const struct record_kind opening_kind =
    RECORD_KIND("opening", struct opening, opening_columns, load_opening);

void save_level(const struct world *world, struct archive_writer *writer)
{
    array_for(occluder, &world->occluders.all) {
        if (occluder->id == 0)
            continue;
        struct hash_text hash = hash_text(occluder->shape.model);
        archive_write(writer, &occluder_kind.type,
                      &(struct stored_occluder){
                          *occluder, occluder->shape.kind,
                          world->materials.all.items[occluder->shape.material].name, hash.digits});
    }
    array_for(opening, &world->occluders.openings)
        archive_write(writer, &opening_kind.type, opening);
}

const struct record_kind *const level_records[] = {&definition_kind, &occluder_kind, &opening_kind,
                                                   NULL};
