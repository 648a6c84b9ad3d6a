#include "sim/senses/sight_batch.h"

#include "base/prefetch.h"
#include "sim/senses/sight_tuning.h"

/* One for each thread. */
struct sight_batch {
    ARRAY(struct sight_eye) eyes; /* by context */
    slot_array nearby;
    ARRAY(struct sight_target) targets;
    ARRAY(struct candidate) candidates;
    ARRAY(const struct sight_target *) seen; /* the targets that are not wholly hidden */
    slot_array places;                       /* by slot: its index among the targets of `placed` */
    const struct sight_eye *placed;          /* the eye that `places` was last filled for */
    ARRAY(struct sight_body) spread_bodies;  /* by target, for the eyes that have `spread` */
    struct sight_scratch *scratch;
};

static void batch_destroy(void *data)
{
    struct sight_batch *batch = data;
    array_free(&batch->eyes);
    array_free(&batch->nearby);
    array_free(&batch->targets);
    array_free(&batch->candidates);
    array_free(&batch->seen);
    array_free(&batch->places);
    array_free(&batch->spread_bodies);
    sight_scratch_destroy(batch->scratch);
    memory_free(batch);
}

static struct sight_batch *batch_of(struct sense_cache *cache)
{
    if (!cache->data) {
        struct sight_batch *batch = memory_alloc(1, sizeof *batch);
        batch->scratch = sight_scratch_create();
        *cache = (struct sense_cache){batch, batch_destroy};
    }
    return cache->data;
}

struct sector sight_sector(const struct sense_context *context)
{
    const struct sight_settings *sight = context->settings;
    const struct sight_limits *limits = &sight->limits[0];
    const struct entity *observer = context->observer;
    double eye_m = observer->has_eye ? vec3_length(observer->eye) : fabs(observer->eye_height_m);
    return (struct sector){.center = context->eye,
                           .axis = entity_look(observer),
                           .radius_m = greater(limits->range_m, limits->peripheral_range_m),
                           .cosine = limits->peripheral_range_m > 0
                                         ? lesser(limits->cos_half_angle, limits->cos_peripheral)
                                         : limits->cos_half_angle,
                           .close_m = sight->close_m > 0 ? sight->close_m + eye_m : 0};
}

void sight_gather(struct sense_context *context, slot_array *emitters)
{
    struct sector sector = sight_sector(context);
    broad_phase_within(&context->world->broad_phase, context->observer->sought_groups, &sector,
                       emitters);
}

static bool is_beyond(const struct sight_limits *limits, const struct sight_point *point)
{
    return (point->distance_m > limits->range_m || point->cosine < limits->cos_half_angle) &&
           (point->distance_m > limits->peripheral_range_m ||
            point->cosine < limits->cos_peripheral);
}

/* The strength that `judge` would give, or NaN if only `judge` can tell. `open` has a bit for each
 * point that nothing hides.
 *
 * This does the same arithmetic as `judge`, in the same order. It gives up unless each open point
 * is either inside the cone or outside even the wider limits that hysteresis allows, since the
 * answer would then depend on whether sight is active. */
static double sure_strength(const struct sense_context *context,
                            const struct broad_phase_body *body, unsigned open)
{
    const struct sight_settings *sight = context->settings;
    const struct sight_limits *limits = &sight->limits[0];
    if (context->observer->overrides.count > 0 || is_close(context, &body->at))
        return NAN;
    double sum = 0;
    for (; open; open &= open - 1) {
        struct vec3 offset = vec3_sub(body->sight.points[__builtin_ctz(open)], context->eye);
        struct sight_point point = {
            .distance_m = vec3_length(offset), .weight = 1, .transmittance = 1};
        point.cosine = vec3_dot(offset, entity_look(context->observer)) / point.distance_m;
        if (point.distance_m > sight->near_clip_m && point.distance_m <= limits->range_m &&
            point.cosine >= limits->cos_half_angle &&
            !is_cut_off(context->observer, limits, offset, point.distance_m))
            sum += value_of(sight, &point, point.cosine);
        else if (!is_beyond(&sight->limits[1], &point))
            return NAN;
    }
    return strength_of(context, body->visibility, sum / body->sight.count);
}

static bool is_ignored(const struct sense_context *context, const struct entity *emitter)
{
    return (emitter->muted && !entity_emits(emitter, context->name)) ||
           !observer_notices(context->world, context->observer, emitter->target);
}

/* Lists those of the nearby slots that the observer could see, and returns how many there are. */
static size_t list_targets(const struct sense_context *context, const uint32_t *slots,
                           size_t nearby, struct sight_target *targets)
{
    const struct world *world = context->world;
    size_t count = 0;
    const struct broad_phase_body *bodies = world->broad_phase.sight_bodies.items;
    uint32_t layers = ((const struct sight_settings *)context->settings)->detect_layers;
    uint32_t self = context->observer->target, rays = 0;
    bool by_team = context->observer->overrides.count == 0;
    for (size_t i = 0; i < nearby; i++) {
        const struct broad_phase_body *body = &bodies[slots[i]];
        if (!(body->layers & layers) || slots[i] == self ||
            (!(body->is_plain && by_team) && is_ignored(context, world_entity(world, slots[i]))))
            continue;
        targets[count++].body = &body->sight;
        rays += body->sight.count;
    }
    *context->rays += rays;
    return count;
}

/* The kernel's batch cannot ignore a list of owners, so such an observer casts its own rays. */
static bool casts_rays(const struct sense_context *context)
{
    return ((const struct sight_settings *)context->settings)->line_of_sight &&
           (context->world->bodies.ignoring.count == 0 ||
            !entity_ignored_owners(context->observer));
}

/* Runs the broad phase for each observer. Each eye's `count` is, for now, the number of slots that
 * it added to `nearby`. */
static void list_eyes(struct sight_batch *batch, struct sense_context *contexts, size_t count)
{
    struct sight_eye *eyes = array_reserve(&batch->eyes, count);
    slot_array *nearby = &batch->nearby;
    nearby->count = 0;
    for (size_t i = 0; i < count; i++) {
        struct sense_context *context = &contexts[i];
        const struct sight_settings *sight = context->settings;
        struct visibility_cache *cache =
            context->observer_cache ? context->observer_cache->data : NULL;
        if (cache)
            visibility_cache_prefetch(cache);
        eyes[i].at = context->eye;
        eyes[i].filter = (struct ray_filter){
            sight->obstruct_layers, {context->observer->id}, {NO_INDEX, NO_INDEX}};
        eyes[i].forgets = !context->observer_cache;
        eyes[i].cache = cache;
        size_t first = nearby->count;
        if (casts_rays(context))
            sight_gather(context, nearby);
        eyes[i].count = nearby->count - first;
    }
}

/* Gives each target a body of its own, with the points as this eye sees them. */
static void spread_targets(struct sight_batch *batch, const struct sense_context *context,
                           struct sight_eye *eye)
{
    struct sight_body *spread = array_reserve(&batch->spread_bodies, batch->nearby.count) +
                                (eye->targets - batch->targets.items);
    for (size_t i = 0; i < eye->count; i++) {
        const struct sight_body *body = eye->targets[i].body;
        const struct entity *emitter = world_entity(context->world, body->key);
        if (!sight_spreads(context->settings, emitter))
            continue;
        memcpy(&spread[i], body,
               offsetof(struct sight_body, points) + body->count * sizeof *body->points);
        sight_spread_points(context->settings, context->eye, emitter, spread[i].points);
        sight_body_finish(&spread[i]);
        eye->targets[i].body = &spread[i];
    }
}

/* A large body may show though all of its points are hidden, so `judge` must cast its own rays. */
static void reopen_large_targets(struct sight_batch *batch, const struct world *world)
{
    array_for(target, &batch->targets)
        if (world_entity(world, target->body->key)->is_large)
            target->open = target->translucent = 1;
}

static void aim_eyes(struct sight_batch *batch, const struct sense_context *contexts, size_t count)
{
    const struct broad_phase_body *bodies = contexts->world->broad_phase.sight_bodies.items;
    const uint32_t *slots = array_reserve(&batch->nearby, batch->nearby.count);
    struct sight_target *targets = array_reserve(&batch->targets, batch->nearby.count);
    for (size_t i = 0; i < batch->nearby.count; i++)
        __builtin_prefetch(&bodies[slots[i]]);
    for (size_t i = 0; i < count; i++) {
        struct sight_eye *eye = &batch->eyes.items[i];
        size_t nearby = eye->count;
        eye->targets = targets;
        eye->count = list_targets(&contexts[i], slots, nearby, targets);
        if (((const struct sight_settings *)contexts[i].settings)->spread > 0)
            spread_targets(batch, &contexts[i], eye);
        targets += eye->count;
        slots += nearby;
    }
    batch->targets.count = (size_t)(targets - batch->targets.items);
}

/* Lists the targets that are not wholly hidden. A sentinel past the last target ends the list. */
static void list_seen(struct sight_batch *batch, const struct broad_phase_body *bodies)
{
    const struct sight_target *target = batch->targets.items, *end = target + batch->targets.count;
    const struct sight_target **seen = array_reserve(&batch->seen, batch->targets.count + 1);
    size_t count = 0;
    for (; target < end; target++) {
        seen[count] = target;
        count += target->open != 0;
    }
    seen[count] = end;
    batch->seen.count = count;
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(&seen[i]->body->points[0]);
        __builtin_prefetch(&seen[i]->body->points[2]);
        __builtin_prefetch(&bodies[seen[i]->body->key].at);
    }
}

/* False if the target is surely not seen. */
static bool make_candidate(const struct sense_context *context, const struct sight_target *target,
                           struct candidate *candidate)
{
    uint32_t slot = target->body->key;
    const struct broad_phase_body *body = &context->world->broad_phase.sight_bodies.items[slot];
    const struct sight_settings *sight = context->settings;
    bool is_simple = body->stands_alone && sight->is_plain && !world_has_shadows(context->world) &&
                     !target->translucent;
    double strength = is_simple ? sure_strength(context, body, target->open) : NAN;
    *candidate =
        (struct candidate){slot, strength > 0 ? strength : 0, 1, body->sight.owners[0], &body->at};
    return strength != 0;
}

void sight_gather_batch(struct sense_context *contexts, size_t count)
{
    struct sight_batch *batch = batch_of(contexts->thread_cache);
    list_eyes(batch, contexts, count);
    aim_eyes(batch, contexts, count);
    scene_sight_all(contexts->world->scene, batch->scratch, batch->eyes.items, count);
    if (contexts->world->bodies.any_large)
        reopen_large_targets(batch, contexts->world);
    list_seen(batch, contexts->world->broad_phase.sight_bodies.items);
    const struct sight_target **seen = batch->seen.items;
    struct candidate *candidate = array_reserve(&batch->candidates, batch->seen.count);
    batch->placed = NULL;
    for (size_t i = 0; i < count; i++) {
        struct sense_context *context = &contexts[i];
        const struct sight_eye *eye = &batch->eyes.items[i];
        if (eye->cache)
            *context->observer_cache = (struct sense_cache){eye->cache, memory_free};
        context->batch_result = casts_rays(context) ? eye : NULL;
        context->candidates = candidate;
        while (*seen < eye->targets + eye->count)
            candidate += make_candidate(context, *seen++, candidate);
        context->candidate_count = (size_t)(candidate - context->candidates);
    }
}

const struct sight_target *sight_batch_result(const struct sense_context *context,
                                              const struct entity *emitter)
{
    const struct sight_eye *eye = context->batch_result;
    if (!eye)
        return NULL;
    struct sight_batch *batch = context->thread_cache->data;
    if (batch->placed != eye) {
        array_extend(&batch->places, context->world->entities.count);
        for (uint32_t i = 0; i < eye->count; i++)
            batch->places.items[eye->targets[i].body->key] = i;
        batch->placed = eye;
    }
    uint32_t slot = world_slot(context->world, emitter), place = batch->places.items[slot];
    return place < eye->count && eye->targets[place].body->key == slot ? &eye->targets[place]
                                                                       : NULL;
}
