/* A step, which may start a new level. Rather than clear each kind of state, a reset rebuilds the
 * simulation from its definitions, so that nothing of the old level can be left behind. */
#include "sim/checkpoint/records.h"

/* Events that must outlive the simulation that made them. */
struct kept_events {
    event_array events;
    struct arena arena;
};

static struct event copy_event(struct event event, struct arena *arena)
{
    if (event.text)
        event.text = arena_text(arena, event.text);
    if (!event.extra)
        return event;
    struct event_extra *extra = arena_copy(arena, event.extra, 1, sizeof *extra);
    const char **tags = arena_alloc(arena, extra->tags.count, sizeof *tags);
    for (size_t i = 0; i < extra->tags.count; i++)
        tags[i] = arena_text(arena, extra->tags.items[i]);
    extra->tags.items = tags;
    extra->ids = arena_copy(arena, extra->ids, extra->id_count, sizeof *extra->ids);
    if (extra->category)
        extra->category = arena_text(arena, extra->category);
    event.extra = extra;
    return event;
}

/* Runs the items that start at index `first` of the host's frame. */
static struct sim_stats run_part(struct sim *sim, struct frame part, size_t first,
                                 struct kept_events *kept)
{
    struct sim_result result = sim_run_frame(sim, &part);
    for (size_t i = 0; i < result.event_count; i++) {
        struct event event = copy_event(result.events[i], &kept->arena);
        if (event.kind == EVENT_REFUSED && event.extra->item != SIZE_MAX)
            ((struct event_extra *)event.extra)->item += first;
        array_push(&kept->events, event);
    }
    return result.stats;
}

/* This ends every sense, belief and sensor with the events that the host expects. */
static void remove_entities(struct sim *sim, struct kept_events *kept)
{
    size_t count = 0;
    struct item *items = arena_alloc(&kept->arena, sim->world.entities.count, sizeof *items);
    array_for(entity, &sim->world.entities) {
        if (!entity_lives(entity))
            continue;
        struct field id = field_copy(&(struct field)IDS_FIELD("id", entity->id), &kept->arena);
        items[count++] =
            (struct item){remove_verb.schema.name, arena_copy(&kept->arena, &id, 1, sizeof id), 1};
    }
    run_part(sim, (struct frame){sim->world.time_us, items, count}, 0, kept);
}

static struct sim_result start_level(struct sim *sim, const struct frame *frame, size_t reset)
{
    struct kept_events kept = {0};
    if (reset > 0)
        run_part(sim, (struct frame){sim->world.time_us, frame->items, reset}, 0, &kept);
    remove_entities(sim, &kept);
    sim_keep_only_definitions(sim);
    struct frame rest = {frame->time_us, frame->items + reset, frame->item_count - reset};
    struct sim_stats stats = run_part(sim, rest, reset, &kept);

    struct event_outbox *outbox = &sim->main.outbox;
    array_free(&outbox->events);
    arena_free(&outbox->arena);
    outbox->events = kept.events;
    outbox->arena = kept.arena;
    return (struct sim_result){outbox->events.items, outbox->events.count, stats, true};
}

struct sim_result sim_step(struct sim *sim, const struct frame *frame)
{
    for (size_t i = frame->item_count; i-- > 0;) {
        const struct item *item = &frame->items[i];
        if (item->field_count == 0 && strcmp(item->verb, reset_verb.schema.name) == 0)
            return start_level(sim, frame, i);
    }
    return sim_run_frame(sim, frame);
}
