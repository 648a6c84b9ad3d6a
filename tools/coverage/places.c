#include "coverage/places.h"

#include "sim/world/world.h"

/* An island with nobody on it is kept if it has this share of the largest one's area. */
#define ISLAND_SHARE 0.1
#define STOREY_APART_M 2.0
#define HEIGHT_STEP_M 0.25

enum {
    STOREYS_MAX = 16,
    STOREY_MIN_PLACES = 4
};

struct surface_island {
    uint32_t parent;
    double area_m2;
    bool is_inhabited;
};

static struct surface_island *island_of(struct surface_island *islands, uint32_t cell)
{
    while (islands[cell].parent != cell)
        cell = islands[cell].parent = islands[islands[cell].parent].parent;
    return &islands[cell];
}

/* Returns the largest one's area. */
static double find_islands(const struct world *world, struct surface_island *islands)
{
    const struct walkable *surface = &world->walkable;
    for (uint32_t i = 0; i < surface->cells.count; i++)
        islands[i].parent = i;
    for (uint32_t i = 0; i < surface->cells.count; i++)
        array_for(edge, &surface->cells.items[i].edges)
            island_of(islands, i)->parent = island_of(islands, edge->to)->parent;
    double largest_m2 = 0;
    for (uint32_t i = 0; i < surface->cells.count; i++) {
        island_of(islands, i)->area_m2 += walkable_area_m2(&surface->cells.items[i]);
        largest_m2 = greater(largest_m2, island_of(islands, i)->area_m2);
    }
    array_for(entity, &world->entities) {
        uint32_t cell = entity_lives(entity) ? walkable_find(surface, entity->at) : NO_INDEX;
        if (cell != NO_INDEX)
            island_of(islands, cell)->is_inhabited = true;
    }
    return largest_m2;
}

static int place_order(const void *first, const void *second)
{
    const struct covered_place *a = first, *b = second;
    if (a->square != b->square)
        return ORDER(a->square, b->square);
    return a->at.y != b->at.y ? ORDER(a->at.y, b->at.y) : ORDER(a->samples, b->samples);
}

void places_list(const struct world *world, struct coverage *coverage)
{
    const struct walkable *surface = &world->walkable;
    struct surface_island *islands = memory_alloc(surface->cells.count, sizeof *islands);
    double least_m2 = ISLAND_SHARE * find_islands(world, islands);
    for (uint32_t i = 0; i < surface->cells.count; i++) {
        const struct walkable_cell *cell = &surface->cells.items[i];
        const struct surface_island *island = island_of(islands, i);
        if (cell->key != 0 && (island->is_inhabited || island->area_m2 >= least_m2))
            array_push(&coverage->places,
                       (struct covered_place){cell->at, walkable_square(cell), cell->samples, 0,
                                              INFINITY, INFINITY});
    }
    memory_free(islands);
    array_sort(&coverage->places, place_order);
}

/* --- Storeys --- */

struct height_count {
    double height_m;
    size_t count;
};

static int commonest_first(const void *first, const void *second)
{
    const struct height_count *a = first, *b = second;
    return a->count != b->count ? ORDER(b->count, a->count) : ORDER(a->height_m, b->height_m);
}

static int lowest_first(const void *a, const void *b)
{
    return ORDER(((const struct covered_storey *)a)->height_m,
                 ((const struct covered_storey *)b)->height_m);
}

static size_t nearest_storey(const struct coverage *coverage, double height_m, double *apart_m)
{
    size_t nearest = 0;
    *apart_m = INFINITY;
    for (size_t i = 0; i < coverage->storeys.count; i++) {
        if (fabs(coverage->storeys.items[i].height_m - height_m) < *apart_m) {
            *apart_m = fabs(coverage->storeys.items[i].height_m - height_m);
            nearest = i;
        }
    }
    return nearest;
}

static bool is_stacked(const struct coverage *coverage, const struct covered_place *place)
{
    const struct covered_place *first = coverage->places.items,
                               *end = first + coverage->places.count;
    return (place > first && place[-1].square == place->square &&
            (place[-1].samples & place->samples)) ||
           (place + 1 < end && place[1].square == place->square &&
            (place[1].samples & place->samples));
}

/* Storeys are at the commonest heights of the floor that has other floor above or below it. */
static void choose_heights(struct coverage *coverage, bool only_stacked)
{
    ARRAY(struct height_count) heights = {0};
    struct id_map indices = {0};
    array_reserve(&heights, 1);
    array_for(place, &coverage->places) {
        if (only_stacked && !is_stacked(coverage, place))
            continue;
        double steps = round(place->at.y / HEIGHT_STEP_M);
        uint64_t key = (uint64_t)(int64_t)steps * 2 + 1;
        if (id_map_find(&indices, key) == NO_INDEX) {
            id_map_put(&indices, key, (uint32_t)heights.count);
            array_push(&heights, (struct height_count){steps * HEIGHT_STEP_M + 0.0});
        }
        heights.items[id_map_find(&indices, key)].count++;
    }
    array_sort(&heights, commonest_first);
    array_for(height, &heights) {
        double apart_m;
        nearest_storey(coverage, height->height_m, &apart_m);
        if (only_stacked ? apart_m >= STOREY_APART_M && height->count >= STOREY_MIN_PLACES &&
                               coverage->storeys.count < STOREYS_MAX
                         : coverage->storeys.count == 0)
            array_push(&coverage->storeys, (struct covered_storey){height->height_m});
    }
    array_free(&heights);
    id_map_free(&indices);
}

void places_find_storeys(struct coverage *coverage)
{
    choose_heights(coverage, true);
    if (coverage->storeys.count == 0)
        choose_heights(coverage, false);
    array_sort(&coverage->storeys, lowest_first);
    array_for(place, &coverage->places) {
        place->storey = places_storey_at(coverage, place->at.y);
        struct covered_storey *storey = &coverage->storeys.items[place->storey];
        double area_m2 =
            __builtin_popcountll(place->samples) / (double)(SQUARE_SAMPLES * SQUARE_SAMPLES);
        storey->area_m2 += area_m2;
        storey->blind_m2 += isinf(place->longest_s) ? area_m2 : 0;
    }
}

size_t places_storey_at(const struct coverage *coverage, double height_m)
{
    double apart_m;
    return nearest_storey(coverage, height_m, &apart_m);
}
