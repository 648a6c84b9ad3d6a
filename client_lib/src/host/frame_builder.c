#include "frame_builder.h"

#include <string.h>

enum {
    FIRST_FIELDS = 4
};

#define WHOLE_DOUBLE_MAX 9007199254740992.0

static void note_error(struct frame_builder *builder, percept_status status, const char *verb,
                       const char *subject, const char *complaint)
{
    if (builder->error.status == PERCEPT_OK)
        percept_fail(&builder->error, status, "%s: %s %s", verb, subject, complaint);
}

static void *take(struct frame_builder *builder, const char *verb, size_t count, size_t size)
{
    if (count > (FRAME_MAX_BYTES - builder->bytes) / size) {
        note_error(builder, PERCEPT_INVALID, verb, "it", "would take the open frame past 256 MiB");
        return NULL;
    }
    void *block = link_arena_take(&builder->arena, count * size);
    if (block)
        builder->bytes += count * size;
    else
        note_error(builder, PERCEPT_NO_MEMORY, verb, "memory", "ran out");
    return block;
}

static void *copy(struct frame_builder *builder, const char *verb, const void *values, size_t count,
                  size_t size)
{
    void *block = take(builder, verb, count, size);
    if (block && count > 0)
        memcpy(block, values, count * size);
    return block;
}

static char *copy_text(struct frame_builder *builder, const char *verb, const char *text)
{
    return copy(builder, verb, text, strlen(text) + 1, 1);
}

/* Turns the item into a no-op. It stays in the frame, so that the others keep their indices. */
static void leave_out(percept_item *item)
{
    static const HostLink__Poses none = HOST_LINK__POSES__INIT;
    item->wire.verb = "poses";
    item->wire.poses = (HostLink__Poses *)&none;
    item->wire.n_fields = 0;
    item->left_out = true;
}

static void refuse(percept_item *item, const char *subject, const char *complaint)
{
    note_error(item->builder, PERCEPT_INVALID, item->wire.verb, subject, complaint);
    leave_out(item);
}

percept_item *percept_builder_item(struct frame_builder *builder, const char *verb)
{
    if (!verb) {
        note_error(builder, PERCEPT_INVALID, "an item", "its verb", "is NULL");
        return NULL;
    }
    percept_item *item = take(builder, verb, 1, sizeof *item);
    char *name = copy_text(builder, verb, verb);
    if (!item || !name)
        return NULL;
    *item = (percept_item){.wire = HOST_LINK__ITEM__INIT,
                           .builder = builder,
                           .starts_tick = builder_count(builder) == builder->held};
    item->wire.verb = name;
    HostLink__Item *wire = &item->wire;
    if (percept_queue_append(&builder->items, &wire, sizeof wire))
        return item;
    note_error(builder, PERCEPT_NO_MEMORY, verb, "memory", "ran out");
    return NULL;
}

void percept_builder_continue(struct frame_builder *builder)
{
    builder->first_index += builder_count(builder);
    link_arena_reset(&builder->arena);
    queue_clear(&builder->items);
    builder->bytes = builder->held = 0;
}

void percept_builder_reset(struct frame_builder *builder)
{
    percept_builder_continue(builder);
    builder->first_index = 0;
    builder->error.status = PERCEPT_OK;
}

void percept_builder_free(struct frame_builder *builder)
{
    link_arena_free(&builder->arena);
    percept_queue_free(&builder->items);
}

/* --- Poses --- */

/* A frame that stays open gets the same entities' poses tick after tick. Only the last count, so
 * they take over the memory of those before, and a long outage does not swell the frame. */
static HostLink__Poses *take_over_poses(struct frame_builder *builder, size_t count,
                                        const uint64_t *ids, bool at, bool facing, bool visibility,
                                        bool look)
{
    for (size_t i = builder->held; i-- > 0;) {
        HostLink__Item *item = builder_items(builder)[i];
        HostLink__Poses *poses = item->poses;
        if (poses && poses->ids.len == count * sizeof *ids && (poses->at.len > 0) == at &&
            (poses->facing.len > 0) == facing && (poses->visibility.len > 0) == visibility &&
            (poses->look.len > 0) == look && memcmp(poses->ids.data, ids, poses->ids.len) == 0) {
            leave_out((percept_item *)item);
            return poses;
        }
    }
    return NULL;
}

static bool set_column(struct frame_builder *builder, ProtobufCBinaryData *column,
                       const void *values, size_t count, size_t size)
{
    if (!values)
        return true;
    if (!column->data)
        column->data = take(builder, "poses", count, size);
    if (!column->data)
        return false;
    column->len = count * size;
    memcpy(column->data, values, column->len);
    return true;
}

void percept_builder_poses(struct frame_builder *builder, size_t count, const uint64_t *ids,
                           const double *at, const double *facing, const double *visibility,
                           const double *look)
{
    percept_item *item = percept_builder_item(builder, "poses");
    if (!item)
        return;
    if (count == 0 || !ids) {
        if (count > 0)
            refuse(item, "ids", "is NULL");
        leave_out(item);
        return;
    }
    static const HostLink__Poses none = HOST_LINK__POSES__INIT;
    HostLink__Poses *poses = take_over_poses(builder, count, ids, at, facing, visibility, look);
    if (!poses)
        poses = copy(builder, "poses", &none, 1, sizeof none);
    item->wire.poses = poses;
    if (!poses || !set_column(builder, &poses->ids, ids, count, sizeof *ids) ||
        !set_column(builder, &poses->at, at, count, 3 * sizeof *at) ||
        !set_column(builder, &poses->facing, facing, count, 3 * sizeof *facing) ||
        !set_column(builder, &poses->look, look, count, 3 * sizeof *look) ||
        !set_column(builder, &poses->visibility, visibility, count, sizeof *visibility))
        leave_out(item);
}

void percept_builder_forget_poses(struct frame_builder *builder)
{
    for (size_t i = 0; i < builder_count(builder); i++)
        if (builder_items(builder)[i]->poses)
            leave_out((percept_item *)builder_items(builder)[i]);
}

/* --- Fields --- */

static bool make_room_for_field(percept_item *item)
{
    HostLink__Item *wire = &item->wire;
    if (wire->n_fields < item->field_capacity)
        return true;
    size_t capacity = item->field_capacity ? 2 * item->field_capacity : FIRST_FIELDS;
    HostLink__Field **fields = take(item->builder, wire->verb, capacity, sizeof *fields);
    if (!fields)
        return false;
    for (size_t i = 0; i < wire->n_fields; i++)
        fields[i] = wire->fields[i];
    wire->fields = fields;
    item->field_capacity = capacity;
    return true;
}

/* Adds a field, and puts a copy of its values in `*kept`. NULL if the item is left out. */
static HostLink__Field *add_field(percept_item *item, const char *name, HostLink__FieldKind kind,
                                  const void *values, size_t count, size_t size, void **kept)
{
    if (!item || item->left_out)
        return NULL;
    if (!name || (count > 0 && !values)) {
        refuse(item, name ? name : "a field's name", "is NULL");
        return NULL;
    }
    HostLink__Field *field = take(item->builder, item->wire.verb, 1, sizeof *field);
    char *own_name = copy_text(item->builder, item->wire.verb, name);
    *kept = copy(item->builder, item->wire.verb, values, count, size);
    if (!field || !own_name || !*kept || !make_room_for_field(item)) {
        leave_out(item);
        return NULL;
    }
    *field = (HostLink__Field)HOST_LINK__FIELD__INIT;
    field->name = own_name;
    field->kind = kind;
    item->wire.fields[item->wire.n_fields++] = field;
    return field;
}

static void set_doubles(percept_item *item, const char *name, HostLink__FieldKind kind,
                        const double *values, size_t count, size_t width)
{
    void *kept;
    HostLink__Field *field =
        add_field(item, name, kind, values, count, width * sizeof *values, &kept);
    if (field) {
        field->numbers = kept;
        field->n_numbers = count * width;
    }
}

void percept_set_numbers(percept_item *item, const char *name, const double *values, size_t count)
{
    set_doubles(item, name, HOST_LINK__FIELD_KIND__FIELD_KIND_NUMBERS, values, count, 1);
}

void percept_set_vectors(percept_item *item, const char *name, const double *values, size_t count)
{
    set_doubles(item, name, HOST_LINK__FIELD_KIND__FIELD_KIND_VECTORS, values, count, 3);
}

void percept_set_ids(percept_item *item, const char *name, const uint64_t *values, size_t count)
{
    void *kept;
    HostLink__Field *field = add_field(item, name, HOST_LINK__FIELD_KIND__FIELD_KIND_IDS, values,
                                       count, sizeof *values, &kept);
    if (field) {
        field->ids = kept;
        field->n_ids = count;
    }
}

void percept_set_texts(percept_item *item, const char *name, const char *const *values,
                       size_t count)
{
    void *kept;
    HostLink__Field *field = add_field(item, name, HOST_LINK__FIELD_KIND__FIELD_KIND_TEXTS, values,
                                       count, sizeof *values, &kept);
    if (!field)
        return;
    field->texts = kept;
    field->n_texts = count;
    for (size_t i = 0; i < count && !item->left_out; i++) {
        if (!values[i])
            refuse(item, name, "is NULL");
        else
            field->texts[i] = copy_text(item->builder, item->wire.verb, values[i]);
        if (!field->texts[i])
            leave_out(item);
    }
}

void percept_set_number(percept_item *item, const char *name, double value)
{
    percept_set_numbers(item, name, &value, 1);
}

void percept_set_id(percept_item *item, const char *name, uint64_t value)
{
    percept_set_ids(item, name, &value, 1);
}

void percept_set_text(percept_item *item, const char *name, const char *value)
{
    percept_set_texts(item, name, &value, 1);
}

void percept_set_vector(percept_item *item, const char *name, double x, double y, double z)
{
    percept_set_vectors(item, name, (const double[]){x, y, z}, 1);
}

/* --- Reading back --- */

const HostLink__Field *percept_item_field(const HostLink__Item *item, const char *name)
{
    for (size_t i = item->n_fields; i-- > 0;)
        if (strcmp(item->fields[i]->name, name) == 0)
            return item->fields[i];
    return NULL;
}

uint64_t percept_field_id(const HostLink__Field *field, size_t index)
{
    if (index < field->n_ids)
        return field->ids[index];
    double number = index < field->n_numbers ? field->numbers[index] : 0;
    bool whole = number >= 0 && number <= WHOLE_DOUBLE_MAX && number == (double)(uint64_t)number;
    return whole ? (uint64_t)number : 0;
}

uint64_t percept_item_id(const HostLink__Item *item, const char *name)
{
    const HostLink__Field *field = percept_item_field(item, name);
    return field && field->n_ids + field->n_numbers == 1 ? percept_field_id(field, 0) : 0;
}

const char *percept_item_text(const HostLink__Item *item, const char *name)
{
    const HostLink__Field *field = percept_item_field(item, name);
    return field && field->n_texts == 1 ? field->texts[0] : NULL;
}
