#include "sim/senses/glance.h"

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
    return (emitter->muted && !entity_emits(emitter, probe->name)) ||
           !observer_notices(probe->world, probe->observer, emitter->target);
}

static void list_targets(struct glance *glance, struct probe *probe, const slot_array *emitters)
{
    const struct world *world = probe->world;
    const struct index_body *bodies = world->index.sight_bodies.items;
    struct sight_target *targets = array_reserve(&glance->targets, emitters->count);
    uint32_t layers = ((const struct sight_settings *)probe->settings)->detect_layers;
    uint32_t self = probe->observer->target, count = 0, rays = 0;
    bool by_team = probe->observer->overrides.count == 0;
    array_extend(&glance->places, world->entities.count);
    for (size_t i = 0, end = emitters->count; i < end; i++) {
        uint32_t slot = emitters->items[i];
        const struct index_body *body = &bodies[slot];
        if (!(body->layers & layers) || slot == self ||
            (!(body->is_plain && by_team) && is_ignored(probe, world_entity(world, slot))))
            continue;
        glance->places.items[slot] = count;
        targets[count++].body = &body->sight;
        rays += body->sight.count;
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
        emitters->items[count] = target->body->key;
        count += target->open != 0;
    }
    emitters->count = count;
    probe->gathered = glance;
    probe->filtered = true;
}

const struct sight_target *glance_found(const struct probe *probe, const struct entity *emitter)
{
    const struct glance *glance = probe->gathered;
    if (!glance)
        return NULL;
    uint32_t slot = world_slot(probe->world, emitter), place = glance->places.items[slot];
    bool found = place < glance->targets.count && glance->targets.items[place].body->key == slot;
    return found ? &glance->targets.items[place] : NULL;
}
