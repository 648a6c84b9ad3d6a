#include "sim/senses/glance.h"

#include "base/prefetch.h"

/* One for each thread. */
struct glance {
    ARRAY(struct sight_eye) eyes; /* by probe */
    slot_array candidates;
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
    array_free(&glance->candidates);
    array_free(&glance->targets);
    array_free(&glance->leads);
    array_free(&glance->seen);
    array_free(&glance->places);
    sight_scratch_destroy(glance->scratch);
    memory_free(glance);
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

/* Makes targets of the candidates that the probe may see, and counts them. */
static size_t list_targets(const struct probe *probe, const uint32_t *slots, size_t candidates,
                           struct sight_target *targets)
{
    const struct world *world = probe->world;
    size_t count = 0;
    const struct broad_phase_body *bodies = world->broad_phase.sight_bodies.items;
    uint32_t layers = ((const struct sight_settings *)probe->settings)->detect_layers;
    uint32_t self = probe->observer->target, rays = 0;
    bool by_team = probe->observer->overrides.count == 0;
    for (size_t i = 0; i < candidates; i++) {
        const struct broad_phase_body *body = &bodies[slots[i]];
        if (!(body->layers & layers) || slots[i] == self ||
            (!(body->is_plain && by_team) && is_ignored(probe, world_entity(world, slots[i]))))
            continue;
        targets[count++].body = &body->sight;
        rays += body->sight.count;
    }
    *probe->rays += rays;
    return count;
}

static bool casts_rays(const struct probe *probe)
{
    return ((const struct sight_settings *)probe->settings)->line_of_sight;
}

/* Leaves the number of its candidates in each eye. */
static void list_eyes(struct glance *glance, struct probe *probes, size_t count)
{
    struct sight_eye *eyes = array_reserve(&glance->eyes, count);
    slot_array *candidates = &glance->candidates;
    candidates->count = 0;
    for (size_t i = 0; i < count; i++) {
        struct probe *probe = &probes[i];
        const struct sight_settings *sight = probe->settings;
        struct visibility_cache *cache = probe->observer_cache ? probe->observer_cache->data : NULL;
        if (cache)
            visibility_cache_prefetch(cache);
        eyes[i].at = probe->eye;
        eyes[i].filter = (struct ray_filter){
            sight->obstruct_layers, {probe->observer->id}, {NO_INDEX, NO_INDEX}};
        eyes[i].forgets = !probe->observer_cache;
        eyes[i].cache = cache;
        size_t first = candidates->count;
        if (casts_rays(probe))
            sight_gather(probe, candidates);
        eyes[i].count = candidates->count - first;
    }
}

static void aim_eyes(struct glance *glance, const struct probe *probes, size_t count)
{
    const struct broad_phase_body *bodies = probes->world->broad_phase.sight_bodies.items;
    const uint32_t *slots = array_reserve(&glance->candidates, glance->candidates.count);
    struct sight_target *targets = array_reserve(&glance->targets, glance->candidates.count);
    for (size_t i = 0; i < glance->candidates.count; i++)
        __builtin_prefetch(&bodies[slots[i]]);
    for (size_t i = 0; i < count; i++) {
        struct sight_eye *eye = &glance->eyes.items[i];
        size_t candidates = eye->count;
        eye->targets = targets;
        eye->count = list_targets(&probes[i], slots, candidates, targets);
        targets += eye->count;
        slots += candidates;
    }
    glance->targets.count = (size_t)(targets - glance->targets.items);
}

/* Lists the targets that are not wholly hidden, ending with one that is no eye's. */
static void list_seen(struct glance *glance, const struct broad_phase_body *bodies)
{
    const struct sight_target *target = glance->targets.items,
                              *end = target + glance->targets.count;
    const struct sight_target **seen = array_reserve(&glance->seen, glance->targets.count + 1);
    size_t count = 0;
    for (; target < end; target++) {
        seen[count] = target;
        count += target->open != 0;
    }
    seen[count] = end;
    glance->seen.count = count;
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(&seen[i]->body->points[0]);
        __builtin_prefetch(&seen[i]->body->points[2]);
        __builtin_prefetch(&bodies[seen[i]->body->key].at);
    }
}

/* False if the target is surely not seen. */
static bool lead_to(const struct probe *probe, const struct sight_target *target, struct lead *lead)
{
    uint32_t slot = target->body->key;
    const struct broad_phase_body *body = &probe->world->broad_phase.sight_bodies.items[slot];
    bool is_simple = body->stands_alone && !target->translucent;
    double strength = is_simple ? sight_sure_strength(probe, body, target->open) : NAN;
    *lead = (struct lead){slot, strength > 0 ? strength : 0};
    return strength != 0;
}

void glance_survey(struct probe *probes, size_t count)
{
    struct glance *glance = glance_of(probes->thread_cache);
    list_eyes(glance, probes, count);
    aim_eyes(glance, probes, count);
    scene_sight_all(probes->world->scene, glance->scratch, glance->eyes.items, count);
    list_seen(glance, probes->world->broad_phase.sight_bodies.items);
    const struct sight_target **seen = glance->seen.items;
    struct lead *lead = array_reserve(&glance->leads, glance->seen.count);
    glance->placed = NULL;
    for (size_t i = 0; i < count; i++) {
        struct probe *probe = &probes[i];
        const struct sight_eye *eye = &glance->eyes.items[i];
        if (eye->cache)
            *probe->observer_cache = (struct sense_cache){eye->cache, free};
        probe->surveyed = casts_rays(probe) ? eye : NULL;
        probe->leads = lead;
        while (*seen < eye->targets + eye->count)
            lead += lead_to(probe, *seen++, lead);
        probe->lead_count = (size_t)(lead - probe->leads);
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
