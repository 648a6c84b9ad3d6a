#include "unit/sound/site.h"

#include "engine/level/cooked.h"

struct model *floor_model(double x0, double z0, double x1, double z1, double y)
{
    struct level level = {0};
    uint32_t part = add_part(&level, "", "");
    add_mesh(&level);
    add_sheet(&level, V(x0, y, z0), V(0, 0, z1 - z0), V(x1 - x0, 0, 0), 1, part);
    add_instance(&level, V(0, 0, 0), UNTURNED, V(1, 1, 1), NULL);
    uint8_t hash[MODEL_HASH_BYTES];
    cooked_hash(&level, hash);
    return model_build(&level, hash);
}

void with_model(struct sim_stage *stage, struct model *model)
{
    stage->items.items[stage->items.count - 1].model = model;
}

void give_block(struct sim_stage *stage, int id, struct vec3 min, struct vec3 max, const char *more)
{
    struct vec3 size = vec3_sub(max, min), center = vec3_along(min, size, 0.5);
    give(stage, "occluder id=%d box.center=%.9g,%.9g,%.9g box.size=%.9g,%.9g,%.9g %s", id, center.x,
         center.y, center.z, size.x, size.y, size.z, more);
}

void restore_with_models(struct sim_stage *stage)
{
    byte_array bytes = {0};
    model_array models = {0};
    struct error error;
    sim_save(stage->sim, &bytes);
    sim_placed_models(stage->sim, &models);
    struct sim *restored =
        sim_load(&stage->options, bytes.items, bytes.count, models.items, models.count, &error);
    cr_assert(restored, "%s", error.message);
    sim_destroy(stage->sim);
    stage->sim = restored;
    stage->result = (struct sim_result){0};
    array_free(&bytes);
    array_free(&models);
}

const struct event *heard_by(const struct sim_stage *stage, uint64_t observer)
{
    for (size_t i = 0; i < stage->result.event_count; i++) {
        const struct event *event = &stage->result.events[i];
        if (event->kind == EVENT_SENSE && event->observer == observer &&
            event->phase != PHASE_INACTIVE && strcmp(event->text, "hearing") == 0)
            return event;
    }
    return NULL;
}

double level_at(const struct sim_stage *stage, uint64_t observer)
{
    const struct event *event = heard_by(stage, observer);
    return event ? event->extra->level_db : -INFINITY;
}

const char *hearing_text(struct sim_stage *stage, int observer, int target)
{
    struct sim_answer answer = ask(stage, "explain observer=%d target=%d", observer, target);
    const struct fact *text = fact_at(answer.facts, "senses/hearing/text");
    cr_assert(text);
    return text->text;
}
