#include "sim/world/world.h"

static const struct setting rows[] = {
    SETTING(struct world_settings, ray_budget, INTEGER, 0, 0, 1e9,
            "The most rays that sight may cast in a frame; 0 is no limit."),
    SETTING(struct world_settings, ambient_light, NUMBER, 1, 0, 1,
            "The light that is everywhere; lights add to it."),
};

const struct settings_table world_settings_table = SETTINGS_TABLE("", struct world_settings, rows);

static bool apply_settings(struct world *world, const struct item *item, struct error *error)
{
    struct world_settings edited = world->settings;
    if (!settings_apply(&world_settings_verb.schema, item->fields, item->field_count,
                        world->coordinates, &edited, error))
        return false;
    world->settings = edited;
    return true;
}

const struct world_verb world_settings_verb = {
    {"world", "Sets what concerns the whole world.", {&world_settings_table}, VERB_DEFINES(NULL)},
    STAGE_DEFINE,
    apply_settings};

void world_init(struct world *world, enum coordinates coordinates,
                const struct world_limits *limits)
{
    *world = (struct world){.coordinates = coordinates, .scene = scene_create()};
    if (limits)
        world->limits = *limits;
    else
        settings_reset(&world_limits_table, &world->limits);
    settings_reset(&world_settings_table, &world->settings);
    materials_init(world);
    stances_init(world);
}

void world_free(struct world *world)
{
    array_for(entity, &world->entities)
        entity_free(entity);
    array_free(&world->entities);
    id_map_free(&world->entity_slots);
    array_free(&world->observers);
    array_free(&world->posed_slots);
    array_free(&world->removed_ids);

    broad_phase_free(&world->broad_phase);
    scene_destroy(world->scene);
    profiles_free(&world->profiles);
    materials_free(&world->materials);
    occluders_free(&world->occluders);
    tiles_free(&world->tiles);
    walkable_free(&world->walkable);
    unchecked_level_free(&world->unchecked);
    relations_free(&world->relations);
    subscriptions_free(&world->subscriptions);
    trails_free(&world->trails);
    pain_types_free(world);
    stances_free(world);
    bodies_free(&world->bodies);
    grid_free(&world->motion.fast);
    lights_free(&world->lights);
    impressions_free(&world->impressions);
}

void world_begin_frame(struct world *world, int64_t time_us)
{
    world->time_us = time_us;
    world->removed_ids.count = 0;
    profiles_begin_frame(&world->profiles);
}

static uint32_t represented_slot(const struct world *world, uint32_t slot)
{
    while (world_entity(world, slot)->represents != 0)
        slot = id_map_find(&world->entity_slots, world_entity(world, slot)->represents);
    return slot;
}

static void link_emitters(struct world *world)
{
    array_for(entity, &world->entities)
        entity->next_emitter = NO_INDEX;
    for (uint32_t slot = (uint32_t)world->entities.count; slot-- > 0;) {
        struct entity *entity = world_entity(world, slot);
        uint32_t target = represented_slot(world, slot);
        entity->changed |= entity->id != 0 && entity->target != target;
        entity->target = target;
        if (target != slot) {
            entity->next_emitter = world_entity(world, target)->next_emitter;
            world_entity(world, target)->next_emitter = slot;
        }
    }
}

static bool is_noticeable(const struct world *world, const struct entity *entity)
{
    array_for(profile, &world->profiles.all)
        if (tags_meet(entity->tags, profile->resolved->core.notice_tags))
            return true;
    return false;
}

static void commit_relations(struct world *world)
{
    link_emitters(world);
    if (world->removed_ids.count > 0) {
        relations_drop_removed(world);
        trails_drop_removed(world);
    }
    bool profiles_changed = world->profiles.retired.count > 0;
    if (profiles_changed)
        profiles_sum_needs(&world->profiles);
    world->observers.count = 0;
    array_for(entity, &world->entities) {
        if (entity->tags.count == 0 || entity->changed || profiles_changed)
            entity->noticeable = entity->tags.count > 0 && is_noticeable(world, entity);
        if (!entity_observes(entity))
            continue;
        entity->changed |=
            world->relations.teams_changed || world->profiles.all.items[entity->profile].changed;
        array_push(&world->observers, world_slot(world, entity));
    }
    world->relations.teams_changed = false;
    broad_phase_regroup(world);
}

static void share_beliefs(struct world *world)
{
    size_t share =
        world->limits.beliefs / (world->observers.count > 0 ? world->observers.count : 1);
    world->belief_share = share > BELIEF_SHARE_LEAST ? (uint32_t)share : BELIEF_SHARE_LEAST;
}

void world_commit(struct world *world)
{
    if (world->relations_changed)
        commit_relations(world);
    world->revision++;
    share_beliefs(world);
    subscriptions_commit(&world->subscriptions);
    occluders_commit(world);
    tiles_commit(&world->tiles, &world->walkable);
    trails_commit(world);
    bodies_commit(world);
    motion_commit(world);
    lights_commit(world);
    broad_phase_build(world);
}

void world_end_frame(struct world *world)
{
    if (!world->relations_changed)
        return;
    world->relations_changed = false;
    for (uint32_t slot = 0; slot < world->entities.count; slot++) {
        struct entity *entity = world_entity(world, slot);
        entity->changed = false;
        if (!entity->removed)
            continue;
        entity_free(entity);
        if (slot < world->first_free)
            world->first_free = slot;
    }
}

bool world_looks_misplaced(const struct world *world, struct error *warning)
{
    struct vec3 least, most;
    if (!scene_mesh_bounds(world->scene, &least, &most))
        return false;
    /* A level may be a few walls with no floor, so there is room round it. */
    struct vec3 size = vec3_sub(most, least), center = vec3_along(least, size, 0.5);
    double margin_m = 20;
    size_t outside = 0, count = world->entity_slots.count;
    array_for(entity, &world->entities) {
        struct vec3 offset = vec3_sub(entity->at, center);
        outside += entity_lives(entity) && (fabs(offset.x) > size.x / 2 + margin_m ||
                                            fabs(offset.y) > size.y / 2 + margin_m ||
                                            fabs(offset.z) > size.z / 2 + margin_m);
    }
    if (2 * outside <= count)
        return false;
    error_format(warning,
                 "%zu of %zu entities are outside the level, which spans (%.1f, %.1f, %.1f) to "
                 "(%.1f, %.1f, %.1f) in glTF metres; check the world's coordinates (%s) and the "
                 "level's scale",
                 outside, count, least.x, least.y, least.z, most.x, most.y, most.z,
                 coordinates_names[world->coordinates]);
    return true;
}
