/* Hearing: steady sounds are sampled like anything else, and one-off sounds are instants. */
#include "sim/senses/hearing/explanation.h"
#include "sim/senses/hearing/habits.h"
#include "sim/senses/hearing/one_off.h"
#include "sim/senses/sound_history.h"

enum {
    HINTS_MAX = 256 /* for one observer; sources whose slots are this far apart share one */
};

/* What last stood between one observer and each steady sound. Its size is a power of two. */
typedef ARRAY(struct sound_hint) sound_hint_array;

static void destroy_hints(void *untyped)
{
    sound_hint_array *hints = untyped;
    array_free(hints);
    memory_free(hints);
}

static struct sound_hint *hint_for(const struct sense_context *context, const struct entity *source,
                                   struct sound_hint *spare)
{
    struct sense_cache *cache = context->observer_cache;
    if (!cache)
        return spare;
    if (!cache->data)
        *cache = (struct sense_cache){memory_alloc(1, sizeof(sound_hint_array)), destroy_hints};
    sound_hint_array *hints = cache->data;
    size_t wanted = context->world->broad_phase.steady_sounds.count;
    while (hints->count == 0 || (hints->count < wanted && hints->count < HINTS_MAX))
        array_extend(hints, hints->count > 0 ? 2 * hints->count : 1);
    return &hints->items[world_slot(context->world, source) & (hints->count - 1)];
}

static struct reception listen_to_source(const struct sense_context *context,
                                         const struct entity *source)
{
    struct hearing_thread *thread = hearing_thread_of(context->thread_cache, context->world);
    struct sound_hint spare = {0};
    return listen_to_steady(thread, listener_of(thread, context), source,
                            hint_for(context, source, &spare));
}

/* An observer that can get used to sounds must notice when the last one stops. */
static bool is_idle(const struct world *world, const struct entity *observer)
{
    if (world->broad_phase.steady_sounds.count > 0)
        return false;
    const struct hearing_settings *hearing =
        profile_section(world_profile(world, observer), &hearing_table);
    return hearing->habituation_us == 0;
}

/* Habits change here and not in `judge`, which explanations call too. */
static void form_habits(struct sense_context *context, const slot_array *sources)
{
    array_for(slot, sources) {
        const struct entity *source = world_entity(context->world, *slot);
        if (!habit_can_form(context, source))
            continue;
        struct reception reception = listen_to_source(context, source);
        if (is_heard(&reception))
            habits_hear(context->observer_state, context, source, reception.route->level_db);
    }
}

static void gather(struct sense_context *context, slot_array *emitters)
{
    habits_drop_ended(context->observer_state, context);
    if (context->world->broad_phase.steady_sounds.count == 0)
        return;
    struct hearing_thread *thread = hearing_thread_of(context->thread_cache, context->world);
    const struct hearing_listener *listener = listener_of(thread, context);
    listener_gather_steady(thread, listener, emitters);
    if (listener->settings->habituation_us > 0)
        form_habits(context, emitters);
}

static void explain(const struct sense_context *context, const struct sound_verdict *verdict,
                    struct fact *why)
{
    struct hearing_thread *thread = hearing_thread_of(context->thread_cache, context->world);
    explain_sound(thread, listener_of(thread, context), verdict, why);
}

static const char *habit_in_words(const struct sense_context *context, const struct habit *habit,
                                  struct fact *why)
{
    if (!habit)
        return "";
    facts_bool(why, "habituated", true);
    return arena_format(why->arena, ", but the observer has heard it for %.0f s and is used to it",
                        (double)(context->world->time_us - habit->since_us) / 1e6);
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
    struct reception reception = listen_to_source(context, emitter);
    *context->rays += reception.route != NULL; /* the other legs depend on caches */
    sample->reason = reception.in_zone ? REASON_TOO_FAINT : REASON_OUT_OF_RANGE;
    const struct habit *habit = NULL;
    if (is_heard(&reception)) {
        sample->level_db = reception.route->level_db;
        sample->tags = &emitter->passive_tags;
        sample->position = route_position(reception.route, entity_eye(emitter));
        habit = habits_ignore(context->observer_state, context, emitter, sample->level_db);
        if (!habit)
            sample_found(sample, context, heard_strength(&reception));
    }
    if (why)
        explain(context,
                &(struct sound_verdict){"its steady sound", emitter, entity_eye(emitter),
                                        emitter->passive_db, reception, sample->strength > 0,
                                        habit_in_words(context, habit, why)},
                why);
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
    struct hearing_thread *thread = hearing_thread_of(context->thread_cache, world);
    struct routed_sound *routed =
        router_one_off(&thread->router, world, thread->bounds, target, made->at, made->loudness_db);
    struct reception reception =
        listen_to_one_off(thread, listener_of(thread, context), routed, &(struct sound_hint){0});
    *sample = sample_at(made->at);
    sample->reason = reception.in_zone ? REASON_TOO_FAINT : REASON_OUT_OF_RANGE;
    array_for(hearer, &made->hearers)
        if (hearer->serial == context->observer->serial)
            sample->strength = hearer->strength;
    double age_s = (double)(world->time_us - made->time_us) / 1e6;
    facts_number(why, "age_s", age_s);
    const char *what =
        age_s == 0 ? "its sound"
                   : arena_format(why->arena, "its sound was %.2f s ago; made now, it", age_s);
    explain(context,
            &(struct sound_verdict){what, target, made->at, made->loudness_db, reception,
                                    sample->strength > 0, ""},
            why);
    return true;
}

const struct sense hearing_sense = {.table = &hearing_table,
                                    .gather = gather,
                                    .is_idle = is_idle,
                                    .judge = judge,
                                    .explain_instant = explain_instant,
                                    .verbs = {&sound_verb}};
