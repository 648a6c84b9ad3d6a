/* Entities, and all that hangs on them, in a checkpoint. They keep their slots, since the order of
 * events follows those. */
#include "sim/checkpoint/records.h"

struct stored_entity {
    uint32_t slot;
    struct entity entity;
    struct field_list lists; /* where release 1.0.0 kept tags and points; empty since */
};

#define ROW(name, member, ...) COLUMN(name, struct stored_entity, entity.member, __VA_ARGS__)

static const struct column entity_columns[] = {
    COLUMN("slot", struct stored_entity, slot, U32, SLOT),
    COLUMN("lists", struct stored_entity, lists, FIELDS, ANY),
    ROW("serial", serial, U64, ANY),
    ROW("profile_name", profile_name, TEXT, ANY),
};

static bool is_unit(struct vec3 direction)
{
    return fabs(vec3_dot(direction, direction) - 1) < 1e-6;
}

static bool store_lists(struct checkpoint_loader *loader, struct stored_entity *stored)
{
    for (size_t i = 0; i < stored->lists.count; i++) {
        const struct field *field = &stored->lists.fields[i];
        struct setting_path path;
        if (!schema_find(&entity_verb.schema, field->name, &path, loader->error))
            return false;
        if (path.row->type != SETTING_TEXTS && path.row->type != SETTING_POINTS)
            return inconsistent(loader, "an entity with an unknown list");
        if (!setting_store(path.row, field, COORDINATES_GLTF, &stored->entity, loader->error))
            return false;
    }
    return true;
}

static bool load_entity(struct checkpoint_loader *loader, void *record)
{
    struct world *world = &loader->sim->world;
    struct stored_entity *stored = record;
    struct entity *entity = &stored->entity;
    /* Removed entities hold their slots to the end of a frame, so slots can outrun the limit. */
    if (!within_limit(world->entity_slots.count, world->limits.entities, "entities",
                      loader->error) ||
        !within_limit(stored->slot / 2, world->limits.entities, "entities", loader->error) ||
        !store_lists(loader, stored))
        return false;
    if (stored->slot < world->entities.count || entity->id == 0 || entity->points.count == 0 ||
        id_map_find(&world->entity_slots, entity->id) != NO_INDEX || !is_unit(entity->facing) ||
        !is_unit(entity->up) || !entity->profile_name || entity->max_health == 0)
        return inconsistent(loader, "an impossible entity");
    entity->profile = NO_INDEX;
    if (entity->profile_name[0] &&
        !profiles_find(&world->profiles, entity->profile_name, &entity->profile, loader->error))
        return false;
    entity->profile_name = NULL;
    entity->target = stored->slot;
    entity_take_texts(entity);
    entity_derive(entity);
    world_mark_dirty(world, entity);
    array_extend(&world->entities, (size_t)stored->slot + 1);
    world->entities.items[stored->slot] = *entity;
    id_map_put(&world->entity_slots, entity->id, stored->slot);
    return true;
}

static const struct record_kind entity_kind = RECORD_KIND_WITH(
    "entity", struct stored_entity, entity_columns, load_entity, entity_table, entity);

bool check_entities(struct checkpoint_loader *loader)
{
    struct world *world = &loader->sim->world;
    array_for(entity, &world->entities) {
        struct entity *next = entity;
        for (size_t steps = 0; next->represents != 0; steps++) {
            if (steps == REPRESENTS_DEPTH_MAX)
                return inconsistent(loader, "a cycle in represents");
            if (!world_find(world, "represents", next->represents, &next, loader->error))
                return false;
            next->is_represented = true;
        }
    }
    return true;
}

/* Something that belongs to the entity in `slot`. */
struct entity_part {
    uint32_t slot;
    const char *name;
    union {
        struct emission emission;
        struct pair_override override;
        struct pain pain;
        struct held_report report;
        struct trail_mark mark;
    };
};

#define PART(key, member, ...) COLUMN(key, struct entity_part, member, __VA_ARGS__)
#define PART_COLUMNS PART("slot", slot, U32, SLOT), PART("name", name, TEXT, ANY)

/* NULL, with the error set, if there is none. */
static struct entity *owner_of(struct checkpoint_loader *loader, struct entity_part *part)
{
    part->name = part->name ? part->name : "";
    return loaded_entity(loader, part->slot) ? world_entity(&loader->sim->world, part->slot) : NULL;
}

static const struct column emission_columns[] = {
    PART_COLUMNS,
};

static bool load_emission(struct checkpoint_loader *loader, void *record)
{
    struct entity_part *part = record;
    struct entity *owner = owner_of(loader, part);
    if (!owner)
        return false;
    if (owner->emissions.count == EMISSIONS_MAX)
        return inconsistent(loader, "too many emissions");
    part->emission.sense = memory_copy_text(part->name);
    array_push(&owner->emissions, part->emission);
    entity_derive(owner);
    return true;
}

static const struct column override_columns[] = {
    PART("slot", slot, U32, SLOT),
    PART("target", override.target, U32, SLOT),
    PART("relation", override.relation, U32, 0, RELATION_BY_TEAM),
    PART("visibility", override.visibility, DOUBLE, 0, VISIBILITY_MAX),
};

static bool load_override(struct checkpoint_loader *loader, void *record)
{
    struct entity_part *part = record;
    struct entity *owner = owner_of(loader, part);
    if (!owner || !loaded_entity(loader, part->override.target))
        return false;
    array_push(&owner->overrides, part->override);
    loader->sim->world.relations.pair_count++;
    return true;
}

static const struct column pain_columns[] = {
    PART_COLUMNS,
    PART("level", pain.level, DOUBLE, UNIT),
    PART("since_us", pain.since_us, I64, MOMENT),
};

static bool load_pain(struct checkpoint_loader *loader, void *record)
{
    struct entity_part *part = record;
    struct entity *owner = owner_of(loader, part);
    if (!owner || !pain_type_find(&loader->sim->world, part->name, &part->pain.type, loader->error))
        return false;
    if (part->pain.since_us > loader->sim->world.time_us)
        return inconsistent(loader, "a pain from the future");
    array_push(&owner->pains, part->pain);
    return true;
}

static const struct column report_columns[] = {
    PART_COLUMNS,
    PART("emitter", report.emitter, U32, SLOT),
    PART("strength", report.strength, DOUBLE, UNIT),
    PART("at", report.at, VEC3, PLACE, true),
};

static bool load_report(struct checkpoint_loader *loader, void *record)
{
    struct entity_part *part = record;
    struct entity *owner = owner_of(loader, part);
    part->report.sense = (char *)part->name;
    return owner && loaded_entity(loader, part->report.emitter) &&
           report_hold(&loader->sim->world, owner, part->report, loader->error);
}

static const struct column mark_columns[] = {
    PART_COLUMNS,
    PART("at", mark.at, VEC3, PLACE),
    PART("radius_m", mark.radius_m, DOUBLE, 0, 1e4),
    PART("strength", mark.strength, DOUBLE, UNIT),
    PART("until_us", mark.until_us, I64, MOMENT),
    PART("fade_us", mark.fade_us, I64, MOMENT),
};

static bool load_mark(struct checkpoint_loader *loader, void *record)
{
    struct trails *trails = &loader->sim->world.trails;
    struct entity_part *part = record;
    if (!owner_of(loader, part))
        return false;
    part->mark.owner = part->slot;
    part->mark.sense = memory_copy_text(part->name);
    array_push(&trails->marks, part->mark);
    trails->marks_changed = true;
    return true;
}

struct stored_subscription {
    struct field_list fields;
    bool names_observers;
};

static const struct column subscription_columns[] = {
    COLUMN("fields", struct stored_subscription, fields, FIELDS, ANY),
    COLUMN("names_observers", struct stored_subscription, names_observers, BOOL, ANY),
};

static bool load_subscription(struct checkpoint_loader *loader, void *record)
{
    struct world *world = &loader->sim->world;
    const struct stored_subscription *stored = record;
    if (stored->fields.count > ITEM_FIELDS_MAX)
        return inconsistent(loader, "too many fields in one item");
    struct item item = {.fields = stored->fields.fields, .field_count = stored->fields.count};
    return subscription_add(world, &item, stored->names_observers, loader->error) != NULL;
}

struct stored_naming {
    uint32_t slot;
    uint64_t subscription;
};

static const struct column naming_columns[] = {
    COLUMN("slot", struct stored_naming, slot, U32, SLOT),
    COLUMN("subscription", struct stored_naming, subscription, U64, ANY),
};

static bool load_naming(struct checkpoint_loader *loader, void *record)
{
    struct world *world = &loader->sim->world;
    const struct stored_naming *stored = record;
    struct subscription *subscription =
        subscription_find(&world->subscriptions, stored->subscription);
    if (!subscription || !subscription->names_observers)
        return inconsistent(loader, "an observer named by no subscription");
    if (!loaded_entity(loader, stored->slot))
        return false;
    subscription_name(world, subscription, stored->slot);
    return true;
}

static const struct record_kind emission_kind = RECORD_KIND_WITH(
    "emission", struct entity_part, emission_columns, load_emission, emission_table, emission);
static const struct record_kind override_kind =
    RECORD_KIND("override", struct entity_part, override_columns, load_override);
static const struct record_kind pain_kind =
    RECORD_KIND("pain", struct entity_part, pain_columns, load_pain);
static const struct record_kind report_kind =
    RECORD_KIND("report", struct entity_part, report_columns, load_report);
static const struct record_kind mark_kind =
    RECORD_KIND("trail_mark", struct entity_part, mark_columns, load_mark);
static const struct record_kind subscription_kind = RECORD_KIND(
    "subscription", struct stored_subscription, subscription_columns, load_subscription);
static const struct record_kind naming_kind =
    RECORD_KIND("subscribed", struct stored_naming, naming_columns, load_naming);

static void save_entity(const struct world *world, uint32_t slot, struct archive_writer *writer)
{
    const struct entity *entity = world_entity(world, slot);
    struct stored_entity stored = {slot, *entity};
    if (entity->profile != NO_INDEX)
        stored.entity.profile_name = world->profiles.all.items[entity->profile].name;
    archive_write(writer, &entity_kind.type, &stored);
}

static void save_parts(const struct world *world, uint32_t slot, struct archive_writer *writer)
{
    const struct entity *entity = world_entity(world, slot);
    array_for(emission, &entity->emissions)
        archive_write(writer, &emission_kind.type,
                      &(struct entity_part){slot, emission->sense, .emission = *emission});
    array_for(override, &entity->overrides)
        archive_write(writer, &override_kind.type,
                      &(struct entity_part){slot, .override = *override});
    array_for(pain, &entity->pains)
        archive_write(
            writer, &pain_kind.type,
            &(struct entity_part){slot, world->pain_types.items[pain->type].name, .pain = *pain});
    array_for(report, &entity->reports)
        archive_write(writer, &report_kind.type,
                      &(struct entity_part){slot, report->sense, .report = *report});
    array_for(subscription, &entity->subscriptions)
        archive_write(writer, &naming_kind.type,
                      &(struct stored_naming){slot, (*subscription)->id});
}

void save_subscriptions(const struct world *world, struct archive_writer *writer)
{
    array_for(each, &world->subscriptions.all) {
        const struct definition *definition = &(*each)->definition;
        archive_write(writer, &subscription_kind.type,
                      &(struct stored_subscription){{definition->fields, definition->count},
                                                    (*each)->names_observers});
    }
}

void save_entities(const struct world *world, struct archive_writer *writer)
{
    for (uint32_t slot = 0; slot < world->entities.count; slot++)
        if (entity_lives(world_entity(world, slot)))
            save_entity(world, slot, writer);
    save_subscriptions(world, writer);
    for (uint32_t slot = 0; slot < world->entities.count; slot++)
        save_parts(world, slot, writer);
    array_for(mark, &world->trails.marks)
        archive_write(writer, &mark_kind.type,
                      &(struct entity_part){mark->owner, mark->sense, .mark = *mark});
}

const struct record_kind *const entity_records[] = {
    &entity_kind, &emission_kind, &override_kind,     &pain_kind, &report_kind,
    &mark_kind,   &naming_kind,   &subscription_kind, NULL};
