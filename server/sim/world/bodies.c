#include "sim/world/bodies.h"

#include "sim/world/world.h"

/* The axis is taken at least this far above the feet, so that a line from it is off the floor. */
#define AXIS_LOWEST_M 0.05
/* An eye that is drawn back stays this far from the wall, well outside the rays' tolerance. */
#define EYE_CLEARANCE_M 0.02

static struct ray_filter own_filter(const struct world *world, const struct entity *entity,
                                    uint32_t layers)
{
    return (struct ray_filter){.layers = layers,
                               .owners = {entity->id, world_entity(world, entity->target)->id},
                               .slots = {NO_INDEX, NO_INDEX},
                               .more_owners = entity_ignored_owners(entity)};
}

bool body_point_is_buried(const struct world *world, const struct entity *entity, struct vec3 point,
                          uint32_t layers)
{
    double height_m = vec3_dot(vec3_sub(point, entity->at), entity->up), transmittance;
    struct ray_filter filter = own_filter(world, entity, layers);
    scene_sight(world->scene, vec3_along(entity->at, entity->up, greater(height_m, AXIS_LOWEST_M)),
                &point, 1, &filter, &transmittance);
    return transmittance == 0;
}

static void find_buried_points(const struct world *world, struct entity *entity)
{
    entity->buried_points = 0;
    for (size_t i = 0; entity->has_side_points && i < entity->points.count; i++) {
        struct vec3 offset = entity->points.offsets[i];
        if ((offset.x != 0 || offset.z != 0) &&
            body_point_is_buried(world, entity, entity_point(entity, i), UINT32_MAX))
            entity->buried_points |= (uint8_t)(1U << i);
    }
}

static void draw_eye_back(const struct world *world, struct entity *entity, ray_hit_array *hits)
{
    entity->eye_lean = 1;
    if (!entity->has_eye || (entity->eye.x == 0 && entity->eye.z == 0))
        return;
    struct vec3 axis = vec3_along(entity->at, entity->up, entity->eye.y), eye = entity_eye(entity);
    struct ray_filter filter = own_filter(world, entity, UINT32_MAX);
    double length_m = vec3_distance(axis, eye);
    scene_ray_hits(world->scene, axis, eye, &filter, hits);
    array_for(hit, hits)
        if (hit->sight == 0)
            entity->eye_lean =
                lesser(entity->eye_lean, greater(0, hit->distance_m - EYE_CLEARANCE_M) / length_m);
}

static struct entity *entity_with_id(const struct world *world, uint64_t id)
{
    return world_entity(world, id_map_find(&world->entity_slots, id));
}

/* The list always ends with a 0. */
static void ignore_owner(struct world *world, struct entity *entity, uint64_t owner)
{
    if (entity->ignored_owners.count == 0) {
        array_push(&world->bodies.ignoring, world_slot(world, entity));
        array_push(&entity->ignored_owners, 0);
    }
    entity->ignored_owners.items[entity->ignored_owners.count - 1] = owner;
    array_push(&entity->ignored_owners, 0);
}

/* An entity looks through the occluders of all that represents it. */
static void ignore_parts(struct world *world)
{
    array_for(slot, &world->bodies.unusual) {
        const struct entity *part = world_entity(world, *slot);
        for (uint64_t whole = part->owns_occluders ? part->represents : 0; whole != 0;
             whole = entity_with_id(world, whole)->represents)
            ignore_owner(world, entity_with_id(world, whole), part->id);
    }
}

/* A rider looks through its vehicle, and all else that stands for the same target as that. */
static void ignore_vehicle(struct world *world, struct entity *rider)
{
    for (uint32_t slot = entity_with_id(world, rider->rides)->target; slot != NO_INDEX;
         slot = world_entity(world, slot)->next_emitter)
        if (world_entity(world, slot)->owns_occluders)
            ignore_owner(world, rider, world_entity(world, slot)->id);
}

static double zone_reach_m(const struct world *world, const struct entity *entity)
{
    double reach_m = 0;
    array_for(zone, &entity->zones) {
        const struct shape *shape = body_zone(world, entity, zone->sense);
        if (shape)
            reach_m =
                greater(reach_m, vec3_distance(entity->at, shape->center) + shape_reach_m(shape));
    }
    return reach_m;
}

static void list_unusual(struct world *world)
{
    struct bodies *bodies = &world->bodies;
    bodies->unusual.count = 0;
    bodies->changed = false;
    array_for(entity, &world->entities)
        if (entity_lives(entity) && body_is_unusual(entity))
            array_push(&bodies->unusual, world_slot(world, entity));
}

void bodies_commit(struct world *world)
{
    struct bodies *bodies = &world->bodies;
    if (bodies->changed || world->relations_changed)
        list_unusual(world);
    array_for(slot, &bodies->ignoring)
        world_entity(world, *slot)->ignored_owners.count = 0;
    bodies->ignoring.count = 0;
    bodies->any_large = bodies->any_disguised = false;
    bodies->zone_reach_m = 0;
    ignore_parts(world);
    ray_hit_array hits = {0};
    array_for(slot, &bodies->unusual) {
        struct entity *entity = world_entity(world, *slot);
        if (entity->rides != 0)
            ignore_vehicle(world, entity);
        find_buried_points(world, entity);
        draw_eye_back(world, entity, &hits);
        bodies->any_large |= entity->is_large;
        bodies->any_disguised |= is_set(entity->disguise_team);
        bodies->zone_reach_m = greater(bodies->zone_reach_m, zone_reach_m(world, entity));
    }
    array_free(&hits);
}

void bodies_free(struct bodies *bodies)
{
    array_free(&bodies->unusual);
    array_free(&bodies->ignoring);
}

static struct zone *zone_for(const struct entity *entity, const char *sense)
{
    array_for(zone, &entity->zones)
        if (strcmp(zone->sense, sense) == 0)
            return zone;
    return NULL;
}

const struct shape *body_zone(const struct world *world, const struct entity *observer,
                              const char *sense)
{
    const struct zone *zone = zone_for(observer, sense);
    const struct occluder *occluder =
        zone ? occluder_find(&world->occluders, zone->occluder) : NULL;
    return occluder && !occluder_awaits_mesh(occluder) ? &occluder->shape : NULL;
}

/* The sense that a field such as "zones.hearing" names, or NULL. */
static const char *zone_sense(const struct field *field)
{
    static const char prefix[] = "zones.";
    return strncmp(field->name, prefix, sizeof prefix - 1) == 0 ? field->name + sizeof prefix - 1
                                                                : NULL;
}

bool zones_check(const struct world *world, const struct entity *entity, const struct item *item,
                 struct error *error)
{
    size_t count = entity->zones.count;
    for (size_t i = 0; i < item->field_count; i++) {
        const char *sense = zone_sense(&item->fields[i]);
        if (!sense || zone_for(entity, sense))
            continue;
        if (!world_knows_sense(world, sense, error))
            return error_prefix(error, "zones: ");
        if (world_has_built_in_sense(world, sense) && strcmp(sense, "hearing") != 0)
            return error_set(error, "zones.%s: only hearing and custom senses have zones", sense);
        if (++count > ZONES_MAX)
            return error_set(error, "zones would name more than %d senses", ZONES_MAX);
    }
    return true;
}

void zone_set(struct entity *entity, const char *sense, uint64_t occluder)
{
    struct zone *old = zone_for(entity, sense);
    if (old) {
        size_t index = (size_t)(old - entity->zones.items);
        memory_free(old->sense);
        array_remove(&entity->zones, index);
    }
    if (occluder != 0)
        array_push(&entity->zones, (struct zone){memory_copy_text(sense), occluder});
}

void zones_store(struct entity *entity, const struct item *item)
{
    for (size_t i = 0; i < item->field_count; i++) {
        const char *sense = zone_sense(&item->fields[i]);
        uint64_t occluder;
        if (sense)
            zone_set(entity, sense, field_id(&item->fields[i], 0, &occluder) ? occluder : 0);
    }
}
