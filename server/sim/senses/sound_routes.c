#include "sim/senses/sound_routes.h"

#include "base/exact_math.h"

typedef ARRAY(struct route_step) step_array;

/* What the search in hand knows of an opening. */
struct opening_visit {
    uint64_t search;
    double settled_loss_db;                 /* the least among the shorter routes to it */
    double queued_length_m, queued_loss_db; /* the shortest route queued to it */
};

struct router {
    uint64_t world_revision;
    struct id_map flood_indices; /* by sound key */
    ARRAY(step_array) floods;    /* their memory outlives a frame */
    size_t floods_used;

    uint64_t search;
    ARRAY(struct opening_visit) visits;
    step_array queue; /* a heap, the shortest first */
    slot_array near;

    /* By opening, made on demand: a bit for each other opening that a fixed wall cuts it off from.
     */
    uint64_t occluders_revision;
    ARRAY(uint64_t *) walled_off;
};

struct route_search {
    struct router *router;
    const struct world *world;
    const struct sound *sound;
    double quietest_db;
};

struct router *router_create(void)
{
    return memory_alloc(1, sizeof(struct router));
}

static void forget_walls(struct router *router)
{
    array_for(row, &router->walled_off)
        memory_free(*row);
    router->walled_off.count = 0;
}

void router_destroy(struct router *router)
{
    array_for(flood, &router->floods)
        array_free(flood);
    forget_walls(router);
    array_free(&router->floods);
    array_free(&router->visits);
    array_free(&router->queue);
    array_free(&router->near);
    array_free(&router->walled_off);
    id_map_free(&router->flood_indices);
    memory_free(router);
}

void router_forget(struct router *router, uint64_t key)
{
    uint32_t index = id_map_find(&router->flood_indices, key);
    router->floods_used -= index != NO_INDEX && index + 1 == router->floods_used;
    id_map_remove(&router->flood_indices, key);
}

double carry_m(double spare_db)
{
    return exact_exp(lesser(spare_db, 2000) * (LN_10 / 20));
}

static double level_db(const struct sound *sound, double length_m, double loss_db)
{
    return sound->loudness_db - exact_log(greater(1, length_m)) * (20 / LN_10) - loss_db;
}

struct ray_filter sound_filter(const struct world *world, const struct entity *source,
                               const struct entity *listener)
{
    struct ray_filter filter = RAY_FILTER_ALL;
    filter.owners[0] = listener ? listener->id : 0;
    filter.owners[1] = source ? source->id : 0;
    filter.owners[2] = source ? world_entity(world, source->target)->id : 0;
    return filter;
}

double opening_loss_db(const struct world *world, const struct opening *opening)
{
    const struct occluder *door = occluder_find(&world->occluders, opening->door);
    if (!door || !door->enabled)
        return OPENING_LOSS_DB;
    return OPENING_LOSS_DB +
           world->materials.all.items[door->shape.material].material.sound_loss_db;
}

static const struct opening *opening_at(const struct route_search *search, uint32_t index)
{
    return &search->world->occluders.openings.items[index];
}

/* The slot of something on a leg that ends at an opening, whose own door does not count. */
static uint32_t leg_obstacle(const struct route_search *search, struct vec3 from, uint32_t to,
                             struct ray_filter filter)
{
    filter.slots[1] = id_map_find(&search->world->occluders.slots, opening_at(search, to)->door);
    return scene_sound_obstacle(search->world->scene, from, opening_at(search, to)->at, &filter);
}

static bool openings_connect(const struct route_search *search, uint32_t from, uint32_t to)
{
    const struct occluders *occluders = &search->world->occluders;
    struct router *router = search->router;
    array_extend(&router->walled_off, occluders->openings.count);
    uint64_t **row = &router->walled_off.items[from], bit = UINT64_C(1) << to % 64;
    if (*row && (*row)[to / 64] & bit)
        return false;
    struct ray_filter filter = RAY_FILTER_ALL;
    filter.slots[0] = id_map_find(&occluders->slots, opening_at(search, from)->door);
    uint32_t obstacle = leg_obstacle(search, opening_at(search, from)->at, to, filter);
    if (obstacle != NO_INDEX && !occluders->all.items[obstacle].has_changed) {
        if (!*row)
            *row = memory_alloc(occluders->openings.count / 64 + 1, sizeof **row);
        (*row)[to / 64] |= bit;
    }
    return obstacle == NO_INDEX;
}

static bool comes_before(const struct route_step *a, const struct route_step *b)
{
    if (a->length_m != b->length_m)
        return a->length_m < b->length_m;
    if (a->loss_db != b->loss_db)
        return a->loss_db < b->loss_db;
    return a->opening != b->opening ? a->opening < b->opening : a->previous < b->previous;
}

static void enqueue(step_array *queue, struct route_step step)
{
    size_t at = queue->count;
    array_push(queue, step);
    for (; at > 0 && comes_before(&step, &queue->items[(at - 1) / 2]); at = (at - 1) / 2)
        queue->items[at] = queue->items[(at - 1) / 2];
    queue->items[at] = step;
}

static struct route_step dequeue(step_array *queue)
{
    struct route_step first = queue->items[0], moved = queue->items[--queue->count];
    size_t at = 0;
    for (size_t child = 1; child < queue->count; at = child, child = 2 * at + 1) {
        child += child + 1 < queue->count &&
                 comes_before(&queue->items[child + 1], &queue->items[child]);
        if (!comes_before(&queue->items[child], &moved))
            break;
        queue->items[at] = queue->items[child];
    }
    queue->items[at] = moved;
    return first;
}

static struct opening_visit *visit_of(struct router *router, uint32_t opening)
{
    struct opening_visit *visit = &router->visits.items[opening];
    if (visit->search != router->search)
        *visit = (struct opening_visit){router->search, INFINITY, INFINITY, INFINITY};
    return visit;
}

/* Queues each next step that can still be heard, from the sound itself if `from` is NULL. */
static void spread(const struct route_search *search, const struct route_step *from,
                   uint32_t from_index)
{
    struct router *router = search->router;
    const struct sound *sound = search->sound;
    struct route_step start = from ? *from : (struct route_step){.opening = NO_INDEX};
    struct vec3 origin = from ? opening_at(search, from->opening)->at : sound->at;
    double spare_db = sound->loudness_db - search->quietest_db - start.loss_db - OPENING_LOSS_DB;
    double reach_m = carry_m(spare_db) - start.length_m;
    if (spare_db <= 0 || reach_m <= 0)
        return;
    router->near.count = 0;
    grid_near(&search->world->occluders.opening_grid, origin, reach_m, &router->near);
    array_for(next, &router->near) {
        struct opening_visit *visit = visit_of(router, *next);
        if (start.loss_db + OPENING_LOSS_DB >= visit->settled_loss_db)
            continue;
        const struct opening *opening = opening_at(search, *next);
        struct route_step step = {*next, from_index,
                                  start.length_m + vec3_distance(origin, opening->at),
                                  start.loss_db + opening_loss_db(search->world, opening)};
        if (step.loss_db >= visit->settled_loss_db ||
            (step.length_m >= visit->queued_length_m && step.loss_db >= visit->queued_loss_db))
            continue;
        if (from ? !openings_connect(search, from->opening, *next)
                 : leg_obstacle(search, origin, *next,
                                sound_filter(search->world, sound->source, NULL)) != NO_INDEX)
            continue;
        if (step.length_m < visit->queued_length_m) {
            visit->queued_length_m = step.length_m;
            visit->queued_loss_db = step.loss_db;
        }
        enqueue(&router->queue, step);
    }
}

static void flood(const struct route_search *search, step_array *steps)
{
    struct router *router = search->router;
    router->search++;
    array_extend(&router->visits, search->world->occluders.openings.count);
    steps->count = 0;
    spread(search, NULL, NO_INDEX);
    while (router->queue.count > 0) {
        struct route_step step = dequeue(&router->queue);
        struct opening_visit *visit = visit_of(router, step.opening);
        if (step.loss_db >= visit->settled_loss_db)
            continue;
        visit->settled_loss_db = step.loss_db;
        step.damping = carry_m(step.loss_db);
        array_push(steps, step);
        spread(search, &step, (uint32_t)steps->count - 1);
    }
}

static const step_array *flood_of(const struct route_search *search)
{
    struct router *router = search->router;
    if (router->occluders_revision != search->world->occluders.revision)
        forget_walls(router);
    router->occluders_revision = search->world->occluders.revision;
    if (router->world_revision != search->world->revision) {
        id_map_clear(&router->flood_indices);
        router->floods_used = 0;
    }
    router->world_revision = search->world->revision;
    uint32_t index = id_map_find(&router->flood_indices, search->sound->key);
    if (index == NO_INDEX) {
        index = (uint32_t)router->floods_used++;
        array_extend(&router->floods, router->floods_used);
        id_map_put(&router->flood_indices, search->sound->key, index);
        flood(search, &router->floods.items[index]);
    }
    return &router->floods.items[index];
}

struct route router_find(struct router *router, const struct world *world,
                         const struct sound *sound, const struct entity *listener,
                         double quietest_db, double needed_db)
{
    struct vec3 ear = entity_eye(listener);
    struct ray_filter filter = sound_filter(world, sound->source, listener);
    struct route best = {.length_m = vec3_distance(sound->at, ear),
                         .loss_db = scene_sound_loss_db(world->scene, sound->at, ear, &filter)};
    best.level_db = level_db(sound, best.length_m, best.loss_db);
    if (best.loss_db <= OPENING_LOSS_DB || world->occluders.openings.count == 0)
        return best;

    struct route_search search = {router, world, sound, quietest_db};
    const step_array *steps = flood_of(&search);
    double to_beat = carry_m(sound->loudness_db - greater(best.level_db, needed_db));
    array_for(step, steps) {
        double length_m =
            step->length_m + vec3_distance(opening_at(&search, step->opening)->at, ear);
        double faintness = greater(1, length_m) * step->damping;
        if (faintness >= to_beat || leg_obstacle(&search, ear, step->opening,
                                                 sound_filter(world, NULL, listener)) != NO_INDEX)
            continue;
        to_beat = faintness;
        best = (struct route){level_db(sound, length_m, step->loss_db), length_m, step->loss_db,
                              steps->items, step};
    }
    return best;
}
