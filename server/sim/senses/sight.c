/* Sight. A target is a few body points. Each is tested against the range and the cone, and only
 * then against geometry, since rays cost most. The strength is the mean of the points' values.
 * docs/senses/sight.md has the rules. */
#include "sim/senses/sight.h"

#include "sim/senses/sight_batch.h"

static inline void place_point(const struct sense_context *context,
                               const struct sight_limits *limits, bool close,
                               struct sight_point *point)
{
    const struct sight_settings *sight = context->settings;
    struct vec3 offset = vec3_sub(point->at, context->eye);
    double distance_m = point->distance_m = vec3_length(offset);
    bool ahead = close || distance_m == 0;
    point->cosine = ahead ? 1 : vec3_dot(offset, context->observer->facing) / distance_m;
    point->transmittance = point->value = 0;
    point->weight = 1;
    point->reason = REASON_NONE;
    bool in_range = distance_m <= limits->range_m;
    bool in_peripheral_range = distance_m <= limits->peripheral_range_m;
    if (distance_m < sight->near_clip_m || !(in_range || in_peripheral_range))
        point->reason = REASON_OUT_OF_RANGE;
    else if (in_range && point->cosine >= limits->cos_half_angle &&
             (ahead || !is_cut_off(context->observer, limits, offset, distance_m)))
        return;
    else if (in_peripheral_range && point->cosine >= limits->cos_peripheral)
        point->weight = sight->peripheral_strength;
    else
        point->reason = REASON_OUT_OF_VIEW;
}

/* Runs the range and cone tests. Puts the points that still need a ray in `ends`, and returns how
 * many there are. */
static size_t aim(const struct sense_context *context, const struct entity *emitter, bool active,
                  struct sight_test *test, struct vec3 *ends)
{
    const struct sight_settings *sight = context->settings;
    test->close = is_close(context, &emitter->at);
    test->count = emitter->layers & sight->detect_layers ? emitter->points.count : 0;
    size_t rays = 0;
    for (size_t i = 0; i < test->count; i++) {
        struct sight_point *point = &test->points[i];
        point->at = ends[rays] = entity_point(emitter, i);
        place_point(context, &sight->limits[active], test->close, point);
        rays += point->reason == REASON_NONE;
    }
    return rays;
}

static uint32_t cost(struct sense_context *context, const struct entity *emitter, bool active)
{
    const struct sight_settings *sight = context->settings;
    struct sight_test test;
    struct vec3 ends[BODY_POINTS_MAX];
    return sight->line_of_sight ? (uint32_t)aim(context, emitter, active, &test, ends) : 0;
}

/* Finds the transmittance to each of `ends`, from the batch's result if that has it. */
static void cast(struct sense_context *context, const struct entity *emitter,
                 const struct sight_test *test, const struct vec3 *ends, size_t count,
                 double *transmittances)
{
    const struct sight_settings *sight = context->settings;
    const struct sight_target *found = sight_batch_result(context, emitter);
    if (!sight->line_of_sight || (found && !found->translucent)) {
        unsigned open = found ? found->open : UINT8_MAX;
        for (size_t i = 0, ray = 0; i < test->count; i++)
            if (test->points[i].reason == REASON_NONE)
                transmittances[ray++] = open >> i & 1;
        return;
    }
    struct ray_filter filter =
        sight_filter(context->world, context->observer, emitter, sight->obstruct_layers);
    scene_sight(context->world->scene, context->eye, ends, count, &filter, transmittances);
    *context->rays += found ? 0 : count;
}

static double visibility_of(const struct sense_context *context, const struct entity *emitter,
                            bool close)
{
    const struct entity *observer = context->observer;
    const struct pair_override *override =
        observer->overrides.count > 0 ? override_of(observer, emitter->target) : NULL;
    double visibility = emitter->visibility * (override ? override->visibility : 1);
    return close && visibility > 0 ? 1 : visibility;
}

static void judge(struct sense_context *context, const struct entity *emitter, bool active,
                  struct sense_sample *sample, struct fact *why)
{
    const struct sight_settings *sight = context->settings;
    struct sight_test test;
    struct vec3 ends[BODY_POINTS_MAX];
    double transmittances[BODY_POINTS_MAX], sum = 0;
    size_t rays = aim(context, emitter, active, &test, ends);
    if (rays > 0)
        cast(context, emitter, &test, ends, rays, transmittances);
    sample->reason = test.count > 0 ? REASON_OUT_OF_RANGE : REASON_DISABLED;
    for (size_t i = 0, ray = 0; i < test.count; i++) {
        struct sight_point *point = &test.points[i];
        if (point->reason == REASON_NONE && ray < rays) {
            point->transmittance = transmittances[ray++];
            point->reason = point->transmittance > 0 ? REASON_TOO_FAINT : REASON_OCCLUDED;
            if (point->transmittance > 0)
                sum += point->value = value_of(sight, point);
        }
        if (point->reason > sample->reason)
            sample->reason = point->reason;
    }
    if (sum == 0 && !why)
        return;
    test.mean = sum > 0 ? sum / (double)test.count : 0;
    test.visibility = visibility_of(context, emitter, test.close);
    sample->strength = strength_of(context, test.visibility, test.mean);
    if (sample->strength > 0)
        sample->reason = REASON_NONE;
    if (why)
        sight_explain(context, emitter, active, &test, sample, why);
}

const struct sense sight_sense = {.table = &sight_table,
                                  .precise = true,
                                  .sees = true,
                                  .gather = sight_gather,
                                  .judge = judge,
                                  .cost = cost,
                                  .gather_batch = sight_gather_batch};
