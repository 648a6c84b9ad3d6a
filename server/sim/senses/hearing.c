/* Hearing: steady sounds are sampled like anything else, and one-off sounds are instants. */
#include "sim/senses/runner.h"
#include "sim/senses/sound_history.h"
#include "sim/senses/sound_routes.h"
#include "sim/senses/volume.h"

#include <inttypes.h>

/* A sound this far above the threshold has full strength. */
#define FULL_STRENGTH_DB 30
/* Steady sounds are keyed by their emitter's slot, plus one. */
#define ONE_OFF_KEY UINT64_MAX

struct hearing_settings {
    struct sense_settings common;
    double threshold_db, alarm_db, alarm_confidence, range_m;
    struct vec3 box_m;
};

#define ROW(...) SETTING(struct hearing_settings, __VA_ARGS__)

static const struct setting rows[] = {
    SENSE_ENABLED(struct hearing_settings),
    ROW(threshold_db, NUMBER, 30, -100, 300, "It hears only what arrives louder than this."),
    ROW(range_m, NUMBER, 150, 0, 1e5, "It hears only what starts within this, in a straight line."),
    ROW(box_m, TRIPLE, 0, 0, 2e5, "The size of a box round its ear that replaces range_m.",
        .flags = SETTING_OPTIONAL),
    ROW(alarm_db, NUMBER, 90, -100, 1000, "A one-off sound that arrives this loud is an alarm."),
    ROW(alarm_confidence, NUMBER, 0.65, 0, 1, "The least confidence after an alarm."),
    SENSE_PULSE(struct hearing_settings),
    SENSE_GAIN(struct hearing_settings, 0.15),
    SENSE_GRACE(struct hearing_settings, 2),
    SENSE_INTERVAL(struct hearing_settings, 0.1),
};

static const struct settings_table table = SETTINGS_TABLE("hearing", struct hearing_settings, rows);

/* The bounds on what any ear in the world can hear. */
struct hearing_bounds {
    double threshold_db, reach_m;
};

struct hearing_cache {
    struct router *router;
    uint64_t revision;
    struct hearing_bounds bounds;
};

static void destroy_cache(void *untyped)
{
    struct hearing_cache *cache = untyped;
    router_destroy(cache->router);
    memory_free(cache);
}

static struct hearing_bounds hearing_bounds_of(const struct world *world)
{
    struct hearing_bounds bounds = {INFINITY, 0};
    array_for(profile, &world->profiles.all) {
        const struct hearing_settings *hearing = profile_section(profile->resolved, &table);
        bounds.threshold_db = lesser(bounds.threshold_db, hearing->threshold_db);
        bounds.reach_m = greater(bounds.reach_m, volume_reach_m(hearing->range_m, hearing->box_m));
    }
    return bounds;
}

static struct hearing_cache *cache_of(const struct sense_context *context)
{
    if (!context->thread_cache->data) {
        struct hearing_cache fresh = {.router = router_create()};
        *context->thread_cache =
            (struct sense_cache){memory_copy(&fresh, 1, sizeof fresh), destroy_cache};
    }
    struct hearing_cache *cache = context->thread_cache->data;
    if (cache->revision != context->world->revision)
        cache->bounds = hearing_bounds_of(context->world);
    cache->revision = context->world->revision;
    return cache;
}

static double needed_db(const struct sense_context *context)
{
    const struct hearing_settings *hearing = context->settings;
    return greater(hearing->threshold_db, context->observer->ambient_db);
}

/* Judges any sound. The route is empty if the sound is too far away to need one, unless `always`.
 */
static struct route listen_to(struct sense_context *context, const struct sound *sound, bool always,
                              struct sense_sample *sample)
{
    const struct hearing_settings *hearing = context->settings;
    struct volume zone =
        volume_of(context->observer, context->eye, hearing->range_m, hearing->box_m);
    if (volume_gap_m(&zone, &(struct volume){sound->at}) > 0)
        return (struct route){0};
    sample->reason = REASON_TOO_FAINT;
    bool carries =
        vec3_distance(sound->at, context->eye) < carry_m(sound->loudness_db - needed_db(context));
    if (!carries && !always)
        return (struct route){0};
    struct hearing_cache *cache = cache_of(context);
    struct route route = router_find(cache->router, context->world, sound, context->observer,
                                     cache->bounds.threshold_db, needed_db(context));
    ++*context->rays; /* the legs through openings depend on caches, so they do not count */
    sample->level_db = route.level_db;
    sample->position =
        route.last ? context->world->occluders.openings.items[route.last->opening].at : sound->at;
    double excess_db = route.level_db - needed_db(context);
    if (carries && excess_db > 0)
        sample_found(sample, context, lesser(1, excess_db / FULL_STRENGTH_DB));
    return route;
}

static const struct route_step *step_before(const struct route *route,
                                            const struct route_step *step)
{
    return step->previous == NO_INDEX ? NULL : &route->steps[step->previous];
}

/* Lists the route's openings from the first. Recursion is bounded: each costs 3 dB. */
static void explain_openings(const struct world *world, const struct route *route,
                             const struct route_step *step, struct fact *points,
                             struct fact *losses)
{
    if (!step)
        return;
    explain_openings(world, route, step_before(route, step), points, losses);
    const struct opening *opening = &world->occluders.openings.items[step->opening];
    facts_position(points, NULL, world, opening->at);
    struct fact *loss = facts_map(losses, NULL);
    facts_text(loss, "name", "opening %" PRIu64, opening->id);
    facts_number(loss, "loss_db", opening_loss_db(world, opening));
}

/* Lists what the straight way meets, and gives the name of the worst, or NULL. */
static const char *explain_walls(const struct sense_context *context, const struct sound *sound,
                                 struct fact *losses)
{
    struct ray_filter filter = sound_filter(context->world, sound->source, context->observer);
    ray_hit_array ray_hits = {0};
    scene_ray_hits(context->world->scene, sound->at, context->eye, &filter, &ray_hits);
    const char *worst = NULL;
    double worst_db = 0;
    array_for(ray_hit, &ray_hits) {
        const char *name = ray_hit_name(context->world, ray_hit, losses->arena);
        struct fact *loss = facts_map(losses, NULL);
        facts_text(loss, "name", "%s", name);
        facts_number(loss, "loss_db", ray_hit->sound_loss_db);
        facts_number(loss, "distance_m", ray_hit->distance_m);
        if (ray_hit->sound_loss_db > worst_db) {
            worst_db = ray_hit->sound_loss_db;
            worst = name;
        }
    }
    array_free(&ray_hits);
    return worst;
}

static void explain_sound(const struct sense_context *context, const char *what,
                          const struct sound *sound, const struct route *route,
                          const struct sense_sample *sample, struct fact *why)
{
    const char *verdict = sample->strength > 0 ? "heard" : "not heard";
    facts_number(why, "loudness_db", sound->loudness_db);
    facts_number(why, "distance_m", vec3_distance(sound->at, context->eye));
    if (sample->reason == REASON_OUT_OF_RANGE) {
        facts_text(why, "text", "%s: %s starts %.1f m away, outside the listening zone", verdict,
                   what, vec3_distance(sound->at, context->eye));
        return;
    }
    facts_number(why, "length_m", route->length_m);
    facts_number(why, "loss_db", route->loss_db);
    facts_number(why, "level_db", route->level_db);
    facts_number(why, "needed_db", needed_db(context));
    struct fact *points = facts_list(why, "route"), *losses = facts_list(why, "losses");
    facts_position(points, NULL, context->world, sound->at);
    explain_openings(context->world, route, route->last, points, losses);
    facts_position(points, NULL, context->world, context->eye);
    const char *wall = route->last ? NULL : explain_walls(context, sound, losses);
    if (wall)
        facts_text(why, "blocker", "%s", wall);
    const char *way = route->last ? arena_format(why->arena, " by way of %s",
                                                 facts_find(losses->last, "name")->text)
                      : wall      ? arena_format(why->arena, " through \"%s\"", wall)
                                  : "";
    facts_text(why, "text",
               "%s: %s arrives at %.1f dB and needs over %g dB (%g dB, less %.1f dB over %.1f m "
               "and %g dB%s)",
               verdict, what, route->level_db, needed_db(context), sound->loudness_db,
               sound->loudness_db - route->loss_db - route->level_db, route->length_m,
               route->loss_db, way);
}

static bool is_idle(const struct world *world, const struct entity *observer)
{
    (void)observer;
    return world->broad_phase.steady_sounds.count == 0;
}

static void gather(struct sense_context *context, slot_array *emitters)
{
    const struct hearing_settings *hearing = context->settings;
    grid_near(&context->world->broad_phase.steady_sounds, context->eye,
              volume_reach_m(hearing->range_m, hearing->box_m), emitters);
}

static void judge(struct sense_context *context, const struct entity *emitter, bool active,
                  struct sense_sample *sample, struct fact *why)
{
    (void)active;
    if (!emitter->has_steady_sound) {
        sample->reason = REASON_TOO_FAINT;
        facts_text(why, "text", "it makes no steady sound");
        return;
    }
    struct sound sound = {entity_eye(emitter), emitter->passive_db, emitter,
                          (uint64_t)world_slot(context->world, emitter) + 1};
    struct route route = listen_to(context, &sound, why != NULL, sample);
    if (why)
        explain_sound(context, "its steady sound", &sound, &route, sample, why);
}

/* Whether it was heard comes from the history. The route is found again from where the ear is now,
 * and the text says so. */
static bool explain_instant(struct sense_context *context, const struct entity *target,
                            struct sense_sample *sample, struct fact *why)
{
    const struct world *world = context->world;
    const struct past_sound *made = sound_history_find(context->world_state, world, target);
    if (!made || (target && target->has_steady_sound && made->time_us < world->time_us))
        return false;
    struct sound sound = {made->at, made->loudness_db, target, ONE_OFF_KEY};
    *sample = sample_at(made->at);
    struct route route = listen_to(context, &sound, true, sample);
    sample->strength = 0;
    array_for(hearer, &made->hearers)
        if (hearer->serial == context->observer->serial)
            sample->strength = hearer->strength;
    double age_s = (double)(world->time_us - made->time_us) / 1e6;
    facts_number(why, "age_s", age_s);
    explain_sound(context,
                  age_s == 0
                      ? "its sound"
                      : arena_format(why->arena, "its sound was %.2f s ago; made now, it", age_s),
                  &sound, &route, sample, why);
    if (sample->reason == REASON_NONE)
        sample->reason = REASON_TOO_FAINT;
    router_forget(cache_of(context)->router, ONE_OFF_KEY);
    return true;
}

struct sound_settings {
    uint64_t source;
    double loudness_db;
    struct vec3 at;
    struct text_list tags;
};

static const struct setting sound_rows[] = {
    SETTING(struct sound_settings, source, ID, 0, 0, 0, "The entity that makes it; 0 for nobody."),
    SETTING(struct sound_settings, loudness_db, NUMBER, 0, -100, 300, "Its loudness at 1 m.",
            .flags = SETTING_REQUIRED),
    OPTIONAL_AT(struct sound_settings, "Where it starts; at the source's eye unless given."),
    SETTING(struct sound_settings, tags, TEXTS, 0, 0, TAGS_MAX, "Labels that go with it."),
};

static const struct settings_table sound_table =
    SETTINGS_TABLE("", struct sound_settings, sound_rows);

/* Without a context, this logs the sound as it is made; with one, as that observer hears it. */
static void log_sound(struct senses *senses, const struct sound *sound,
                      const struct sense_context *context, const struct route *route)
{
    struct sound_view *logged = sound_log_add(&senses->sounds);
    if (!logged)
        return;
    *logged = (struct sound_view){senses->world->time_us,
                                  sound->source ? sound->source->id : 0,
                                  0,
                                  sound->loudness_db,
                                  1,
                                  {sound->at}};
    if (!context)
        return;
    logged->listener = context->observer->id;
    logged->level_db = route->level_db;
    size_t openings = 0;
    for (const struct route_step *step = route->last; step; step = step_before(route, step))
        openings += openings < SOUND_VIEW_POINTS_MAX - 2;
    logged->point_count = openings + 2;
    logged->points[openings + 1] = context->eye;
    for (const struct route_step *step = route->last; step && openings > 0;
         step = step_before(route, step))
        logged->points[openings--] = senses->world->occluders.openings.items[step->opening].at;
}

static void hear(struct senses *senses, struct sense_context *context,
                 const struct channel *channel, const struct sound *sound, struct text_list tags)
{
    const struct entity *observer = context->observer, *about = sound->source;
    if (about && !observer_notices(context->world, observer, about->target)) {
        if (about->target == observer->target ||
            !tags_meet(tags, world_profile(context->world, observer)->core.notice_tags))
            return;
        about = NULL;
    }
    struct sense_sample sample = sample_at(sound->at);
    struct route route = listen_to(context, sound, false, &sample);
    if (sample.strength == 0)
        return;
    const struct hearing_settings *hearing = context->settings;
    struct stimulus *stimulus = senses_instant(senses, observer, channel, about, &sample, tags);
    stimulus->least = sample.level_db >= hearing->alarm_db ? hearing->alarm_confidence : 0;
    log_sound(senses, sound, context, &route);
    const struct entity *target =
        sound->source ? world_entity(context->world, sound->source->target) : NULL;
    array_push(&sound_history_find(context->world_state, context->world, target)->hearers,
               (struct hearer){observer->serial, sample.strength});
}

static void broadcast(struct senses *senses, const struct sound *sound, struct text_list tags)
{
    struct hearing_bounds bounds = hearing_bounds_of(senses->world);
    const slot_array *near = senses_observers_near(
        senses, sound->at,
        lesser(bounds.reach_m, carry_m(sound->loudness_db - bounds.threshold_db)));
    struct router *router = NULL;
    array_for(slot, near) {
        const struct entity *observer = world_entity(senses->world, *slot);
        struct channel *channel = senses_channel(senses, observer, table.prefix);
        if (!channel)
            continue;
        struct sense_context context =
            senses_context(senses, senses->main_thread, observer, channel);
        router = cache_of(&context)->router;
        hear(senses, &context, channel, sound, tags);
    }
    if (router)
        router_forget(router, ONE_OFF_KEY);
}

static const struct sense_verb sound_verb;

static bool apply_sound(struct senses *senses, const struct item *item, struct error *error)
{
    struct world *world = senses->world;
    struct sound_settings settings;
    struct entity *source = NULL;
    if (!world_read(world, &sound_verb.schema, item, &settings, error) ||
        (settings.source != 0 && !world_find(world, "source", settings.source, &source, error)))
        return false;
    if (!source && !is_set(settings.at.x))
        return error_set(error, "it needs a source, or at");
    if (source && !entity_emits(source, table.prefix))
        return true;
    struct sound sound = {source && !is_set(settings.at.x) ? entity_eye(source) : settings.at,
                          settings.loudness_db, source, ONE_OFF_KEY};
    sound_history_add(senses_world_state(senses, &table), world,
                      source ? world_entity(world, source->target) : NULL, sound.at,
                      sound.loudness_db);
    struct field tags = {"", FIELD_TEXTS, settings.tags.count, .texts = settings.tags.items};
    tags = field_copy(&tags, &senses->main_thread->outbox->arena); /* events outlive the frame */
    log_sound(senses, &sound, NULL, NULL);
    broadcast(senses, &sound, (struct text_list){tags.texts, tags.count});
    return true;
}

static const struct sense_verb sound_verb = {
    {"sound", "A one-off sound.", {&sound_table}, VERB_MOMENTARY}, apply_sound};

const struct sense hearing_sense = {.table = &table,
                                    .gather = gather,
                                    .is_idle = is_idle,
                                    .judge = judge,
                                    .explain_instant = explain_instant,
                                    .verbs = {&sound_verb}};
