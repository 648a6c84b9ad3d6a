/* Definitions, occluders and openings in a checkpoint. */
#include "sim/checkpoint/mesh_names.h"
#include "sim/geometry/hull.h"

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
                                                     &profile_verb,  &pain_type_verb,
                                                     &teams_verb,    &stance_verb};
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
    array_for(stance, &world->stances)
        save_definition(writer, &stance_verb, stance->definition.fields, stance->definition.count);
    save_teams(&world->relations.teams, writer);
}

struct stored_occluder {
    struct occluder_settings settings;
    uint32_t kind;
    const char *mesh_hash;
    struct field_list hull; /* for a hull, one field of its points */
};

#define ROW(key, member, ...) COLUMN(key, struct stored_occluder, member, __VA_ARGS__)

/* The shapes' rows share these members, so they are stored once, under names of their own. */
static const struct column occluder_columns[] = {
    ROW("kind", kind, U32, 0, SHAPE_KINDS - 1),
    ROW("center", settings.occluder.shape.center, VEC3, PLACE),
    ROW("rotation", settings.occluder.shape.rotation, QUAT, DIRECTION),
    ROW("size", settings.occluder.shape.size, VEC3, -1e6, 1e6),
    ROW("radius_m", settings.occluder.shape.radius_m, DOUBLE, 0, COORDINATE_LIMIT_M),
    ROW("height_m", settings.occluder.shape.height_m, DOUBLE, 0, COORDINATE_LIMIT_M),
    ROW("hull", hull, FIELDS, ANY),
    ROW("mesh_hash", mesh_hash, TEXT, ANY),
};

/* Empty for a shape that is no mesh. */
static struct hash_text hash_text(const struct occluder *occluder)
{
    return occluder->shape.kind == SHAPE_MESH
               ? mesh_hash_text(occluder->shape.model, occluder->awaited_hash)
               : (struct hash_text){{0}};
}

static bool find_mesh(struct checkpoint_loader *loader, struct stored_occluder *stored)
{
    struct occluder *occluder = &stored->settings.occluder;
    occluder->mesh_id = stored->settings.mesh;
    return load_mesh(loader, stored->mesh_hash, occluder->awaited_hash, &occluder->shape.model);
}

static bool is_sound(const struct shape *shape)
{
    struct quat turn = shape->rotation;
    double squared = turn.x * turn.x + turn.y * turn.y + turn.z * turn.z + turn.w * turn.w;
    struct vec3 size = shape->size;
    bool is_scale = shape->kind == SHAPE_MESH || shape->kind == SHAPE_HULL;
    double least = is_scale ? lesser(fabs(size.x), lesser(fabs(size.y), fabs(size.z)))
                            : lesser(size.x, lesser(size.y, size.z));
    return fabs(squared - 1) < 1e-6 && least >= (is_scale ? 1e-6 : 1e-9);
}

static bool load_hull(struct checkpoint_loader *loader, struct stored_occluder *stored)
{
    static const struct setting row = {
        .name = "points", .type = SETTING_POSITIONS, .most = HULL_POINTS_MAX};
    if (stored->hull.count != 1)
        return inconsistent(loader, "a hull without points");
    return setting_check(&row, stored->hull.fields, COORDINATES_GLTF, loader->error) &&
           shape_set_hull(&stored->settings.occluder.shape, stored->hull.fields, COORDINATES_GLTF,
                          loader->error);
}

static bool load_occluder(struct checkpoint_loader *loader, void *record)
{
    struct world *world = &loader->sim->world;
    struct stored_occluder *stored = record;
    struct shape *shape = &stored->settings.occluder.shape;
    shape->kind = (enum shape_kind)stored->kind;
    if (stored->settings.occluder.id == 0 || !stored->settings.material || !stored->mesh_hash ||
        !is_sound(shape))
        return inconsistent(loader, "an impossible occluder");
    if (shape->kind == SHAPE_MESH && !find_mesh(loader, stored))
        return false;
    if (!materials_find(&world->materials, stored->settings.material, &shape->material,
                        loader->error) ||
        !within_limit(world->occluders.slots.count, world->limits.occluders, "occluders",
                      loader->error))
        return false;
    if (shape->kind == SHAPE_HULL && !load_hull(loader, stored))
        return false;
    occluder_put(world, stored->settings.occluder);
    return true;
}

static const struct record_kind occluder_kind = RECORD_KIND_WITH(
    "occluder", struct stored_occluder, occluder_columns, load_occluder, occluder_table, settings);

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

static const struct record_kind opening_kind = {
    {"opening", .settings = &opening_table}, sizeof(struct opening), load_opening};

void save_level(const struct world *world, struct archive_writer *writer)
{
    array_for(occluder, &world->occluders.all) {
        if (occluder->id == 0)
            continue;
        struct hash_text hash = hash_text(occluder);
        const struct hull *hull = occluder->shape.hull;
        struct field points = {"points", FIELD_VECTORS, hull ? hull->points.count : 0,
                               hull ? (const double *)hull->points.items : NULL};
        archive_write(writer, &occluder_kind.type,
                      &(struct stored_occluder){
                          {*occluder, world->materials.all.items[occluder->shape.material].name,
                           occluder->mesh_id},
                          occluder->shape.kind,
                          hash.digits,
                          {&points, hull != NULL}});
    }
    array_for(opening, &world->occluders.openings)
        archive_write(writer, &opening_kind.type, opening);
}

const struct record_kind *const level_records[] = {&definition_kind, &occluder_kind, &opening_kind,
                                                   NULL};
