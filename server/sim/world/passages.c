#include "sim/world/passages.h"

#include "sim/geometry/sound/loss.h"
#include "sim/world/world.h"

/* A door stops a person if it stands at this height, so a waist-high gate does too. */
#define WAIST_M 0.7

enum {
    DOOR_UNKNOWN,
    DOOR_OPEN,
    DOOR_SHUT
};

struct edge_points {
    struct vec3 from, via, to;
};

static struct edge_points points_of(const struct world *world, const struct walkable_cell *from,
                                    const struct walkable_edge *edge, double height_m)
{
    struct vec3 rise = {0, height_m, 0};
    return (struct edge_points){vec3_add(from->at, rise),
                                vec3_add(walkable_via(&world->walkable, from, edge), rise),
                                vec3_add(world->walkable.cells.items[edge->to].at, rise)};
}

/* A link may be of any length, so walkable_disturb would not find it from what moves onto it. */
static bool keeps_answers(const struct walkable_edge *edge)
{
    return edge->kind < WALKABLE_LINK;
}

static bool meets_door(const struct world *world, struct vec3 from, struct vec3 to)
{
    ray_hit_array hits = {0};
    scene_ray_hits(world->scene, from, passage_overshoot(from, to), &RAY_FILTER_ALL, &hits);
    bool meets = false;
    array_for(hit, &hits)
        meets |= world->occluders.all.items[hit->slot].movable &&
                 material_is_solid(&world->materials.all.items[hit->material].material);
    array_free(&hits);
    return meets;
}

bool passage_is_open(const struct world *world, const struct walkable_cell *from,
                     const struct walkable_edge *edge)
{
    unsigned door = atomic_load_explicit(&edge->door, memory_order_relaxed);
    if (door != DOOR_UNKNOWN)
        return door == DOOR_OPEN;
    if (edge->kind == WALKABLE_LINK_AGAINST)
        return false;
    /* The straight way may clip the door frame and so miss the door. */
    struct edge_points way = points_of(world, from, edge, WAIST_M);
    bool open = !meets_door(world, way.from, way.via) && !meets_door(world, way.via, way.to);
    if (keeps_answers(edge))
        atomic_store_explicit(&((struct walkable_edge *)edge)->door, open ? DOOR_OPEN : DOOR_SHUT,
                              memory_order_relaxed);
    return open;
}

static double loss_db(const struct world *world, struct vec3 from, struct vec3 to)
{
    return scene_sound_loss_within(world->scene, from, passage_overshoot(from, to), &RAY_FILTER_ALL,
                                   INFINITY, &(struct sound_hint){0});
}

unsigned passage_find_sound(const struct world *world, const struct walkable_cell *from,
                            const struct walkable_edge *edge)
{
    struct edge_points way = points_of(world, from, edge, PASSAGE_EAR_M);
    double straight_db = loss_db(world, way.from, way.to), bent_db = straight_db;
    if (straight_db > 0)
        bent_db = loss_db(world, way.from, way.via) + loss_db(world, way.via, way.to);
    double steps = ceil(lesser(straight_db, bent_db) * PASSAGE_STEPS_PER_DB);
    unsigned passage = PASSAGE_KNOWN | (bent_db < straight_db ? PASSAGE_BENDS : 0) |
                       (unsigned)lesser(steps, PASSAGE_LOSS);
    if (keeps_answers(edge))
        atomic_store_explicit(&((struct walkable_edge *)edge)->sound, (uint16_t)passage,
                              memory_order_relaxed);
    return passage;
}
