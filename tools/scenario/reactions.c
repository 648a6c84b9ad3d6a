#include "scenario/reactions.h"

#include "scenario/lines.h"
#include "scenario/pattern_check.h"

enum {
    /* Reactions that set one another off can double in every frame. */
    PENDING_MAX = 100000
};

bool reactions_check(const struct scenario *scenario, struct error *error)
{
    struct inventory inventory;
    inventory_take(&inventory, scenario);
    bool good = true;
    for (size_t i = 0; good && i < scenario->reactions.count; i++) {
        const struct reaction *reaction = &scenario->reactions.items[i];
        good = pattern_check(reaction->when, &inventory, false, error);
        if (good)
            pattern_warn_if_hidden(reaction->when, &inventory, (double)reaction->step.time_us / 1e6,
                                   INFINITY);
    }
    inventory_free(&inventory);
    return good;
}

static bool check_bindings(const struct reaction *reaction, const json_t *line, struct error *error)
{
    for (size_t i = 0; i < reaction->binding_count; i++) {
        const struct line_binding *binding = &reaction->bindings[i];
        if (json_object_get(line, binding->key))
            continue;
        error_format(error, "the %s line at %g s has no %s for $%s; make `when` narrower",
                     line_text(line, "event"), json_number_value(json_object_get(line, "t")),
                     binding->key, binding->key);
        place_prefix(reaction->step.source.field_places[binding->field], error);
        return false;
    }
    return true;
}

bool reactions_observe(struct reactions *reactions, json_t *line, int64_t time_us,
                       struct error *error)
{
    const struct scenario *scenario = reactions->scenario;
    struct pattern_rules rules = pattern_usual_rules(scenario);
    array_extend(&reactions->has_fired, scenario->reactions.count);
    for (size_t i = 0; i < scenario->reactions.count; i++) {
        const struct reaction *reaction = &scenario->reactions.items[i];
        if (time_us < reaction->step.time_us || (reaction->once && reactions->has_fired.items[i]) ||
            !pattern_selects(reaction->when, line, rules))
            continue;
        if (!check_bindings(reaction, line, error))
            return false;
        if (reactions->pending.count == PENDING_MAX)
            return node_fail(
                reaction->when, error,
                "over %d steps are waiting to be played; does this one set itself off?",
                PENDING_MAX);
        reactions->has_fired.items[i] = true;
        array_push(&reactions->pending, (struct pending_reaction){reaction, json_incref(line),
                                                                  time_us + reaction->delay_us});
    }
    return true;
}

static struct step bound_step(const struct pending_reaction *pending, struct arena *arena)
{
    const struct reaction *reaction = pending->reaction;
    struct step step = reaction->step;
    struct item *item = &step.source.item;
    struct field *fields = arena_copy(arena, item->fields, item->field_count, sizeof *fields);
    item->fields = fields;
    for (size_t i = 0; i < reaction->binding_count; i++) {
        struct field *field = &fields[reaction->bindings[i].field];
        const json_t *value = json_object_get(pending->line, reaction->bindings[i].key);
        if (field->kind == FIELD_IDS) {
            field->ids = arena_copy(arena, &(uint64_t){line_read_id(value)}, 1, sizeof(uint64_t));
        } else {
            struct vec3 at = line_read_position(value);
            field->numbers = arena_copy(arena, (double[]){at.x, at.y, at.z}, 3, sizeof(double));
        }
    }
    return step;
}

void reactions_take_due(struct reactions *reactions, int64_t time_us, struct arena *arena,
                        step_array *steps)
{
    array_for(pending, &reactions->pending) {
        if (pending->due_us > time_us)
            continue;
        array_push(steps, bound_step(pending, arena));
        json_decref(pending->line);
    }
    array_keep(&reactions->pending, pending, pending->due_us > time_us);
}

void reactions_free(struct reactions *reactions)
{
    array_for(pending, &reactions->pending)
        json_decref(pending->line);
    array_free(&reactions->pending);
    array_free(&reactions->has_fired);
}
