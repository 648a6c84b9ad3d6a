/* Senses that a profile declares by name: two volumes overlap, or the host says so. */
#include "base/prefetch.h"
#include "sim/senses/runner.h"
#include "sim/senses/volume.h"

#include <inttypes.h>

struct custom_settings {
    struct sense_settings common;
    double radius_m;
    struct vec3 box_m;
};

static const struct setting rows[] = {
    SENSE_ENABLED(struct custom_settings),
    SETTING(struct custom_settings, radius_m, NUMBER, 0, 0, 1e4, "How far it reaches."),
    SETTING(struct custom_settings, box_m, TRIPLE, 0, 0, 2e4,
            "The size of a box that replaces the sphere.", .flags = SETTING_OPTIONAL),
    SENSE_GAIN(struct custom_settings, 0.15),
    SENSE_GRACE(struct custom_settings, 3),
    SENSE_INTERVAL(struct custom_settings, 0.1),
    SENSE_PULSE(struct custom_settings),
};

static const struct settings_table table =
    SETTINGS_TABLE(CUSTOM_SENSES, struct custom_settings, rows);

static struct volume detector_of(const struct sense_context *context)
{
    const struct custom_settings *custom = context->settings;
    return sense_volume(context, context->observer->at, custom->radius_m, custom->box_m);
}

/* Two volumes of no size never overlap, even at the same position. */
static bool meet(const struct volume *a, const struct volume *b)
{
    return a->radius_m + b->radius_m > 0 && volume_gap_m(a, b) <= 0;
}

enum {
    MARKS_AHEAD = 12 /* how far ahead marks are prefetched; those in reach lie all over memory */
};

/* The best mark of each owner for one detector, found in one pass. One for each thread. */
struct best_marks {
    /* What they were found for. */
    uint64_t revision;
    const struct entity *observer;
    const void *settings;

    slot_array owners;
    slot_array by_owner; /* a mark's index plus 1, or 0 */
};

static void best_marks_destroy(void *untyped)
{
    struct best_marks *best = untyped;
    array_free(&best->owners);
    array_free(&best->by_owner);
    memory_free(best);
}

/* Whether a mark beats the best of its owner's so far. Among equals the newest counts, so that a
 * hound is led on along the trail. */
static bool is_better(const struct best_marks *best, const struct world *world, uint32_t index)
{
    const struct trail_mark *marks = world->trails.marks.items;
    uint32_t held = best->by_owner.items[marks[index].owner];
    if (held == 0)
        return true;
    int order = ORDER(trail_mark_strength(&marks[index], world->time_us),
                      trail_mark_strength(&marks[held - 1], world->time_us));
    return order > 0 || (order == 0 && index >= held);
}

static const struct best_marks *find_marks(struct sense_context *context,
                                           const struct volume *detector)
{
    const struct world *world = context->world;
    if (!context->thread_cache->data)
        *context->thread_cache =
            (struct sense_cache){memory_alloc(1, sizeof(struct best_marks)), best_marks_destroy};
    struct best_marks *best = context->thread_cache->data;
    if (best->revision == world->revision && best->observer == context->observer &&
        best->settings == context->settings)
        return best;
    best->revision = world->revision;
    best->observer = context->observer;
    best->settings = context->settings;
    array_for(owner, &best->owners)
        best->by_owner.items[*owner] = 0;
    best->owners.count = context->spare->count = 0;
    array_extend(&best->by_owner, world->entities.count);
    grid_near(&world->trails.grid, detector->center, detector->radius_m, context->spare);
    /* Each cell lists its newest marks last, so going backwards spares most of the exact tests. */
    for (size_t i = context->spare->count; i-- > 0;) {
        uint32_t index = context->spare->items[i];
        if (i >= MARKS_AHEAD)
            prefetch(&world->trails.marks.items[context->spare->items[i - MARKS_AHEAD]],
                     sizeof(struct trail_mark));
        const struct trail_mark *mark = &world->trails.marks.items[index];
        if (!is_better(best, world, index) ||
            !meet(detector, &(struct volume){mark->at, mark->radius_m}) ||
            !sense_covers(context->name, mark->sense))
            continue;
        if (best->by_owner.items[mark->owner] == 0)
            array_push(&best->owners, mark->owner);
        best->by_owner.items[mark->owner] = index + 1;
    }
    return best;
}

static void gather(struct sense_context *context, slot_array *emitters)
{
    struct volume detector = detector_of(context);
    grid_near(&context->world->broad_phase.emissions, detector.center, detector.radius_m, emitters);
    const slot_array *owners = &find_marks(context, &detector)->owners;
    array_append(emitters, owners->items, owners->count);
    array_for(report, &context->observer->reports)
        if (sense_covers(context->name, report->sense))
            array_push(emitters, report->emitter);
}

/* The strongest evidence of an emitter so far: an emission, a report or a trail mark. */
struct sign {
    const char *kind; /* NULL while there is none */
    const char *emitted;
    double strength;
    struct vec3 at;
    double nearest_gap_m;
    bool switched_off;
};

/* "blood" for "scent.blood"; NULL for "scent". */
static const char *subtype_of(const char *emitted)
{
    const char *dot = strchr(emitted, '.');
    return dot && dot[1] ? dot + 1 : NULL;
}

static void offer(struct sign *sign, const char *kind, const char *emitted, double strength,
                  struct vec3 at)
{
    if (sign->kind && strength <= sign->strength)
        return;
    sign->kind = kind;
    sign->emitted = emitted;
    sign->strength = strength;
    sign->at = at;
}

static void offer_emissions(const struct sense_context *context, const struct volume *detector,
                            const struct entity *emitter, struct sign *sign)
{
    array_for(emission, &emitter->emissions) {
        if (!sense_covers(context->name, emission->sense))
            continue;
        sign->switched_off |= !emission->enabled;
        if (!emission->enabled)
            continue;
        struct volume volume = volume_of(emitter, emitter->at, emission->radius_m, emission->box_m);
        sign->nearest_gap_m = lesser(sign->nearest_gap_m, volume_gap_m(detector, &volume));
        if (meet(detector, &volume))
            offer(sign, "its emission", emission->sense, emission->strength, emitter->at);
    }
}

static void offer_trail(struct sense_context *context, const struct volume *detector,
                        uint32_t emitter, struct sign *sign)
{
    uint32_t held = find_marks(context, detector)->by_owner.items[emitter];
    if (held == 0)
        return;
    const struct trail_mark *mark = &context->world->trails.marks.items[held - 1];
    offer(sign, "its trail", mark->sense, trail_mark_strength(mark, context->world->time_us),
          mark->at);
}

static void explain(const struct sign *sign, const struct sense_sample *sample, struct fact *why)
{
    if (isfinite(sign->nearest_gap_m))
        facts_number(why, "gap_m", sign->nearest_gap_m);
    if (sign->kind)
        facts_text(why, "text", "meets %s, of strength %.2f, which pain leaves at %.2f", sign->kind,
                   sign->strength, sample->strength);
    else if (isfinite(sign->nearest_gap_m))
        facts_text(why, "text", "its emission ends %.2f m short%s", sign->nearest_gap_m,
                   sign->nearest_gap_m > 0 ? "" : ", but two points never meet");
    else
        facts_text(why, "text", "%s, and has no trail here",
                   sign->switched_off ? "its emission is switched off" : "it does not emit this");
}

static void judge(struct sense_context *context, const struct entity *emitter, bool active,
                  struct sense_sample *sample, struct fact *why)
{
    (void)active;
    uint32_t slot = world_slot(context->world, emitter);
    struct volume detector = detector_of(context);
    struct sign sign = {.nearest_gap_m = INFINITY};
    offer_emissions(context, &detector, emitter, &sign);
    array_for(report, &context->observer->reports)
        if (report->emitter == slot && sense_covers(context->name, report->sense))
            offer(&sign, "the game's report", report->sense, report->strength,
                  is_set(report->at.x) ? report->at : emitter->at);
    offer_trail(context, &detector, slot, &sign);
    if (sign.kind) {
        sample->position = sign.at;
        sample->tag = subtype_of(sign.emitted);
        sample_found(sample, context, sign.strength);
    } else if (sign.switched_off && !isfinite(sign.nearest_gap_m)) {
        sample->reason = REASON_DISABLED;
    }
    if (why)
        explain(&sign, sample, why);
}

struct pulse {
    uint64_t source;
    const char *sense;
    double radius_m, strength;
    struct vec3 at;
};

static const struct setting pulse_rows[] = {
    REQUIRED_ID(struct pulse, source, "The entity that it comes from."),
    REQUIRED_NAME(struct pulse, sense, "The custom sense that picks it up."),
    SETTING(struct pulse, radius_m, NUMBER, 0, 0, 1e5, "How far it spreads."),
    SETTING(struct pulse, strength, NUMBER, 1, 0, 1, "Its strength."),
    OPTIONAL_AT(struct pulse, "Where it starts; at the source's feet unless given."),
};

static const struct settings_table pulse_table = SETTINGS_TABLE("", struct pulse, pulse_rows);

static bool detects(const struct channel *channel, const char *emitted)
{
    return channel->sense->table == &table && channel->settings->enabled &&
           sense_covers(channel->name, emitted);
}

/* An instant for each of the observer's detectors that it meets; any, if `reach` is NULL. */
static void deliver(struct senses *senses, const struct entity *observer,
                    const struct entity *source, const struct pulse *pulse,
                    const struct volume *reach)
{
    struct perceiver *perceiver = &senses->perceivers.items[world_slot(senses->world, observer)];
    if (!perceiver->awake || !observer_notices(senses->world, observer, source->target))
        return;
    array_for(channel, &perceiver->channels) {
        if (!detects(channel, pulse->sense))
            continue;
        struct sense_context context =
            senses_context(senses, senses->main_thread, observer, channel);
        struct volume detector = detector_of(&context);
        struct sense_sample sample = sample_at(is_set(pulse->at.x) ? pulse->at : source->at);
        sample.tag = subtype_of(pulse->sense);
        sample_found(&sample, &context, pulse->strength);
        if (sample.strength > 0 && (!reach || meet(&detector, reach)))
            senses_instant(senses, observer, channel, source, &sample, (struct text_list){0});
    }
}

static double widest_detector_m(const struct profiles *profiles, const char *emitted)
{
    double widest_m = 0;
    array_for(profile, &profiles->all) {
        for (size_t i = 0; i < profile->resolved->section_count; i++) {
            const struct section *section = &profile->resolved->sections[i];
            const struct custom_settings *custom = section->values;
            if (section->table == &table && sense_covers(section->name, emitted))
                widest_m = greater(widest_m, volume_reach_m(custom->radius_m, custom->box_m));
        }
    }
    return widest_m;
}

static const struct sense_verb pulse_verb, report_verb;

static bool apply_pulse(struct senses *senses, const struct item *item, struct error *error)
{
    struct world *world = senses->world;
    struct pulse pulse;
    struct entity *source;
    if (!world_read(world, &pulse_verb.schema, item, &pulse, error) ||
        !world_find(world, "source", pulse.source, &source, error) ||
        !profiles_declare_sense(&world->profiles, pulse.sense, error))
        return false;
    struct volume reach = {is_set(pulse.at.x) ? pulse.at : source->at, pulse.radius_m};
    const slot_array *near = senses_observers_near(
        senses, reach.center,
        reach.radius_m +
            greater(world->bodies.zone_reach_m, widest_detector_m(&world->profiles, pulse.sense)));
    array_for(slot, near)
        deliver(senses, world_entity(world, *slot), source, &pulse, &reach);
    return true;
}

static const struct sense_verb pulse_verb = {
    {"pulse", "One burst of a custom sense.", {&pulse_table}, VERB_MOMENTARY}, apply_pulse};

struct host_report {
    uint64_t observer;
    uint32_t phase;
    struct pulse pulse;
};

#define REPORT_ROW(key, member, ...) SETTING_AS(key, struct host_report, pulse.member, __VA_ARGS__)

static const struct setting report_rows[] = {
    REQUIRED_ID(struct host_report, observer, "The observer that senses."),
    REPORT_ROW("target", source, ID, 0, 1, 0, "The entity that is sensed.",
               .flags = SETTING_REQUIRED),
    REPORT_ROW("sense", sense, TEXT, 0, 1, NAME_MAX_BYTES,
               "A custom sense in the observer's profile.", .flags = SETTING_REQUIRED),
    SETTING(struct host_report, phase, CHOICE, PHASE_INSTANT, 0, 0,
            "An active one holds until an inactive one.", .choices = phase_names),
    REPORT_ROW("strength", strength, NUMBER, 1, 0, 1, "Its strength."),
    REPORT_ROW("at", at, POSITION, 0, 0, 0,
               "Where it is sensed; at the target's feet unless given.", .flags = SETTING_OPTIONAL),
};

static const struct settings_table report_table =
    SETTINGS_TABLE("", struct host_report, report_rows);

static bool apply_report(struct senses *senses, const struct item *item, struct error *error)
{
    struct world *world = senses->world;
    struct host_report report;
    struct entity *observer, *target;
    if (!world_read(world, &report_verb.schema, item, &report, error) ||
        !world_find_observer(world, "observer", report.observer, &observer, error) ||
        !world_find(world, "target", report.pulse.source, &target, error))
        return false;
    const struct pulse *pulse = &report.pulse;
    const struct perceiver *perceiver = &senses->perceivers.items[world_slot(world, observer)];
    bool declared = report.phase == PHASE_INACTIVE; /* which must work after a profile swap too */
    array_for(channel, &perceiver->channels)
        declared |= channel->sense->table == &table && sense_covers(channel->name, pulse->sense);
    if (!declared)
        return error_set(error,
                         "the sense \"%s\" is not defined in the profile of observer %" PRIu64,
                         pulse->sense, observer->id);
    if (report.phase == PHASE_INSTANT) {
        deliver(senses, observer, target, pulse, NULL);
        return true;
    }
    struct held_report held = {(char *)pulse->sense, world_slot(world, target), pulse->strength,
                               pulse->at};
    if (report.phase == PHASE_INACTIVE)
        report_release(world, observer, held.sense, held.emitter);
    else if (!report_hold(world, observer, held, error))
        return false;
    array_for(channel, &perceiver->channels)
        if (detects(channel, pulse->sense))
            channel->due_us = world->time_us;
    return true;
}

static const struct sense_verb report_verb = {{"report",
                                               "A detection that the game has computed itself.",
                                               {&report_table},
                                               VERB_SETS("observer", "target", "sense", "phase")},
                                              apply_report};

const struct sense custom_sense = {
    .table = &table, .gather = gather, .judge = judge, .verbs = {&pulse_verb, &report_verb}};
