#include "sim/senses/glance.h"

_Static_assert((int)BODY_POINTS_MAX <= (int)SIGHT_POINTS_MAX, "a body is one target");

/* One for each thread. */
struct glance {
    ARRAY(struct sight_target) targets;
    slot_array places; /* by slot: where its target is, if that has its key */
    struct sight_scratch *scratch;
};

static void glance_destroy(void *data)
{
    struct glance *glance = data;
    array_free(&glance->targets);
    array_free(&glance->places);
    free(glance->scratch);
    free(glance);
}

/* The runner would drop these too, but only after their rays had been cast. */
static bool is_ignored(const struct probe *probe, const struct entity *emitter)
{
    const struct sight_settings *sight = probe->settings;
    const struct entity *observer = probe->observer;
    bool by_team = emitter->group != MIXED_GROUP && observer->overrides.count == 0;
    return !(emitter->layers & sight->detect_layers) || emitter->target == observer->target ||
           (emitter->muted && !entity_emits(emitter, probe->name)) ||
           (!by_team && !observer_notices(probe->world, observer, emitter->target));
}

static void list_targets(struct glance *glance, struct probe *probe, const slot_array *emitters)
{
    const struct world *world = probe->world;
    array_reserve(&glance->targets, emitters->count);
    array_extend(&glance->places, world->entities.count);
    uint32_t count = 0, rays = 0;
    array_for(slot, emitters) {
        const struct entity *emitter = world_entity(world, *slot);
        if (is_ignored(probe, emitter))
            continue;
        struct sight_target *target = &glance->targets.items[count];
        glance->places.items[*slot] = count++;
        target->key = *slot;
        target->count = (uint8_t)emitter->points.count;
        target->owners[0] = emitter->id;
        target->owners[1] = world_entity(world, emitter->target)->id;
        for (size_t i = 0; i < emitter->points.count; i++)
            target->points[i] = entity_point(emitter, i);
        rays += target->count;
    }
    glance->targets.count = count;
    *probe->rays += rays;
}

void glance_at(struct probe *probe, slot_array *emitters)
{
    if (!probe->thread_cache->data)
        *probe->thread_cache =
            (struct sense_cache){memory_alloc(1, sizeof(struct glance)), glance_destroy};
    struct glance *glance = probe->thread_cache->data;
    list_targets(glance, probe, emitters);

    const struct sight_settings *sight = probe->settings;
    struct ray_filter filter = {
        sight->obstruct_layers, {probe->observer->id}, {NO_INDEX, NO_INDEX}};
    struct sense_cache *kept = probe->observer_cache;
    struct eye_cache *cache = kept ? kept->data : NULL;
    scene_sight_all(probe->world->scene, kept ? &cache : NULL, &glance->scratch, probe->eye,
                    glance->targets.items, glance->targets.count, &filter);
    if (cache)
        *kept = (struct sense_cache){cache, free, eye_cache_size(cache)};

    size_t count = 0;
    array_for(target, &glance->targets) {
        emitters->items[count] = target->key;
        count += target->open != 0;
    }
    emitters->count = count;
    probe->gathered = glance;
}

const struct sight_target *glance_found(const struct probe *probe, const struct entity *emitter)
{
    const struct glance *glance = probe->gathered;
    if (!glance)
        return NULL;
    uint32_t slot = world_slot(probe->world, emitter), place = glance->places.items[slot];
    bool found = place < glance->targets.count && glance->targets.items[place].key == slot;
    return found ? &glance->targets.items[place] : NULL;
}
