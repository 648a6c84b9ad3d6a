#include "engine/wire/items.h"

static bool field_from_wire(const HostLink__Field *wire, struct field *field, struct error *error)
{
    *field = (struct field){.name = wire->name, .kind = (enum field_kind)wire->kind};
    size_t values = 0;
    switch (wire->kind) {
    case HOST_LINK__FIELD_KIND__FIELD_KIND_NUMBERS:
        field->count = values = wire->n_numbers;
        field->numbers = wire->numbers;
        break;
    case HOST_LINK__FIELD_KIND__FIELD_KIND_VECTORS:
        field->count = wire->n_numbers / 3;
        values = 3 * field->count;
        field->numbers = wire->numbers;
        break;
    case HOST_LINK__FIELD_KIND__FIELD_KIND_IDS:
        field->count = values = wire->n_ids;
        field->ids = wire->ids;
        break;
    case HOST_LINK__FIELD_KIND__FIELD_KIND_TEXTS:
        field->count = values = wire->n_texts;
        field->texts = (const char *const *)wire->texts;
        break;
    default:
        return error_set(error, "%s has a kind of value that this release does not know",
                         wire->name);
    }
    if (values != wire->n_numbers + wire->n_ids + wire->n_texts)
        return error_set(error, "%s has values that do not fit its kind", wire->name);
    return true;
}

bool fields_from_wire(HostLink__Field *const *wire, size_t count, struct arena *arena,
                      const struct field **fields, struct error *error)
{
    struct field *list = arena_alloc(arena, count, sizeof *list);
    *fields = list;
    for (size_t i = 0; i < count; i++)
        if (!field_from_wire(wire[i], &list[i], error))
            return false;
    return true;
}

static bool column_from_wire(ProtobufCBinaryData wire, const char *name, size_t wanted,
                             const double **column, struct error *error)
{
    *column = wire.len > 0 ? (const double *)(const void *)wire.data : NULL;
    if (wire.len > 0 && wire.len != wanted * sizeof(double))
        return error_set(error, "%s has %zu bytes, but its ids need %zu", name, wire.len,
                         wanted * sizeof(double));
    return true;
}

static bool poses_from_wire(const HostLink__Poses *wire, struct poses *poses, struct error *error)
{
    if (wire->ids.len % sizeof(uint64_t) != 0)
        return error_set(error, "ids has %zu bytes, but each takes 8", wire->ids.len);
    size_t count = wire->ids.len / sizeof(uint64_t);
    *poses = (struct poses){.count = count, .ids = (const uint64_t *)(const void *)wire->ids.data};
    return column_from_wire(wire->at, "at", 3 * count, &poses->at, error) &&
           column_from_wire(wire->facing, "facing", 3 * count, &poses->facing, error) &&
           column_from_wire(wire->look, "look", 3 * count, &poses->look, error) &&
           column_from_wire(wire->visibility, "visibility", count, &poses->visibility, error);
}

bool item_from_wire(const HostLink__Item *wire, struct arena *arena, struct item *item,
                    struct error *error)
{
    *item = (struct item){.verb = wire->verb, .field_count = wire->n_fields};
    if (!fields_from_wire(wire->fields, wire->n_fields, arena, &item->fields, error) ||
        (wire->poses && !poses_from_wire(wire->poses, &item->poses, error)))
        return error_prefix(error, "%s: ", wire->verb);
    return true;
}

static HostLink__Field *field_to_wire(const struct field *field, struct arena *arena)
{
    HostLink__Field *wire = arena_alloc(arena, 1, sizeof *wire);
    host_link__field__init(wire);
    wire->name = (char *)field->name;
    wire->kind = (HostLink__FieldKind)field->kind;
    if (field->kind == FIELD_IDS) {
        wire->n_ids = field->count;
        wire->ids = (uint64_t *)field->ids;
    } else if (field->kind == FIELD_TEXTS) {
        wire->n_texts = field->count;
        wire->texts = (char **)field->texts;
    } else {
        wire->n_numbers = field->count * (field->kind == FIELD_VECTORS ? 3 : 1);
        wire->numbers = (double *)field->numbers;
    }
    return wire;
}

static ProtobufCBinaryData column_to_wire(const void *values, size_t count)
{
    return (ProtobufCBinaryData){.len = values ? count * sizeof(double) : 0,
                                 .data = (uint8_t *)values};
}

HostLink__Item *item_to_wire(const struct item *item, struct arena *arena)
{
    HostLink__Item *wire = arena_alloc(arena, 1, sizeof *wire);
    host_link__item__init(wire);
    wire->verb = (char *)item->verb;
    wire->n_fields = item->field_count;
    wire->fields = arena_alloc(arena, item->field_count, sizeof *wire->fields);
    for (size_t i = 0; i < item->field_count; i++)
        wire->fields[i] = field_to_wire(&item->fields[i], arena);

    const struct poses *poses = &item->poses;
    if (poses->count > 0) {
        wire->poses = arena_alloc(arena, 1, sizeof *wire->poses);
        host_link__poses__init(wire->poses);
        wire->poses->ids = column_to_wire(poses->ids, poses->count);
        wire->poses->at = column_to_wire(poses->at, 3 * poses->count);
        wire->poses->facing = column_to_wire(poses->facing, 3 * poses->count);
        wire->poses->look = column_to_wire(poses->look, 3 * poses->count);
        wire->poses->visibility = column_to_wire(poses->visibility, poses->count);
    }
    return wire;
}
