/* Touch: two upright cylinders overlap, or the game's physics says that the bodies touch. */
#include "sim/senses/sense.h"

struct touch_settings {
    struct sense_settings common;
};

static const struct setting rows[] = {
    SENSE_ENABLED(struct touch_settings),
    SENSE_GAIN(struct touch_settings, 6),
    SENSE_GRACE(struct touch_settings, 0.5),
};

static const struct settings_table table = SETTINGS_TABLE("touch", struct touch_settings, rows);

static bool is_idle(const struct world *world, const struct entity *observer)
{
    return entity_is_upright(observer) && observer->reports.count == 0 &&
           !(occupancy_grid_near(&world->broad_phase.occupancy_grid, observer->at) &
             observer->sought_groups);
}

static void gather(struct sense_context *context, slot_array *emitters)
{
    const struct entity *observer = context->observer;
    const struct broad_phase *index = &context->world->broad_phase;
    /* A tilted observer takes the others' bodies to lean as its own does. */
    double lean_m = entity_is_upright(observer) ? 0 : index->tallest_m;
    broad_phase_near(index, observer->sought_groups, entity_middle(observer),
                     observer->reach_m + lean_m, emitters);
    array_for(report, &observer->reports)
        if (strcmp(report->sense, context->name) == 0)
            array_push(emitters, report->emitter);
}

static const struct held_report *reported(const struct sense_context *context,
                                          const struct entity *emitter)
{
    array_for(report, &context->observer->reports)
        if (report->emitter == world_slot(context->world, emitter) &&
            strcmp(report->sense, context->name) == 0)
            return report;
    return NULL;
}

static void judge(struct sense_context *context, const struct entity *emitter, bool active,
                  struct sense_sample *sample, struct fact *why)
{
    (void)active;
    const struct entity *observer = context->observer;
    struct vec3 offset = vec3_sub(emitter->at, observer->at);
    double rise_m = vec3_dot(offset, observer->up),
           radii_m = observer->radius_m + emitter->radius_m;
    struct vec3 across = vec3_along(offset, observer->up, -rise_m);
    double other_top_m = rise_m + emitter->height_m * vec3_dot(emitter->up, observer->up);
    double low_m = greater(0, lesser(rise_m, other_top_m));
    double high_m = lesser(observer->height_m, greater(rise_m, other_top_m));
    const struct held_report *report = reported(context, emitter);
    bool touches = report || (vec3_dot(across, across) < radii_m * radii_m && low_m <= high_m);
    if (touches) {
        sample_found(sample, context, 1);
        struct vec3 axis = vec3_along(observer->at, observer->up, (low_m + high_m) / 2);
        sample->contact =
            report && is_set(report->at.x)
                ? report->at
                : vec3_along(axis, across, radii_m > 0 ? observer->radius_m / radii_m : 0);
    }
    if (!why)
        return;
    double gap_m = greater(vec3_length(across) - radii_m, low_m - high_m);
    facts_number(why, "gap_m", gap_m);
    facts_bool(why, "reported", report != NULL);
    if (touches)
        facts_text(why, "text", "%s%s",
                   report ? "the game reports a contact" : "the bodies overlap",
                   context->pain > 0 ? "" : ", but pain leaves nothing of it");
    else
        facts_text(why, "text", "the bodies are %.2f m apart", gap_m);
}

const struct sense touch_sense = {
    .table = &table, .precise = true, .gather = gather, .judge = judge, .is_idle = is_idle};
