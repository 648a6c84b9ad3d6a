/* Footsteps over a baked surface, against the same footsteps in straight lines. */
#include "bench/surface.h"

#include "bake/bake.h"
#include "bench/measure.h"
#include "bench/script.h"

#define FOOTSTEP_DB 60
/* Copies of the level stand this far apart, beyond the reach of any footstep. */
#define COPY_SPACING_M 1000

enum {
    COPIES = 16,
    FIRST_COPY_ID = 3000000
};

enum footstep_variant {
    SILENT,
    STRAIGHT,
    OVER_SURFACE,
    STRAIGHT_IN_COPIES,
    OVER_COPIES,
    VARIANTS
};

struct model *surface_bake(const struct model *map, double *seconds)
{
    const struct affine as_it_is = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    struct bake_input input = {0};
    struct level level = {0};
    struct error error;
    double start_ms = cpu_ms();
    if (!bake_add_level(&input, model_level(map), &as_it_is, NULL, NULL, &error) ||
        !bake_surface(&input, &BAKE_PERSON, &level.walkable, &error))
        give_up("%s", error.message);
    *seconds = (cpu_ms() - start_ms) / 1000;
    bake_input_free(&input);
    return model_build(&level, (const uint8_t[MODEL_HASH_BYTES]){1});
}

static void apply_at_start(struct script_run *run, struct item item)
{
    struct sim_result result = sim_step(run->sim, &(struct frame){0, &item, 1});
    for (size_t i = 0; i < result.event_count; i++)
        if (result.events[i].kind == EVENT_REFUSED)
            give_up("%s", result.events[i].text);
}

static void place(struct script_run *run, const char *verb, struct model *model, size_t copy)
{
    const struct field fields[] = {IDS_FIELD("id", FIRST_COPY_ID + copy), IDS_FIELD("mesh.id", 1),
                                   NUMBERS_FIELD("mesh.at", (double)copy * COPY_SPACING_M, 0, 0)};
    apply_at_start(run, (struct item){verb, fields, COUNT_OF(fields), .model = model});
}

static struct script_run start(const struct workload *workload, enum footstep_variant variant,
                               struct model *surface)
{
    struct script script = {
        workload,
        .extras = {.default_profile = true, .footstep_db = variant == SILENT ? 0 : FOOTSTEP_DB}};
    struct script_run run = script_run_start(script, (struct sim_options){0});
    script_run_step(&run, 0);
    size_t copies = variant >= STRAIGHT_IN_COPIES ? COPIES : 1;
    for (size_t copy = 1; copy < copies; copy++)
        place(&run, "occluder", workload->model, copy);
    if (variant != OVER_SURFACE && variant != OVER_COPIES)
        return run;
    for (size_t copy = 0; copy < copies; copy++)
        place(&run, "walkable", surface, copy);
    const struct field fields[] = {TEXTS_FIELD("name", "guard"),
                                   TEXTS_FIELD("hearing.routes", "walkable")};
    apply_at_start(&run, (struct item){"profile", fields, COUNT_OF(fields)});
    return run;
}

static size_t count_heard(const struct sim_result *result)
{
    size_t count = 0;
    for (size_t i = 0; i < result->event_count; i++)
        count += result->events[i].kind == EVENT_SENSE && result->events[i].phase == PHASE_INSTANT;
    return count;
}

json_t *measure_sound_over_surface(const struct workload *workload)
{
    double bake_s, ms[VARIANTS] = {0}, heard[VARIANTS] = {0};
    struct model *surface = surface_bake(workload->model, &bake_s);
    struct script_run runs[VARIANTS];
    for (enum footstep_variant variant = 0; variant < VARIANTS; variant++)
        runs[variant] = start(workload, variant, surface);
    for (int frame = 1; frame < workload->frames; frame++)
        for (size_t i = 0; i < VARIANTS; i++) {
            script_run_step(&runs[i], frame);
            double share = frame >= WARM_FRAMES ? 1.0 / (workload->frames - WARM_FRAMES) : 0;
            ms[i] += runs[i].cpu_ms * share;
            heard[i] += (double)count_heard(&runs[i].result) * share;
        }
    for (size_t i = 0; i < VARIANTS; i++)
        script_run_stop(&runs[i]);
    double area_m2 = level_walkable_m2(model_level(surface));
    model_release(surface);
    return json_pack("{ss ss sf sf sf sf sf sf sf sf sf sf sf}", "measure", "walkable", "map",
                     workload->recipe.name, "bake_s", bake_s, "surface_m2", area_m2, "silent_ms",
                     ms[SILENT], "straight_ms", ms[STRAIGHT], "walkable_ms", ms[OVER_SURFACE],
                     "ratio", ms[OVER_SURFACE] / ms[STRAIGHT], "ratio_of_what_footsteps_add",
                     (ms[OVER_SURFACE] - ms[SILENT]) / (ms[STRAIGHT] - ms[SILENT]),
                     "straight_heard", heard[STRAIGHT], "walkable_heard", heard[OVER_SURFACE],
                     "straight_16_levels_ms", ms[STRAIGHT_IN_COPIES], "walkable_16_levels_ms",
                     ms[OVER_COPIES]);
}
