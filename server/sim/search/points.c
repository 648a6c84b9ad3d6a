/* The map is summed in blocks of about a room's size. Each block offers one point: the place
 * nearest to its centre of likelihood that nobody sees now. The likeliest blocks are dealt out
 * first, each to the nearest member among those who have fewest. Every member's query deals the
 * same hands, so no two are sent to one place, and no state is needed. */
#include "sim/search/points.h"

#define BLOCK_M 4.0
#define STOREY_M 2.5
#define APART_M 3.0

enum {
    SEARCHERS_MAX = 64, /* the members past this many are dealt what the last of them is */
    BLOCK_TRIES = 4     /* a block that has this many places in view is about to be cleared */
};

struct search_block {
    double likelihood;
    struct vec3 center;
    uint32_t last_place; /* the start of a list through `previous_places` */
};

struct searcher {
    uint32_t slot;
    size_t dealt;
    bool believes;
};

struct dealer {
    const struct world *world;
    const struct search_map *map;
    struct watchers watchers;
    ARRAY(struct search_block) blocks;
    uint32_t *previous_places; /* by place: the one before it in its block, or NO_INDEX */
    double likelihood;
    ARRAY(struct vec3) chosen;
    struct searcher searchers[SEARCHERS_MAX];
    size_t searcher_count, asker;
};

static uint64_t block_key(struct vec3 at)
{
    uint64_t key = id_mix((uint64_t)(int64_t)floor(at.x / BLOCK_M));
    key = id_mix(key + (uint64_t)(int64_t)floor(at.z / BLOCK_M));
    return id_mix(key + (uint64_t)(int64_t)floor(at.y / STOREY_M + 0.5)) | 1;
}

static int likeliest_first(const void *first, const void *second)
{
    const struct search_block *a = first, *b = second;
    return a->likelihood != b->likelihood ? ORDER(b->likelihood, a->likelihood)
                                          : ORDER(a->last_place, b->last_place);
}

static void sum_blocks(struct dealer *dealer)
{
    struct id_map indices = {0};
    for (uint32_t i = 0; i < dealer->map->places.count; i++) {
        const struct search_place *place = &dealer->map->places.items[i];
        double likelihood = place_likelihood(place, &dealer->world->walkable);
        if (likelihood <= 0)
            continue;
        uint32_t index = id_map_find(&indices, block_key(place->at));
        if (index == NO_INDEX) {
            index = (uint32_t)dealer->blocks.count;
            id_map_put(&indices, block_key(place->at), index);
            array_push(&dealer->blocks, (struct search_block){.last_place = NO_INDEX});
        }
        struct search_block *block = &dealer->blocks.items[index];
        block->likelihood += likelihood;
        block->center = vec3_along(block->center, vec3_sub(place->at, block->center),
                                   likelihood / block->likelihood);
        dealer->previous_places[i] = block->last_place;
        block->last_place = i;
        dealer->likelihood += likelihood;
    }
    id_map_free(&indices);
    array_sort(&dealer->blocks, likeliest_first);
}

static bool is_apart(const struct dealer *dealer, struct vec3 at)
{
    array_for(other, &dealer->chosen)
        if (vec3_distance(*other, at) < APART_M)
            return false;
    return true;
}

/* Takes the place nearest to the block's centre off its list. NULL if none is left. */
static const struct search_place *take_central_place(struct dealer *dealer,
                                                     struct search_block *block)
{
    uint32_t *best = NULL;
    double best_m = INFINITY;
    for (uint32_t *link = &block->last_place; *link != NO_INDEX;
         link = &dealer->previous_places[*link]) {
        struct vec3 at = dealer->map->places.items[*link].at;
        double distance_m = vec3_distance(at, block->center);
        if (distance_m < best_m && is_apart(dealer, at)) {
            best_m = distance_m;
            best = link;
        }
    }
    if (!best)
        return NULL;
    const struct search_place *place = &dealer->map->places.items[*best];
    *best = dealer->previous_places[*best];
    return place;
}

static const struct search_place *hidden_place(struct dealer *dealer, struct search_block *block)
{
    for (int i = 0; i < BLOCK_TRIES; i++) {
        const struct search_place *place = take_central_place(dealer, block);
        if (!place || !watchers_see_body(&dealer->watchers, place->at))
            return place;
    }
    return NULL;
}

static void list_searchers(struct dealer *dealer, const struct search_context *context,
                           const struct search *search, uint32_t observer)
{
    const struct search_party *party = searches_party(context, search);
    uint32_t target = id_map_find(&dealer->world->entity_slots, search->target);
    for (size_t i = 0; i < party->count && dealer->searcher_count < SEARCHERS_MAX; i++) {
        uint32_t slot = context->searches->members.items[party->first + i];
        if (search_settings_of(dealer->world, slot)->speed_mps > 0)
            dealer->searchers[dealer->searcher_count++] = (struct searcher){
                slot, .believes = mind_find(&context->minds[slot], target) != NO_INDEX};
    }
    while (dealer->asker + 1 < dealer->searcher_count &&
           dealer->searchers[dealer->asker].slot != observer)
        dealer->asker++;
}

/* Members who know nothing of the target may not be searching, so they come after the others. */
static size_t next_searcher(const struct dealer *dealer, struct vec3 at, size_t wanted)
{
    size_t best = 0, best_turn = SIZE_MAX;
    double best_m = INFINITY;
    for (size_t i = 0; i < dealer->searcher_count; i++) {
        const struct searcher *searcher = &dealer->searchers[i];
        size_t turn = searcher->dealt + (searcher->believes ? 0 : wanted);
        double distance_m = vec3_distance(world_entity(dealer->world, searcher->slot)->at, at);
        if (searcher->dealt < wanted &&
            (turn < best_turn || (turn == best_turn && distance_m < best_m))) {
            best = i;
            best_turn = turn;
            best_m = distance_m;
        }
    }
    return best;
}

static void deal(struct dealer *dealer, size_t wanted, struct search_point *points)
{
    const struct searcher *asker = &dealer->searchers[dealer->asker];
    for (size_t i = 0; i < dealer->blocks.count && asker->dealt < wanted; i++) {
        struct search_block *block = &dealer->blocks.items[i];
        const struct search_place *place = hidden_place(dealer, block);
        if (!place)
            continue;
        array_push(&dealer->chosen, place->at);
        struct searcher *searcher = &dealer->searchers[next_searcher(dealer, place->at, wanted)];
        if (searcher == asker)
            points[asker->dealt] =
                (struct search_point){place->at, lesser(1, block->likelihood / dealer->likelihood)};
        searcher->dealt++;
    }
}

size_t search_choose_points(const struct search_context *context, const struct search *search,
                            uint32_t observer, size_t wanted, struct search_point *points)
{
    struct dealer dealer = {.world = context->senses->world, .map = &search->map};
    list_searchers(&dealer, context, search, observer);
    if (search->map.live_count == 0 || dealer.searcher_count == 0)
        return 0;
    search_gather_watchers(context, search, &dealer.watchers);
    dealer.previous_places = memory_alloc(search->map.places.count, sizeof(uint32_t));
    sum_blocks(&dealer);
    deal(&dealer, wanted, points);
    memory_free(dealer.previous_places);
    array_free(&dealer.blocks);
    array_free(&dealer.chosen);
    return dealer.searchers[dealer.asker].dealt;
}
