/* A sense that exists only in the tests: it feels bodies through the ground. */
#include "sim/senses/sense.h"

struct tremor_settings {
    struct sense_settings common;
    double range_m;
};

static const struct setting rows[] = {
    SENSE_ENABLED(struct tremor_settings),
    SENSE_GAIN(struct tremor_settings, 1),
    SENSE_GRACE(struct tremor_settings, 1),
    SETTING(struct tremor_settings, range_m, NUMBER, 10, 0, 1000, "How far it feels."),
};

static const struct settings_table table = SETTINGS_TABLE("tremor", struct tremor_settings, rows);

static void gather(struct sense_context *context, slot_array *emitters)
{
    const struct tremor_settings *tremor = context->settings;
    const struct entity *observer = context->observer;
    broad_phase_near(&context->world->broad_phase, observer->sought_groups, observer->at,
                     tremor->range_m, emitters);
}

static void judge(struct sense_context *context, const struct entity *emitter, bool active,
                  struct sense_sample *sample, struct fact *why)
{
    (void)active;
    const struct tremor_settings *tremor = context->settings;
    double distance_m = vec3_distance(context->observer->at, emitter->at);
    if (distance_m < tremor->range_m)
        sample_found(sample, context, 1 - distance_m / tremor->range_m);
    facts_text(why, "text", "%.1f m of %g m", distance_m, tremor->range_m);
}

const struct sense tremor_sense = {.table = &table, .gather = gather, .judge = judge};
