#include "engine/tuning.h"

#include "base/text.h"
#include "engine/wire/items.h"

enum {
    WAITING_ITEMS = 16384
};

static bool is_definition(const char *verb)
{
    static const char *const verbs[] = {"material", "level_material", "pain_type", "profile"};
    for (size_t i = 0; i < COUNT_OF(verbs); i++)
        if (strcmp(verb, verbs[i]) == 0)
            return true;
    return false;
}

static struct sim *copy_sim(struct engine *engine, struct error *error)
{
    byte_array bytes = {0};
    model_array models = {0};
    sim_save(engine->sim, &bytes);
    sim_placed_models(engine->sim, &models);
    struct sim *copy =
        sim_load(&engine->sim_options, bytes.items, bytes.count, models.items, models.count, error);
    array_free(&bytes);
    array_free(&models);
    return copy;
}

/* Tries the items from `first` on in a copy of the world, so that the designer hears of a refusal
 * now, even while the game is paused. */
static bool dry_run(struct engine *engine, const item_array *items, size_t first,
                    struct error *error)
{
    struct sim *copy = copy_sim(engine, error);
    if (!copy)
        return false;
    struct frame frame = {engine->status.time_us, items->items, items->count};
    struct sim_result result = sim_step(copy, &frame);
    bool good = true;
    for (size_t i = 0; good && i < result.event_count; i++) {
        const struct event *event = &result.events[i];
        if (event->kind == EVENT_REFUSED && event->extra->item >= first)
            good = error_set(error, "%s", event->text);
    }
    sim_destroy(copy);
    return good;
}

static const char *text_of(const struct item *item, const char *name)
{
    const struct field *field = field_find(item->fields, item->field_count, name);
    bool is_given = strcmp(item->verb, "profile") == 0 && field && field->kind == FIELD_TEXTS &&
                    field->count == 1;
    return is_given ? field->texts[0] : NULL;
}

static void note_name(struct id_map *names, const char *name)
{
    if (name)
        id_map_put(names, text_hash(0, name) | 1, 0);
}

/* A profile that the world does not have is nearly always a misspelt one, and tuning it would
 * change nothing. A new one is only taken as the base of another. */
static bool check_profiles(const struct engine *engine, const item_array *items, size_t first,
                           struct error *error)
{
    struct id_map allowed = {0};
    for (size_t i = 0; i < items->count; i++)
        note_name(&allowed, text_of(&items->items[i], i < first ? "name" : "extends"));
    bool good = true;
    for (size_t i = first; good && i < items->count; i++) {
        const char *name = text_of(&items->items[i], "name");
        if (name && id_map_find(&allowed, text_hash(0, name) | 1) == NO_INDEX &&
            !world_view_has_profile(sim_world_view(engine->sim), name, error))
            good =
                error_prefix(error, "profile \"%s\": in world \"%s\", ", name, engine->setup.name);
    }
    id_map_free(&allowed);
    return good;
}

static void keep(struct engine *engine, const struct item *item)
{
    struct arena *arena = &engine->tuned_arena;
    struct field *fields = arena_alloc(arena, item->field_count, sizeof *fields);
    for (size_t i = 0; i < item->field_count; i++)
        fields[i] = field_copy(&item->fields[i], arena);
    array_push(&engine->tuned, (struct item){.verb = arena_text(arena, item->verb),
                                             .fields = fields,
                                             .field_count = item->field_count});
}

bool tuning_take(struct engine *engine, HostLink__Item *const *items, size_t count,
                 struct error *error)
{
    if (!engine->setup.options.allow_tuning)
        return error_set(error, "the host of world \"%s\" has not set its option allow_tuning",
                         engine->setup.name);
    if (engine->tuned.count + count > WAITING_ITEMS)
        return error_set(error, "over %d definitions would wait for the host's next frame",
                         WAITING_ITEMS);
    const struct engine_setup *setup = &engine->setup;
    item_array *pending = &engine->items;
    pending->count = 0;
    array_append(pending, setup->definitions, engine->configured ? 0 : setup->definition_count);
    array_append(pending, engine->tuned.items, engine->tuned.count);
    size_t first = pending->count;
    for (size_t i = 0; i < count; i++) {
        if (!is_definition(items[i]->verb))
            return error_set(error, "only definitions can be tuned, and \"%s\" is not one",
                             items[i]->verb);
        if (!item_from_wire(items[i], &engine->arena, array_add(pending), error))
            return false;
    }
    if (!dry_run(engine, pending, first, error) || !check_profiles(engine, pending, first, error))
        return false;
    for (size_t i = first; i < pending->count; i++)
        keep(engine, &pending->items[i]);
    return true;
}
