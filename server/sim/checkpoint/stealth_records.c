/* Lights, and what bodies and disguises have besides an entity's own fields, in a checkpoint. Each
 * record is written only where it is in use, after the entities that it names. */
#include "sim/checkpoint/records.h"

static struct entity *entity_in(struct checkpoint_loader *loader, uint32_t slot)
{
    return loaded_entity(loader, slot) ? world_entity(&loader->sim->world, slot) : NULL;
}

struct stored_body {
    uint32_t slot;
    const char *stance;
    uint8_t from_stance;
    bool may_mislead;
    uint64_t clue_serial;
};

#define BODY(name, member, ...) COLUMN(name, struct stored_body, member, __VA_ARGS__)

static const struct column body_columns[] = {
    BODY("slot", slot, U32, SLOT),
    BODY("stance", stance, TEXT, ANY),
    BODY("from_stance", from_stance, U8, 0, 7),
    BODY("may_mislead", may_mislead, BOOL, ANY),
    BODY("clue_serial", clue_serial, U64, ANY),
};

static bool is_whole(struct vec3 optional)
{
    return !is_set(optional.x) || vec3_is_finite(optional);
}

static bool load_body(struct checkpoint_loader *loader, void *record)
{
    const struct stored_body *body = record;
    struct entity *entity = entity_in(loader, body->slot);
    if (!entity ||
        (body->stance && body->stance[0] &&
         !stance_find(&loader->sim->world, body->stance, &entity->stance, loader->error)))
        return false;
    entity->from_stance = body->from_stance;
    entity->may_mislead |= body->may_mislead;
    entity->clue.serial = body->clue_serial;
    return true;
}

bool check_bodies(struct checkpoint_loader *loader)
{
    struct world *world = &loader->sim->world;
    array_for(entity, &world->entities) {
        struct entity *vehicle = NULL;
        entity->stance_name = NULL;
        if (entity->rides != 0 &&
            !world_find(world, "rides", entity->rides, &vehicle, loader->error))
            return false;
        if (vehicle)
            vehicle->is_ridden = true;
        if (!is_whole(entity->eye) || !is_whole(entity->size_m) ||
            (entity->has_look && !(fabs(vec3_length(entity->look) - 1) < 1e-6)))
            return inconsistent(loader, "an impossible body");
    }
    return true;
}

struct stored_zone {
    uint32_t slot;
    struct zone zone;
};

static const struct column zone_columns[] = {
    COLUMN("slot", struct stored_zone, slot, U32, SLOT),
    COLUMN("sense", struct stored_zone, zone.sense, TEXT, ANY),
    COLUMN("occluder", struct stored_zone, zone.occluder, U64, ANY),
};

static bool load_zone(struct checkpoint_loader *loader, void *record)
{
    const struct stored_zone *stored = record;
    struct entity *entity = entity_in(loader, stored->slot);
    if (!entity)
        return false;
    if (!stored->zone.sense || entity->zones.count == ZONES_MAX)
        return inconsistent(loader, "an impossible zone");
    zone_set(entity, stored->zone.sense, stored->zone.occluder);
    return true;
}

struct stored_motion {
    uint32_t slot;
    struct motion motion;
};

#define MOTION(name, member, ...) COLUMN(name, struct stored_motion, motion.member, __VA_ARGS__)

static const struct column motion_columns[] = {
    COLUMN("slot", struct stored_motion, slot, U32, SLOT),
    MOTION("at", at, VEC3, PLACE),
    MOTION("speed_mps", speed_mps, DOUBLE, 0, 1000),
    MOTION("step_m", step_m, DOUBLE, 0, 1e7),
    MOTION("step_us", step_us, I64, 0, TIME_LIMIT_US),
    MOTION("run_us", run_us, I64, 0, TIME_LIMIT_US),
    MOTION("measured_us", measured_us, I64, MOMENT),
    MOTION("moved_us", moved_us, I64, MOMENT),
};

static bool load_motion(struct checkpoint_loader *loader, void *record)
{
    const struct stored_motion *stored = record;
    struct entity *entity = entity_in(loader, stored->slot);
    if (!entity)
        return false;
    if (stored->motion.measured_us > loader->sim->world.time_us ||
        stored->motion.moved_us > stored->motion.measured_us)
        return inconsistent(loader, "motion from the future");
    entity->motion = stored->motion;
    entity->motion.is_known = true;
    return true;
}

static const struct column light_columns[] = {
    COLUMN("id", struct light, id, U64, ANY),
    COLUMN("name", struct light, name, TEXT, ANY),
    COLUMN("owner", struct light, owner, U64, ANY),
    COLUMN("at", struct light, at, VEC3, PLACE, true),
    COLUMN("facing", struct light, facing, VEC3, DIRECTION, true),
    COLUMN("range_m", struct light, range_m, DOUBLE, 0, 1e5, true),
    COLUMN("intensity", struct light, intensity, DOUBLE, 0, 1e6),
    COLUMN("half_angle_deg", struct light, half_angle_deg, DOUBLE, 0, 180),
    COLUMN("enabled", struct light, enabled, BOOL, ANY),
};

static bool load_light(struct checkpoint_loader *loader, void *record)
{
    const struct light *light = record;
    if (light->id == 0 || !is_whole(light->at) || !is_whole(light->facing))
        return inconsistent(loader, "an impossible light");
    return light_put(&loader->sim->world, *light, loader->error);
}

static const struct column impression_columns[] = {
    COLUMN("observer", struct impression, observer, U32, SLOT),
    COLUMN("target", struct impression, target, U32, SLOT),
    COLUMN("knows", struct impression, knows, BOOL, ANY),
    COLUMN("team", struct impression, team, U32, 0, TEAM_MAX),
    COLUMN("until_us", struct impression, until_us, I64, MOMENT),
};

static bool load_impression(struct checkpoint_loader *loader, void *record)
{
    const struct impression *impression = record;
    if (!loaded_entity(loader, impression->observer) || !loaded_entity(loader, impression->target))
        return false;
    impression_put(&loader->sim->world.impressions, *impression);
    return true;
}

static const struct record_kind body_kind =
    RECORD_KIND("body", struct stored_body, body_columns, load_body);
static const struct record_kind zone_kind =
    RECORD_KIND("zone", struct stored_zone, zone_columns, load_zone);
static const struct record_kind motion_kind =
    RECORD_KIND("motion", struct stored_motion, motion_columns, load_motion);

static const struct record_kind light_kind =
    RECORD_KIND("light", struct light, light_columns, load_light);
static const struct record_kind impression_kind =
    RECORD_KIND("impression", struct impression, impression_columns, load_impression);

static void save_body(const struct world *world, uint32_t slot, struct archive_writer *writer)
{
    const struct entity *entity = world_entity(world, slot);
    const char *stance = entity->stance != 0 ? world->stances.items[entity->stance - 1].name : NULL;
    if (stance || entity->may_mislead)
        archive_write(writer, &body_kind.type,
                      &(struct stored_body){slot, stance, entity->from_stance, entity->may_mislead,
                                            entity->clue.serial});
    array_for(zone, &entity->zones)
        archive_write(writer, &zone_kind.type, &(struct stored_zone){slot, *zone});
    if (entity->motion.is_known)
        archive_write(writer, &motion_kind.type, &(struct stored_motion){slot, entity->motion});
}

void save_stealth(const struct world *world, struct archive_writer *writer)
{
    for (uint32_t slot = 0; slot < world->entities.count; slot++)
        if (entity_lives(world_entity(world, slot)))
            save_body(world, slot, writer);

    array_for(light, &world->lights.all)
        archive_write(writer, &light_kind.type, light);
    array_for(impression, &world->impressions.all)
        archive_write(writer, &impression_kind.type, impression);
}

const struct record_kind *const stealth_records[] = {&motion_kind, &body_kind,       &zone_kind,
                                                     &light_kind,  &impression_kind, NULL};
