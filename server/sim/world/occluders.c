#include "sim/world/occluders.h"

#include "sim/geometry/hull.h"
#include "sim/world/surface.h"
#include "sim/world/world.h"

#include <inttypes.h>

struct occluder *occluder_find(const struct occluders *occluders, uint64_t id)
{
    uint32_t slot = id_map_find(&occluders->slots, id);
    return slot == NO_INDEX ? NULL : &occluders->all.items[slot];
}

static void map_surfaces(const struct materials *materials, const struct placed_model *placed)
{
    for (size_t i = 0, count = model_surface_count(placed->model); i < count; i++)
        placed->surface_materials[i] =
            materials_for_surface(materials, model_surface(placed->model, i));
}

static const uint16_t *use_model(struct world *world, struct model *model)
{
    struct occluders *occluders = &world->occluders;
    uint32_t index = id_map_find(&occluders->model_indices, (uintptr_t)model);
    if (index == NO_INDEX) {
        index = (uint32_t)occluders->models.count;
        struct placed_model placed = {model_retain(model),
                                      memory_alloc(model_surface_count(model), sizeof(uint16_t))};
        map_surfaces(&world->materials, &placed);
        array_push(&occluders->models, placed);
        id_map_put(&occluders->model_indices, (uintptr_t)model, index);
    }
    occluders->models.items[index].users++;
    return occluders->models.items[index].surface_materials;
}

static void leave_model(struct occluders *occluders, struct model *model)
{
    uint32_t index = id_map_find(&occluders->model_indices, (uintptr_t)model);
    struct placed_model *placed = &occluders->models.items[index];
    if (--placed->users > 0)
        return;
    memory_free(placed->surface_materials);
    *placed = occluders->models.items[--occluders->models.count];
    id_map_put(&occluders->model_indices, (uintptr_t)placed->model, index);
    id_map_remove(&occluders->model_indices, (uintptr_t)model);
    model_release(model);
}

/* Overwrites a slot, with a zeroed occluder to empty it. */
static void replace(struct world *world, uint32_t slot, struct occluder fresh)
{
    struct occluders *occluders = &world->occluders;
    struct occluder old = occluders->all.items[slot];
    if (fresh.name != old.name) {
        fresh.name = memory_copy_text(fresh.name);
        memory_free(old.name);
    }
    fresh.shape.surface_materials = fresh.shape.model ? use_model(world, fresh.shape.model) : NULL;
    fresh.has_changed = old.id != 0 || fresh.movable;
    occluders->edits++;
    surface_note_occluder(world, &old, &fresh);
    occluders->revision += old.id != 0 && !old.has_changed;
    occluders->all.items[slot] = fresh;
    if (fresh.enabled && !occluder_awaits_mesh(&fresh))
        scene_put(world->scene, slot, &fresh.shape);
    else
        scene_remove(world->scene, slot);
    if (old.shape.model)
        leave_model(occluders, old.shape.model);
    if (old.shape.hull != fresh.shape.hull)
        hull_destroy(old.shape.hull);
}

void occluder_put(struct world *world, struct occluder occluder)
{
    struct occluders *occluders = &world->occluders;
    uint32_t slot = id_map_find(&occluders->slots, occluder.id);
    if (slot == NO_INDEX) {
        slot = occluders->free_slots.count > 0
                   ? occluders->free_slots.items[--occluders->free_slots.count]
                   : (uint32_t)occluders->all.count;
        array_extend(&occluders->all, slot + 1);
        world->unchecked.surface |= occluders->slots.count == 0;
        if (occluders->openings.count > 0 && !occluder.movable)
            array_push(&world->unchecked.occluders, slot);
        id_map_put(&occluders->slots, occluder.id, slot);
    }
    uint32_t owner = id_map_find(&world->entity_slots, occluder.shape.owner);
    if (owner != NO_INDEX)
        world_entity(world, owner)->owns_occluders = true;
    replace(world, slot, occluder);
}

#define ROW(key, member, ...) SETTING_AS(key, struct occluder_settings, member, __VA_ARGS__)

static const struct setting rows[] = {
    ROW("id", occluder.id, ID, 0, 1, 0, "The game's own id for it.", .flags = SETTING_REQUIRED),
    ROW("name", occluder.name, TEXT, 0, 0, 256, "What explanations call it."),
    ROW("box.center", occluder.shape.center, POSITION, 0, 0, 0, "The middle of a box."),
    ROW("box.size", occluder.shape.size, SIZE, 0, 0, 0, "The whole extents of a box.",
        .flags = SETTING_OPTIONAL),
    ROW("box.rotation", occluder.shape.rotation, ROTATION, 0, 0, 0, "How a box is turned."),
    ROW("sphere.center", occluder.shape.center, POSITION, 0, 0, 0, "The middle of a sphere."),
    ROW("sphere.radius_m", occluder.shape.radius_m, NUMBER, 0, 0, COORDINATE_LIMIT_M,
        "The radius of a sphere.", .flags = SETTING_OPTIONAL | SETTING_ABOVE),
    ROW("capsule.center", occluder.shape.center, POSITION, 0, 0, 0, "The middle of a capsule."),
    ROW("capsule.radius_m", occluder.shape.radius_m, NUMBER, 0, 0, COORDINATE_LIMIT_M,
        "The radius of a capsule.", .flags = SETTING_OPTIONAL | SETTING_ABOVE),
    ROW("capsule.height_m", occluder.shape.height_m, NUMBER, 0, 0, COORDINATE_LIMIT_M,
        "The whole height of a capsule, with its caps.", .flags = SETTING_OPTIONAL | SETTING_ABOVE),
    ROW("capsule.rotation", occluder.shape.rotation, ROTATION, 0, 0, 0,
        "How a capsule is turned from upright."),
    ROW("cylinder.center", occluder.shape.center, POSITION, 0, 0, 0, "The middle of a cylinder."),
    ROW("cylinder.radius_m", occluder.shape.radius_m, NUMBER, 0, 0, COORDINATE_LIMIT_M,
        "The radius of a cylinder.", .flags = SETTING_OPTIONAL | SETTING_ABOVE),
    ROW("cylinder.height_m", occluder.shape.height_m, NUMBER, 0, 0, COORDINATE_LIMIT_M,
        "The whole height of a cylinder.", .flags = SETTING_OPTIONAL | SETTING_ABOVE),
    ROW("cylinder.rotation", occluder.shape.rotation, ROTATION, 0, 0, 0,
        "How a cylinder is turned from upright."),
    ROW("hull.points", hull_points, POSITIONS, 0, 0, HULL_POINTS_MAX,
        "The points that a convex hull wraps, about its own origin."),
    ROW("hull.at", occluder.shape.center, POSITION, 0, 0, 0, "Where a hull's origin goes."),
    ROW("hull.rotation", occluder.shape.rotation, ROTATION, 0, 0, 0, "How a hull is turned."),
    ROW("hull.scale", occluder.shape.size, SCALE, 1, 0, 0, "How a hull is stretched."),
    ROW("mesh.id", mesh, ID, 0, 1, 0, "The uploaded mesh or level to place."),
    ROW("mesh.at", occluder.shape.center, POSITION, 0, 0, 0, "Where a mesh's origin goes."),
    ROW("mesh.rotation", occluder.shape.rotation, ROTATION, 0, 0, 0, "How a mesh is turned."),
    ROW("mesh.scale", occluder.shape.size, SCALE, 1, 0, 0, "How a mesh is stretched."),
    ROW("material", material, TEXT, 0, 0, NAME_MAX_BYTES,
        "Its material; for a mesh, that of surfaces that nothing else gives one."),
    ROW("owner", occluder.shape.owner, ID, 0, 0, 0, "Rays from or to this entity ignore it."),
    ROW("enabled", occluder.enabled, BOOL, true, 0, 1, "Whether it is in the way."),
    ROW("movable", occluder.movable, BOOL, false, 0, 1,
        "A door: baking leaves it out, and where it stands it stops a search."),
};

const struct settings_table occluder_table = SETTINGS_TABLE("", struct occluder_settings, rows);

static const char *const shape_prefixes[] = {
    [SHAPE_BOX] = "box.",         [SHAPE_SPHERE] = "sphere.",     [SHAPE_MESH] = "mesh.",
    [SHAPE_CAPSULE] = "capsule.", [SHAPE_CYLINDER] = "cylinder.", [SHAPE_HULL] = "hull."};

#define SHAPE_CHOICES "box, sphere, capsule, cylinder, hull and mesh"

/* The shape that the item's fields speak of. Naming another than the present one starts afresh. */
static bool choose_shape(const struct item *item, bool is_new, struct shape *shape,
                         struct error *error)
{
    unsigned named = 0;
    for (size_t i = 0; i < item->field_count; i++)
        for (unsigned kind = 0; kind < COUNT_OF(shape_prefixes); kind++)
            if (!strncmp(item->fields[i].name, shape_prefixes[kind], strlen(shape_prefixes[kind])))
                named |= 1U << kind;
    if ((named & (named - 1)) != 0 || (named == 0 && is_new))
        return error_set(error, is_new ? "it is new, and needs exactly one of " SHAPE_CHOICES
                                       : "it can be only one of " SHAPE_CHOICES);
    if (named == 0 || (!is_new && named == 1U << shape->kind))
        return true;
    enum shape_kind kind = (enum shape_kind)__builtin_ctz(named);
    double size = kind == SHAPE_BOX ? NAN : 1;
    bool has_axis = kind == SHAPE_CAPSULE || kind == SHAPE_CYLINDER;
    *shape = (struct shape){.kind = kind,
                            .rotation = {.w = 1},
                            .size = {size, size, size},
                            .radius_m = kind == SHAPE_SPHERE || has_axis ? NAN : 0,
                            .height_m = has_axis ? NAN : 0,
                            .material = shape->material,
                            .owner = shape->owner};
    return true;
}

/* The size that the shape cannot do without, after its prefix, or NULL if it has them all. */
static const char *missing_field(const struct shape *shape)
{
    if (!is_set(shape->size.x))
        return "size";
    if (!is_set(shape->radius_m))
        return "radius_m";
    if (!is_set(shape->height_m))
        return "height_m";
    return NULL;
}

bool shape_set_hull(struct shape *shape, const struct field *points, enum coordinates coordinates,
                    struct error *error)
{
    struct vec3 *converted = memory_alloc(points->count, sizeof *converted);
    for (size_t i = 0; i < points->count; i++)
        converted[i] = coordinates_position_in(coordinates, vec3_from(points->numbers + 3 * i));
    /* A game that sends the same points again with each move does not pay for a new hull. */
    if (!shape->hull || shape->hull->points.count != points->count ||
        memcmp(shape->hull->points.items, converted, points->count * sizeof *converted) != 0)
        shape->hull = hull_build(converted, points->count);
    memory_free(converted);
    return shape->hull ||
           error_set(error, "it needs hull.points, with at least three that are not on one line");
}

static bool complete_shape(const struct world *world, const struct item *item,
                           struct occluder_settings *edited, struct error *error)
{
    struct shape *shape = &edited->occluder.shape;
    const struct occluder *old = occluder_find(&world->occluders, edited->occluder.id);
    struct entity *owner;
    if (edited->mesh != 0 && !item->model)
        return error_set(error, "mesh.id is %" PRIu64 ", but no such mesh was uploaded",
                         edited->mesh);
    if (edited->mesh != 0)
        shape->model = item->model;
    if (edited->mesh != 0 || shape->kind != SHAPE_MESH)
        edited->occluder.mesh_id = edited->mesh;
    if (missing_field(shape))
        return error_set(error, "it needs %s%s", shape_prefixes[shape->kind], missing_field(shape));
    if (occluder_awaits_mesh(&edited->occluder) && !(old && occluder_awaits_mesh(old)))
        return error_set(error, "it needs mesh.id");
    if (edited->material &&
        !materials_find(&world->materials, edited->material[0] ? edited->material : "default",
                        &shape->material, error))
        return false;
    return shape->owner == 0 || world_find(world, "owner", shape->owner, &owner, error);
}

static bool apply_occluder(struct world *world, const struct item *item, struct error *error)
{
    const struct occluder *old = occluder_find(&world->occluders, item_id(item));
    struct occluder_settings edited = {.occluder = old ? *old : (struct occluder){.enabled = true}};
    struct error shape_error;
    bool has_shape = choose_shape(item, !old, &edited.occluder.shape, &shape_error);
    /* A misspelt key is the likelier cause of a missing shape, so it is reported first. */
    if (!settings_apply(&occluder_verb.schema, item->fields, item->field_count, world->coordinates,
                        &edited, error))
        return false;
    if (!has_shape)
        return error_set(error, "%s", shape_error.message);
    if (!complete_shape(world, item, &edited, error) ||
        (!old &&
         !within_limit(world->occluders.slots.count, world->limits.occluders, "occluders", error)))
        return false;
    struct shape *shape = &edited.occluder.shape;
    if (shape->kind == SHAPE_HULL && (edited.hull_points.name || !shape->hull) &&
        !shape_set_hull(shape, &edited.hull_points, world->coordinates, error))
        return false;
    if (!surface_follow_occluder(world, &edited.occluder, error))
        return false;
    occluder_put(world, edited.occluder);
    return true;
}

const struct world_verb occluder_verb = {
    {"occluder",
     "Creates a solid or a placed mesh, or sets the fields given.",
     {&occluder_table},
     VERB_DEFINES("id")},
    STAGE_CHANGE,
    apply_occluder};

static const struct settings_table removal_table = {
    .prefix = "", .rows = rows, .count = 1, .size = sizeof(struct occluder_settings)};

static bool apply_remove(struct world *world, const struct item *item, struct error *error)
{
    struct occluders *occluders = &world->occluders;
    struct occluder_settings removal;
    if (!world_read(world, &remove_occluder_verb.schema, item, &removal, error))
        return false;
    uint64_t id = removal.occluder.id;
    uint32_t slot = id_map_find(&occluders->slots, id);
    if (slot == NO_INDEX)
        return error_set(error, "there is no such occluder");
    if (occluders->all.items[slot].is_door)
        array_for(opening, &occluders->openings)
            if (opening->door == id)
                opening->door = 0;
    replace(world, slot, (struct occluder){0});
    id_map_remove(&occluders->slots, id);
    array_push(&occluders->free_slots, slot);
    return true;
}

const struct world_verb remove_occluder_verb = {
    {"remove_occluder", "Removes an occluder.", {&removal_table}, VERB_REMOVES("occluder")},
    STAGE_CHANGE,
    apply_remove};

void occluders_disown(struct world *world, uint64_t owner)
{
    array_for(occluder, &world->occluders.all) {
        if (occluder->shape.owner != owner)
            continue;
        struct occluder edited = *occluder;
        edited.shape.owner = 0;
        occluder_put(world, edited);
    }
}

static void remap_meshes(struct world *world)
{
    struct occluders *occluders = &world->occluders;
    array_for(placed, &occluders->models)
        map_surfaces(&world->materials, placed);
    for (uint32_t slot = 0; slot < occluders->all.count; slot++)
        if (occluders->all.items[slot].enabled && occluders->all.items[slot].shape.model)
            scene_put(world->scene, slot, &occluders->all.items[slot].shape);
}

void occluders_commit(struct world *world)
{
    struct occluders *occluders = &world->occluders;
    occluders->revision += world->materials.changed || occluders->openings_changed;
    occluders->edits += world->materials.changed || occluders->openings_changed;
    if (world->materials.changed) {
        remap_meshes(world);
        surface_note_materials(world);
    }
    if (occluders->openings_changed) {
        grid_clear(&occluders->opening_grid);
        for (uint32_t i = 0; i < occluders->openings.count; i++)
            grid_add(&occluders->opening_grid, i, occluders->openings.items[i].at, 0);
        grid_build(&occluders->opening_grid);
    }
    world->materials.changed = occluders->openings_changed = false;
    scene_commit(world->scene);
}

void occluders_free(struct occluders *occluders)
{
    array_for(occluder, &occluders->all) {
        memory_free(occluder->name);
        hull_destroy(occluder->shape.hull);
    }
    array_for(placed, &occluders->models) {
        model_release(placed->model);
        memory_free(placed->surface_materials);
    }
    array_free(&occluders->all);
    array_free(&occluders->free_slots);
    array_free(&occluders->models);
    array_free(&occluders->openings);
    id_map_free(&occluders->slots);
    id_map_free(&occluders->model_indices);
    grid_free(&occluders->opening_grid);
}

const char *ray_hit_name(const struct world *world, const struct ray_hit *ray_hit,
                         struct arena *arena)
{
    const struct occluder *occluder = &world->occluders.all.items[ray_hit->slot];
    if (ray_hit->object[0])
        return ray_hit->object;
    if (occluder->name && occluder->name[0])
        return occluder->name;
    /* Scenarios place their level under the highest id. */
    if (occluder->id == UINT64_MAX)
        return "the level";
    return arena_format(arena, "occluder %" PRIu64, occluder->id);
}
