#include "sim/senses/hearing/listening.h"

static void destroy_thread(void *untyped)
{
    struct hearing_thread *thread = untyped;
    router_free(&thread->router);
    array_free(&thread->listeners);
    array_free(&thread->near);
    array_free(&thread->masks);
    array_free(&thread->near_bits);
    memory_free(thread);
}

static void follow_world(struct hearing_thread *thread, const struct world *world)
{
    struct hearing_bounds bounds = {INFINITY, world->bodies.zone_reach_m};
    array_for(profile, &world->profiles.all) {
        const struct hearing_settings *hearing = profile_section(profile->resolved, &hearing_table);
        bounds.threshold_db = lesser(bounds.threshold_db, hearing->threshold_db);
        bounds.reach_m = greater(bounds.reach_m, volume_reach_m(hearing->range_m, hearing->box_m));
    }
    thread->bounds = bounds;
    thread->loudest_steady_db = -INFINITY;
    array_for(entry, &world->broad_phase.steady_sounds.added)
        thread->loudest_steady_db =
            greater(thread->loudest_steady_db, world_entity(world, entry->slot)->passive_db);
    array_extend(&thread->listeners, world->entities.count);
    thread->world = world;
    thread->revision = world->revision;
}

struct hearing_thread *hearing_thread_of(struct sense_cache *cache, const struct world *world)
{
    if (!cache->data)
        *cache =
            (struct sense_cache){memory_alloc(1, sizeof(struct hearing_thread)), destroy_thread};
    struct hearing_thread *thread = cache->data;
    if (thread->revision != world->revision)
        follow_world(thread, world);
    return thread;
}

struct hearing_listener *listener_of(struct hearing_thread *thread,
                                     const struct sense_context *context)
{
    const struct world *world = context->world;
    const struct entity *observer = context->observer;
    struct hearing_listener *listener = &thread->listeners.items[world_slot(world, observer)];
    if (listener->revision == world->revision)
        return listener;
    const struct hearing_settings *hearing = context->settings;
    listener->revision = world->revision;
    listener->ear = (struct ear){
        observer, context->eye, greater(hearing->threshold_db, observer->ambient_db),
        hearing->spread_m, hearing->routes == ROUTES_WALKABLE ? &listener->cell : NULL};
    listener->cell = CELL_NOT_FOUND_YET;
    listener->channel = NULL;
    listener->settings = hearing;
    listener->zone = sense_volume(context, context->eye, hearing->range_m, hearing->box_m);
    listener->has_masks = false;
    return listener;
}

void listener_gather_steady(const struct hearing_thread *thread,
                            const struct hearing_listener *listener, slot_array *sources)
{
    const struct volume *zone = &listener->zone;
    double reach_m = lesser(vec3_distance(zone->center, listener->ear.at) + zone->radius_m,
                            carry_m(thread->loudest_steady_db - listener->ear.needed_db));
    grid_near(&thread->world->broad_phase.steady_sounds, listener->ear.at, reach_m, sources);
}

static bool is_in_zone(const struct hearing_listener *listener, struct vec3 at)
{
    const struct volume *zone = &listener->zone;
    if (!zone->is_box && !zone->zone)
        return vec3_distance(zone->center, at) <= zone->radius_m;
    return volume_gap_m(zone, &(struct volume){at}) <= 0;
}

static bool carries(struct vec3 at, double loudness_db, const struct ear *ear)
{
    return vec3_distance(at, ear->at) < carry_m(loudness_db - ear->needed_db);
}

/* Of two that are equally loud, the one in the lower slot comes first. */
static void offer_mask(struct hearing_listener *listener, const struct entity *source,
                       double level_db)
{
    for (size_t i = 0; i < COUNT_OF(listener->masks); i++) {
        if (level_db <= listener->masks_db[i])
            continue;
        listener->masks[1] = listener->masks[0];
        listener->masks_db[1] = i == 0 ? listener->masks_db[0] : level_db;
        listener->masks[i] = source;
        listener->masks_db[i] = level_db;
        return;
    }
}

static void find_masks(struct hearing_thread *thread, struct hearing_listener *listener)
{
    const struct world *world = thread->world;
    listener->has_masks = true;
    listener->masks[0] = listener->masks[1] = NULL;
    listener->masks_db[0] = listener->masks_db[1] = listener->ear.needed_db;
    thread->masks.count = 0;
    listener_gather_steady(thread, listener, &thread->masks);
    slots_sort(&thread->masks);
    struct ear ear = listener->ear;
    struct sound_hint hint = {0};
    array_for(slot, &thread->masks) {
        const struct entity *source = world_entity(world, *slot);
        struct vec3 at = entity_eye(source);
        ear.needed_db = listener->masks_db[1];
        if (!makes_steady_sound(source) || !carries(at, source->passive_db, &ear) ||
            !is_in_zone(listener, at))
            continue;
        struct routed_sound *routed = router_steady(&thread->router, world, thread->bounds, source);
        offer_mask(listener, source,
                   router_find(&thread->router, world, routed, &ear, &hint)->level_db);
    }
}

/* All but the route. A steady sound names its source, since it does not mask itself. */
static struct reception begin_listening(struct hearing_thread *thread,
                                        struct hearing_listener *listener, struct vec3 at,
                                        const struct entity *steady_source)
{
    struct reception reception = {is_in_zone(listener, at), listener->ear.needed_db};
    if (!listener->settings->masking || !reception.in_zone)
        return reception;
    if (!listener->has_masks)
        find_masks(thread, listener);
    size_t loudest_other = steady_source && listener->masks[0] == steady_source;
    reception.needed_db = listener->masks_db[loudest_other];
    reception.mask = listener->masks[loudest_other];
    return reception;
}

struct reception listen_to_one_off(struct hearing_thread *thread, struct hearing_listener *listener,
                                   struct routed_sound *routed, struct sound_hint *hint)
{
    struct reception reception = begin_listening(thread, listener, routed->sound.at, NULL);
    struct ear ear = listener->ear;
    ear.needed_db = reception.needed_db;
    if (reception.in_zone && carries(routed->sound.at, routed->sound.loudness_db, &ear))
        reception.route = router_find(&thread->router, thread->world, routed, &ear, hint);
    return reception;
}

struct reception listen_to_steady(struct hearing_thread *thread, struct hearing_listener *listener,
                                  const struct entity *source, struct sound_hint *hint)
{
    struct vec3 at = entity_eye(source);
    struct reception reception = begin_listening(thread, listener, at, source);
    struct ear ear = listener->ear;
    ear.needed_db = reception.needed_db;
    if (reception.in_zone && carries(at, source->passive_db, &ear))
        reception.route = router_find(
            &thread->router, thread->world,
            router_steady(&thread->router, thread->world, thread->bounds, source), &ear, hint);
    return reception;
}
