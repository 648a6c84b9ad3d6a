#include "sim/senses/sight_batch.h"

#include "base/prefetch.h"

/* One for each thread. */
struct sight_batch {
    ARRAY(struct sight_eye) eyes; /* by context */
    slot_array nearby;
    ARRAY(struct sight_target) targets;
    ARRAY(struct candidate) candidates;
    ARRAY(const struct sight_target *) seen; /* the targets that are not wholly hidden */
    slot_array places;                       /* by slot: its index among the targets of `placed` */
    const struct sight_eye *placed;          /* the eye that `places` was last filled for */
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

void sight_gather(struct sense_context *context, slot_array *emitters)
{
    const struct sight_settings *sight = context->settings;
    const struct sight_limits *limits = &sight->limits[0];
    const struct entity *observer = context->observer;
    struct sector sector = {
        .center = context->eye,
        .axis = observer->facing,
        .radius_m = greater(limits->range_m, limits->peripheral_range_m),
        .cosine = limits->peripheral_range_m > 0
                      ? lesser(limits->cos_half_angle, limits->cos_peripheral)
                      : limits->cos_half_angle,
        .close_m = sight->close_m > 0 ? sight->close_m + fabs(observer->eye_height_m) : 0};
    broad_phase_within(&context->world->broad_phase, observer->sought_groups, &sector, emitters);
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
        point.cosine = vec3_dot(offset, context->observer->facing) / point.distance_m;
        if (point.distance_m > sight->near_clip_m && point.distance_m <= limits->range_m &&
            point.cosine >= limits->cos_half_angle &&
            !is_cut_off(context->observer, limits, offset, point.distance_m))
            sum += value_of(sight, &point);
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

static bool casts_rays(const struct sense_context *context)
{
    return ((const struct sight_settings *)context->settings)->line_of_sight;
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
    bool is_simple = body->stands_alone && !target->translucent;
    double strength = is_simple ? sure_strength(context, body, target->open) : NAN;
    *candidate =
        (struct candidate){slot, strength > 0 ? strength : 0, body->sight.owners[0], &body->at};
    return strength != 0;
}

void sight_gather_batch(struct sense_context *contexts, size_t count)
{
    struct sight_batch *batch = batch_of(contexts->thread_cache);
    list_eyes(batch, contexts, count);
    aim_eyes(batch, contexts, count);
    scene_sight_all(contexts->world->scene, batch->scratch, batch->eyes.items, count);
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
