#include "engine/wire/events.h"

#include "base/text.h"
#include "engine/wire/packet.h"

static char *printable_copy(struct arena *arena, const char *text)
{
    char *copy = arena_text(arena, text);
    text_make_printable(copy);
    return copy;
}

static uint32_t name_index(struct event_writer *writer, const char *name)
{
    if (writer->names.count == 0)
        array_push(&writer->names, "");
    if (!name || !name[0])
        return 0;
    uint64_t hash = 0;
    for (const char *letter = name; *letter; letter++)
        hash = hash * 131 + (unsigned char)*letter;
    hash = hash << 1 | 1;
    /* Names whose hashes collide are merely sent more than once. */
    uint32_t index = id_map_find(&writer->name_by_hash, hash);
    if (index != NO_INDEX && strcmp(writer->names.items[index], name) == 0)
        return index;
    index = (uint32_t)writer->names.count;
    array_push(&writer->names, printable_copy(&writer->arena, name));
    id_map_put(&writer->name_by_hash, hash, index);
    return index;
}

static void add_row(struct event_writer *writer, const struct event *event)
{
    uint32_t name = name_index(writer, event->text);
    array_push(&writer->events, *event);
    array_push(&writer->name_indices, name);
}

/* For the last row. */
static HostLink__Detail *add_detail(struct event_writer *writer)
{
    HostLink__Detail *detail = arena_alloc(&writer->arena, 1, sizeof *detail);
    host_link__detail__init(detail);
    detail->event = (uint32_t)writer->events.count - 1;
    array_push(&writer->details, detail);
    return detail;
}

static void set_ids(struct event_writer *writer, HostLink__Detail *detail, const uint64_t *ids,
                    size_t count)
{
    detail->n_ids = count;
    detail->ids = arena_copy(&writer->arena, ids, count, sizeof *ids);
}

static void put_position(const struct event_writer *writer, struct vec3 position, double *numbers)
{
    position = coordinates_position_out(writer->coordinates, position);
    numbers[0] = position.x;
    numbers[1] = position.y;
    numbers[2] = position.z;
}

static void add_extra(struct event_writer *writer, const struct event_extra *extra)
{
    struct arena *arena = &writer->arena;
    HostLink__Detail *detail = add_detail(writer);
    if (is_set(extra->level_db)) {
        detail->n_level_db = 1;
        detail->level_db = arena_copy(arena, &extra->level_db, 1, sizeof(double));
    }
    detail->n_tags = extra->tags.count;
    detail->tags = arena_alloc(arena, extra->tags.count, sizeof *detail->tags);
    for (size_t i = 0; i < extra->tags.count; i++)
        detail->tags[i] = arena_text(arena, extra->tags.items[i]);
    if (is_set(extra->contact.x)) {
        detail->n_contact = 3;
        detail->contact = arena_alloc(arena, 3, sizeof(double));
        put_position(writer, extra->contact, detail->contact);
    }
    if (extra->category)
        detail->text = arena_text(arena, extra->category);
    detail->is_list = extra->is_list;
    set_ids(writer, detail, extra->ids, extra->id_count);
}

void events_add(struct event_writer *writer, const struct event *event)
{
    add_row(writer, event);
    if (event->extra)
        add_extra(writer, event->extra);
}

HostLink__Detail *events_note(struct event_writer *writer, int kind, int64_t time_us,
                              const char *name, uint64_t id, const char *text)
{
    add_row(writer, &(struct event){.kind = (uint8_t)kind, .time_us = time_us, .text = name});
    HostLink__Detail *detail = add_detail(writer);
    detail->id = id;
    if (text)
        detail->text = printable_copy(&writer->arena, text);
    return detail;
}

static uint64_t id_of(const struct item *query, const char *name)
{
    const struct field *field = field_find(query->fields, query->field_count, name);
    uint64_t id;
    return field && field_id(field, 0, &id) ? id : 0;
}

HostLink__Detail *events_reply(struct event_writer *writer, int64_t time_us,
                               const struct item *query, uint64_t request,
                               const struct sim_answer *answer)
{
    for (size_t i = 0; i < answer->belief_count; i++) {
        add_row(writer, &answer->beliefs[i]);
        add_detail(writer)->id = request;
    }
    add_row(writer, &(struct event){.kind = EVENT_REPLY,
                                    .time_us = time_us,
                                    .observer = id_of(query, "observer"),
                                    .target = id_of(query, "target"),
                                    .value = answer->value,
                                    .text = query->verb});
    HostLink__Detail *detail = add_detail(writer);
    detail->id = request;
    detail->is_list = answer->is_list;
    set_ids(writer, detail, answer->ids, answer->id_count);
    detail->n_numbers = answer->number_count;
    detail->numbers =
        arena_copy(&writer->arena, answer->numbers, answer->number_count, sizeof(double));
    return detail;
}

static HostLink__Events *make_columns(struct arena *arena, size_t count)
{
    HostLink__Events *wire = arena_alloc(arena, 1, sizeof *wire);
    host_link__events__init(wire);
    ProtobufCBinaryData *codes[] = {&wire->kinds,   &wire->phases,    &wire->reasons, &wire->states,
                                    &wire->threats, &wire->awareness, &wire->seen};
    for (size_t i = 0; i < COUNT_OF(codes); i++)
        *codes[i] = binary(arena_alloc(arena, count, 1), count);
    wire->n_times_us = wire->n_observers = wire->n_targets = wire->n_emitters = count;
    wire->n_values = wire->n_name_indices = count;
    wire->n_positions = 3 * count;
    wire->times_us = arena_alloc(arena, count, sizeof *wire->times_us);
    wire->observers = arena_alloc(arena, count, sizeof *wire->observers);
    wire->targets = arena_alloc(arena, count, sizeof *wire->targets);
    wire->emitters = arena_alloc(arena, count, sizeof *wire->emitters);
    wire->values = arena_alloc(arena, count, sizeof *wire->values);
    wire->positions = arena_alloc(arena, 3 * count, sizeof *wire->positions);
    return wire;
}

/* A cause has a column of its own, since earlier programs expect such an event to have no name. */
static void move_to_causes(struct event_writer *writer, HostLink__Events *wire, size_t row)
{
    if (wire->n_cause_indices == 0) {
        wire->n_cause_indices = writer->events.count;
        wire->cause_indices = arena_alloc(&writer->arena, writer->events.count, sizeof(uint32_t));
    }
    wire->cause_indices[row] = writer->name_indices.items[row];
    writer->name_indices.items[row] = 0;
}

HostLink__Events *events_finish(struct event_writer *writer)
{
    HostLink__Events *wire = make_columns(&writer->arena, writer->events.count);
    for (size_t i = 0; i < writer->events.count; i++) {
        const struct event *event = &writer->events.items[i];
        wire->kinds.data[i] = event->kind;
        wire->phases.data[i] = event->phase;
        wire->reasons.data[i] = event->reason;
        wire->states.data[i] = event->state;
        wire->threats.data[i] = event->threat;
        wire->awareness.data[i] = event->awareness;
        wire->seen.data[i] = event->seen;
        if (event->place != 0 && wire->places.len == 0)
            wire->places = binary(arena_alloc(&writer->arena, wire->kinds.len, 1), wire->kinds.len);
        if (event->place != 0)
            wire->places.data[i] = event->place;
        if (event_has_cause(event))
            move_to_causes(writer, wire, i);
        wire->times_us[i] = event->time_us;
        wire->observers[i] = event->observer;
        wire->targets[i] = event->target;
        wire->emitters[i] = event->emitter;
        wire->values[i] = event->value;
        put_position(writer, event->position, &wire->positions[3 * i]);
    }
    name_index(writer, NULL);
    wire->name_indices = writer->name_indices.items;
    wire->n_names = writer->names.count;
    wire->names = writer->names.items;
    wire->n_details = writer->details.count;
    wire->details = writer->details.items;
    return wire;
}

void events_reset(struct event_writer *writer)
{
    writer->events.count = writer->name_indices.count = 0;
    writer->names.count = writer->details.count = 0;
    id_map_free(&writer->name_by_hash);
    arena_reset(&writer->arena);
}

void events_free(struct event_writer *writer)
{
    array_free(&writer->events);
    array_free(&writer->name_indices);
    array_free(&writer->names);
    array_free(&writer->details);
    id_map_free(&writer->name_by_hash);
    arena_free(&writer->arena);
}
