#include "engine/inspect/snapshot.h"

#include "base/coordinates.h"
#include "base/json_writer.h"
#include "engine/inspect/fan.h"
#include "engine/inspect/search_maps.h"
#include "engine/inspect/surface.h"
#include "sim/geometry/hull.h"

#include <sodium.h>

enum {
    SNAPSHOT_VERSION = 1,
    LIST_BYTES_MAX = 3 << 20, /* for each list; what does not fit is counted as omitted */
    SOUNDS_MAX = 2000,
    INSTANT_SHOWN_US = 1200000,
    TRAIL_MARKS_SHOWN = 8192, /* the newest */
    BELIEFS_SHOWN = 3,
    FOCUS_BELIEFS_SHOWN = 32,
    FAN_RAYS_MAX = 192,
    SHARED_FAN_RAYS = 1152 /* divided among the observers other than the focus */
};

struct snapshot {
    const struct world_view *world_view;
    const struct snapshot_request *request;
    byte_array *json;
    belief_view_array beliefs;
    size_t list_start, omitted;
};

static void open_list(struct snapshot *snapshot, const char *key)
{
    write_open(snapshot->json, key, '[');
    snapshot->list_start = snapshot->json->count;
}

static bool has_room(struct snapshot *snapshot)
{
    bool room = snapshot->json->count - snapshot->list_start < LIST_BYTES_MAX;
    snapshot->omitted += !room;
    return room;
}

static bool has_room_for(struct snapshot *snapshot, uint64_t entity)
{
    return entity == snapshot->request->focus || entity == snapshot->request->target ||
           has_room(snapshot);
}

static void write_entity(byte_array *json, const struct entity_view *entity)
{
    write_id(json, "id", entity->id);
    write_text(json, "name", entity->name);
    write_number(json, "team", entity->team, 0);
    write_vector(json, "at", entity->at);
    write_vector(json, "facing", entity->facing);
    if (!vec3_equal(entity->look, entity->facing))
        write_vector(json, "look", entity->look);
    if (entity->down)
        write_bool(json, "down", true);
    if (entity->clue > 0)
        write_number(json, "clue", entity->clue, 3);
    if (!isnan(entity->disguise_team))
        write_number(json, "disguise_team", entity->disguise_team, 0);
}

static bool more_pressing(const struct belief_view *a, const struct belief_view *b)
{
    if (a->hostile != b->hostile)
        return a->hostile;
    return a->confidence != b->confidence ? a->confidence > b->confidence : a->target < b->target;
}

/* Picks the few that are shown without sorting the many that are not. */
static void write_beliefs(byte_array *json, belief_view_array *beliefs, size_t most)
{
    write_open(json, "beliefs", '[');
    for (; most > 0 && beliefs->count > 0; most--) {
        struct belief_view *best = beliefs->items;
        array_for(belief, beliefs)
            if (more_pressing(belief, best))
                best = belief;
        write_open(json, NULL, '{');
        write_id(json, "target", best->target);
        write_number(json, "confidence", best->confidence, 3);
        write_text(json, "state", state_names[best->state]);
        write_bool(json, "seen", best->seen);
        if (best->cause)
            write_text(json, "cause", best->cause);
        if (best->place != 0)
            write_number(json, "place", best->place, 0);
        if (best->is_clue)
            write_bool(json, "clue", true);
        write_vector(json, "position", best->position);
        write_close(json, '}');
        *best = beliefs->items[--beliefs->count];
    }
    write_close(json, ']');
}

static size_t fan_ray_count(const struct snapshot_request *request, uint64_t observer)
{
    if (observer == request->focus)
        return FAN_RAYS_MAX;
    for (size_t i = 0; i < request->fan_count; i++)
        if (request->fans[i] == observer)
            return (size_t)lesser(FAN_RAYS_MAX, (double)SHARED_FAN_RAYS / request->fan_count);
    return 0;
}

static void write_light_on(struct snapshot *snapshot, uint32_t slot)
{
    if (world_view_ambient_light(snapshot->world_view) < 1)
        write_number(snapshot->json, "light", world_view_light(snapshot->world_view, slot), 3);
}

static void write_observer(struct snapshot *snapshot, uint32_t slot,
                           const struct observer_view *observer)
{
    byte_array *json = snapshot->json;
    bool is_focus = observer->entity.id == snapshot->request->focus;
    write_open(json, NULL, '{');
    write_entity(json, &observer->entity);
    write_light_on(snapshot, slot);
    if (observer->alert > 0)
        write_number(json, "alert", observer->alert, 3);
    write_text(json, "profile", observer->profile);
    write_text(json, "awareness", awareness_names[observer->awareness]);
    write_bool(json, "dormant", observer->dormant);
    write_number(json, "detect", observer->detect, 3);
    write_vector(json, "eye", observer->eye);
    write_number(json, "range_m", observer->sight_range_m, 3);
    write_number(json, "half_angle_deg", observer->sight_half_angle_deg, 3);
    world_view_beliefs(snapshot->world_view, slot, EVERY_STATE, &snapshot->beliefs);
    write_beliefs(json, &snapshot->beliefs, is_focus ? FOCUS_BELIEFS_SHOWN : BELIEFS_SHOWN);
    size_t ray_count = fan_ray_count(snapshot->request, observer->entity.id);
    if (ray_count > 0 && observer->sight_range_m > 0 && !observer->dormant)
        fan_write(snapshot->world_view, observer, ray_count, json);
    write_close(json, '}');
}

static void write_entities(struct snapshot *snapshot)
{
    const struct world_view *world_view = snapshot->world_view;
    struct observer_view observer;
    open_list(snapshot, "observers");
    for (uint32_t slot = 0; slot < world_view_slot_count(world_view); slot++)
        if (world_view_observer(world_view, slot, &observer) &&
            has_room_for(snapshot, observer.entity.id))
            write_observer(snapshot, slot, &observer);
    write_close(snapshot->json, ']');

    open_list(snapshot, "others");
    for (uint32_t slot = 0; slot < world_view_slot_count(world_view); slot++) {
        struct entity_view entity;
        if (world_view_observer(world_view, slot, &observer) ||
            !world_view_entity(world_view, slot, &entity) || !has_room_for(snapshot, entity.id))
            continue;
        write_open(snapshot->json, NULL, '{');
        write_entity(snapshot->json, &entity);
        write_light_on(snapshot, slot);
        write_close(snapshot->json, '}');
    }
    write_close(snapshot->json, ']');
}

/* Sizes keep six places, since a mesh's scale multiplies every error. */
static void write_precisely(byte_array *json, const char *key, const double *values, size_t count)
{
    write_open(json, key, '[');
    for (size_t i = 0; i < count; i++)
        write_number(json, NULL, values[i], 6);
    write_close(json, ']');
}

/* The viewer draws a hull from its points. Of a large one it gets only those that reach furthest in
 * 26 directions. */
static void write_hull(byte_array *json, const struct hull *hull)
{
    enum {
        DIRECTIONS = 27
    };
    const struct vec3 *points = hull->points.items;
    bool is_small = hull->points.count <= 2 * DIRECTIONS;
    write_open(json, "points", '[');
    for (int i = 0; i < (is_small ? (int)hull->points.count : DIRECTIONS); i++) {
        int x = i % 3 - 1, y = i / 3 % 3 - 1, z = i / 9 - 1;
        struct vec3 way = {x, y, z}, best = points[i];
        for (size_t j = 0; !is_small && j < hull->points.count; j++)
            best = vec3_dot(points[j], way) > vec3_dot(best, way) ? points[j] : best;
        write_precisely(json, NULL, (double[]){best.x, best.y, best.z}, 3);
    }
    write_close(json, ']');
}

static void write_occluder(byte_array *json, const struct occluder_view *occluder)
{
    static const char *const kinds[] = {
        [SHAPE_BOX] = "box",         [SHAPE_SPHERE] = "sphere",     [SHAPE_MESH] = "mesh",
        [SHAPE_CAPSULE] = "capsule", [SHAPE_CYLINDER] = "cylinder", [SHAPE_HULL] = "hull"};
    const struct shape *shape = &occluder->shape;
    struct quat turn = shape->rotation;
    struct vec3 size = shape->kind == SHAPE_SPHERE ? (struct vec3){0} : shape->size;
    write_open(json, NULL, '{');
    write_text(json, "name", occluder->name);
    write_bool(json, "enabled", occluder->enabled);
    write_number(json, "sight", occluder->sight, 3);
    write_text(json, "kind", kinds[shape->kind]);
    write_vector(json, "center", shape->center);
    write_precisely(json, "rotation", (double[]){turn.x, turn.y, turn.z, turn.w}, 4);
    write_precisely(json, "size", (double[]){size.x, size.y, size.z}, 3);
    write_number(json, "radius_m", shape->radius_m, 3);
    if (shape->height_m > 0)
        write_number(json, "height_m", shape->height_m, 3);
    if (shape->hull)
        write_hull(json, shape->hull);
    if (shape->kind == SHAPE_MESH) {
        char hex[2 * MODEL_HASH_BYTES + 1];
        write_text(json, "hash",
                   sodium_bin2hex(hex, sizeof hex, model_hash(shape->model), MODEL_HASH_BYTES));
    }
    write_close(json, '}');
}

static void write_scenery(struct snapshot *snapshot)
{
    struct occluder_view occluder;
    open_list(snapshot, "occluders");
    for (uint32_t slot = 0; slot < world_view_occluder_count(snapshot->world_view); slot++)
        if (world_view_occluder(snapshot->world_view, slot, &occluder) && has_room(snapshot))
            write_occluder(snapshot->json, &occluder);
    write_close(snapshot->json, ']');

    struct opening_view opening;
    open_list(snapshot, "openings");
    for (size_t i = 0; world_view_opening(snapshot->world_view, i, &opening); i++)
        if (has_room(snapshot))
            write_vector(snapshot->json, NULL, opening.at);
    write_close(snapshot->json, ']');
    surface_write(snapshot->world_view, snapshot->json);
}

static void write_lights(struct snapshot *snapshot)
{
    byte_array *json = snapshot->json;
    struct light_view light;
    write_number(json, "ambient_light", world_view_ambient_light(snapshot->world_view), 3);
    open_list(snapshot, "lights");
    for (size_t i = 0; world_view_lamp(snapshot->world_view, i, &light); i++) {
        if (!has_room(snapshot))
            continue;
        write_open(json, NULL, '{');
        write_id(json, "id", light.id);
        write_text(json, "name", light.name);
        write_bool(json, "enabled", light.enabled);
        write_number(json, "intensity", light.intensity, 3);
        if (!isnan(light.at.x)) {
            write_vector(json, "at", light.at);
            write_number(json, "range_m", light.range_m, 3);
        }
        if (!isnan(light.facing.x)) {
            write_vector(json, "facing", light.facing);
            write_number(json, "half_angle_deg", light.half_angle_deg, 3);
        }
        write_close(json, '}');
    }
    write_close(json, ']');
}

static void write_sounds(struct snapshot *snapshot)
{
    byte_array *json = snapshot->json;
    int64_t now_us = world_view_time_us(snapshot->world_view);
    struct sound_view sound;
    open_list(snapshot, "sounds");
    for (size_t i = 0; world_view_sound(snapshot->world_view, i, &sound); i++) {
        bool matters =
            i < SOUNDS_MAX || !sound.listener || sound.listener == snapshot->request->focus;
        if (!matters || !has_room(snapshot))
            continue;
        write_open(json, NULL, '{');
        write_number(json, "age_s", (double)(now_us - sound.time_us) / 1e6, 3);
        write_id(json, "listener", sound.listener);
        write_number(json, "level_db", sound.level_db, 1);
        write_open(json, "route", '[');
        for (size_t point = 0; point < sound.point_count; point++)
            write_vector(json, NULL, sound.points[point]);
        write_close(json, ']');
        write_close(json, '}');
    }
    write_close(json, ']');
}

static void write_instant(byte_array *json, const struct instant_view *instant, int64_t age_us)
{
    write_open(json, NULL, '{');
    write_number(json, "age_s", (double)age_us / 1e6, 3);
    write_text(json, "sense", instant->sense);
    write_id(json, "observer", instant->observer);
    write_id(json, "target", instant->target);
    write_vector(json, "from", instant->from);
    write_vector(json, "to", instant->to);
    write_close(json, '}');
}

/* Sounds have a list of their own, and a command comes from nowhere. */
static void write_instants(struct snapshot *snapshot)
{
    const struct world_view *world_view = snapshot->world_view;
    int64_t now_us = world_view_time_us(world_view);
    struct instant_view instant;
    open_list(snapshot, "instants");
    for (uint32_t slot = 0; slot < world_view_slot_count(world_view); slot++)
        for (size_t i = 0; world_view_instant(world_view, slot, i, &instant); i++)
            if (now_us - instant.time_us <= INSTANT_SHOWN_US &&
                strcmp(instant.sense, "hearing") != 0 &&
                strcmp(instant.sense, CAUSE_COMMAND) != 0 && has_room(snapshot))
                write_instant(snapshot->json, &instant, now_us - instant.time_us);
    write_close(snapshot->json, ']');
}

static void write_trails(struct snapshot *snapshot)
{
    byte_array *json = snapshot->json;
    struct trail_view mark;
    open_list(snapshot, "trails");
    for (size_t i = 0; i < TRAIL_MARKS_SHOWN && world_view_trail(snapshot->world_view, i, &mark);
         i++) {
        write_open(json, NULL, '{');
        write_text(json, "sense", mark.sense);
        write_vector(json, "at", mark.at);
        write_number(json, "radius_m", mark.radius_m, 3);
        write_number(json, "strength", mark.strength, 3);
        write_close(json, '}');
    }
    write_close(json, ']');
}

static void write_axes(byte_array *json, enum coordinates coordinates)
{
    static const struct vec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    write_open(json, "axes", '[');
    for (size_t i = 0; i < COUNT_OF(axes); i++)
        write_vector(json, NULL, coordinates_position_out(coordinates, axes[i]));
    write_close(json, ']');
}

void snapshot_write(const struct world_view *world_view, const struct snapshot_request *request,
                    byte_array *json)
{
    struct snapshot snapshot = {.world_view = world_view, .request = request, .json = json};
    array_push(json, '{');
    write_number(json, "version", SNAPSHOT_VERSION, 0);
    write_number(json, "time_s", (double)world_view_time_us(world_view) / 1e6, 6);
    write_axes(json, world_view_coordinates(world_view));
    write_entities(&snapshot);
    write_scenery(&snapshot);
    write_lights(&snapshot);
    write_sounds(&snapshot);
    write_instants(&snapshot);
    write_trails(&snapshot);
    search_maps_write(world_view, request->focus, json);
    write_number(json, "omitted", (double)snapshot.omitted, 0);
    write_close(json, '}');
    array_free(&snapshot.beliefs);
}
