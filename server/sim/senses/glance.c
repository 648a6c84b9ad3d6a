#include "sim/senses/glance.h"

/* One for each thread. */
struct glance {
    ARRAY(struct sight_eye) eyes; /* by probe */
    ARRAY(struct sight_target) targets;
    ARRAY(struct lead) leads;
    ARRAY(const struct sight_target *) seen; /* by lead */
    slot_array places;                       /* by slot: its place among one eye's targets */
    const struct sight_eye *placed;          /* that eye */
    struct sight_scratch *scratch;
};

static void glance_destroy(void *data)
{
    struct glance *glance = data;
    array_free(&glance->eyes);
    array_free(&glance->targets);
    array_free(&glance->leads);
    array_free(&glance->seen);
    array_free(&glance->places);
    sight_scratch_destroy(glance->scratch);
    free(glance);
}

static struct glance *glance_of(struct sense_cache *cache)
{
    if (!cache->data) {
        struct glance *glance = memory_alloc(1, sizeof *glance);
        glance->scratch = sight_scratch_create();
        *cache = (struct sense_cache){glance, glance_destroy};
    }
    return cache->data;
}

static bool is_ignored(const struct probe *probe, const struct entity *emitter)
{
    return (emitter->muted && !entity_emits(emitter, probe->name)) ||
           !observer_notices(probe->world, probe->observer, emitter->target);
}

/* Appends the probe's candidates to the targets, and counts them. */
static size_t list_targets(struct glance *glance, struct probe *probe)
{
    const struct world *world = probe->world;
    probe->spare->count = 0;
    sight_gather(probe, probe->spare);
    const uint32_t *slots = probe->spare->items;
    size_t first = glance->targets.count, count = 0, candidates = probe->spare->count;
    struct sight_target *targets = array_reserve(&glance->targets, first + candidates) + first;
    const struct index_body *bodies = world->index.sight_bodies.items;
    uint32_t layers = ((const struct sight_settings *)probe->settings)->detect_layers;
    uint32_t self = probe->observer->target, rays = 0;
    bool by_team = probe->observer->overrides.count == 0;
    for (size_t i = 0; i < candidates; i++) {
        const struct index_body *body = &bodies[slots[i]];
        if (!(body->layers & layers) || slots[i] == self ||
            (!(body->is_plain && by_team) && is_ignored(probe, world_entity(world, slots[i]))))
            continue;
        targets[count++].body = &body->sight;
        rays += body->sight.count;
    }
    glance->targets.count += count;
    *probe->rays += rays;
    return count;
}

static void list_eyes(struct glance *glance, struct probe *probes, size_t count)
{
    struct sight_eye *eyes = array_reserve(&glance->eyes, count);
    glance->targets.count = 0;
    for (size_t i = 0; i < count; i++) {
        struct probe *probe = &probes[i];
        const struct sight_settings *sight = probe->settings;
        struct eye_cache *cache = probe->observer_cache ? probe->observer_cache->data : NULL;
        if (cache)
            eye_cache_fetch(cache);
        eyes[i].at = probe->eye;
        eyes[i].filter = (struct ray_filter){
            sight->obstruct_layers, {probe->observer->id}, {NO_INDEX, NO_INDEX}};
        eyes[i].forgets = !probe->observer_cache;
        eyes[i].cache = cache;
        eyes[i].count = sight->line_of_sight ? list_targets(glance, probe) : 0;
    }
    struct sight_target *targets = glance->targets.items;
    for (size_t i = 0; i < count; targets += eyes[i++].count)
        eyes[i].targets = targets;
}

/* Appends a lead for each of the eye's targets that is not wholly hidden. */
static void list_leads(struct glance *glance, struct probe *probe, const struct sight_eye *eye)
{
    const struct sight_target **seen = glance->seen.items;
    size_t count = 0;
    for (size_t i = 0; i < eye->count; i++) {
        seen[count] = &eye->targets[i];
        count += eye->targets[i].open != 0;
    }
    struct lead *leads = glance->leads.items + glance->leads.count;
    for (size_t i = 0; i < count; i++) {
        uint32_t slot = seen[i]->body->key;
        const struct index_body *body = &probe->world->index.sight_bodies.items[slot];
        bool is_sure = body->stands_alone && !seen[i]->tinted;
        leads[i] =
            (struct lead){slot, is_sure ? sight_sure_strength(probe, body, seen[i]->open) : 0};
    }
    glance->leads.count += count;
    probe->leads = leads;
    probe->lead_count = count;
    probe->surveyed = eye;
}

void glance_survey(struct probe *probes, size_t count)
{
    struct glance *glance = glance_of(probes->thread_cache);
    list_eyes(glance, probes, count);
    scene_sight_all(probes->world->scene, glance->scratch, glance->eyes.items, count);
    array_reserve(&glance->leads, glance->targets.count);
    array_reserve(&glance->seen, glance->targets.count);
    glance->leads.count = 0;
    glance->placed = NULL;
    for (size_t i = 0; i < count; i++) {
        const struct sight_eye *eye = &glance->eyes.items[i];
        if (eye->cache)
            *probes[i].observer_cache = (struct sense_cache){eye->cache, free};
        if (((const struct sight_settings *)probes[i].settings)->line_of_sight)
            list_leads(glance, &probes[i], eye);
    }
}

const struct sight_target *glance_found(const struct probe *probe, const struct entity *emitter)
{
    const struct sight_eye *eye = probe->surveyed;
    if (!eye)
        return NULL;
    struct glance *glance = probe->thread_cache->data;
    if (glance->placed != eye) {
        array_extend(&glance->places, probe->world->entities.count);
        for (uint32_t i = 0; i < eye->count; i++)
            glance->places.items[eye->targets[i].body->key] = i;
        glance->placed = eye;
    }
    uint32_t slot = world_slot(probe->world, emitter), place = glance->places.items[slot];
    return place < eye->count && eye->targets[place].body->key == slot ? &eye->targets[place]
                                                                       : NULL;
}
