#include "base/archive.h"

/* After a fault, each of these gives something harmless, and `broken` tells. */
static uint64_t take_varint(struct archive_reader *reader)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64 && reader->next < reader->end; shift += 7) {
        unsigned char byte = *reader->next++;
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    reader->broken = true;
    return 0;
}

static size_t take_count(struct archive_reader *reader, size_t most)
{
    uint64_t count = take_varint(reader);
    reader->broken |= count > most;
    return reader->broken ? 0 : (size_t)count;
}

static size_t bytes_left(const struct archive_reader *reader)
{
    return (size_t)(reader->end - reader->next);
}

static double take_double(struct archive_reader *reader)
{
    uint64_t bits = 0;
    reader->broken |= bytes_left(reader) < sizeof bits;
    for (size_t i = 0; i < sizeof bits && !reader->broken; i++)
        bits |= (uint64_t)*reader->next++ << 8 * i;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static const char *take_text(struct archive_reader *reader)
{
    const char *text = (const char *)reader->next;
    const unsigned char *end = memchr(text, '\0', bytes_left(reader));
    reader->broken |= !end;
    if (!end)
        return "";
    reader->next = end + 1;
    return text;
}

static struct field take_field(struct archive_reader *reader)
{
    struct field field = {.name = take_text(reader)};
    field.kind = (enum field_kind)take_count(reader, FIELD_TEXTS);
    field.count = take_count(reader, bytes_left(reader));
    if (field.kind == FIELD_IDS) {
        uint64_t *ids = arena_alloc(&reader->arena, field.count, sizeof *ids);
        for (size_t i = 0; i < field.count; i++)
            ids[i] = take_varint(reader);
        field.ids = ids;
    } else if (field.kind == FIELD_TEXTS) {
        const char **texts = arena_alloc(&reader->arena, field.count, sizeof *texts);
        for (size_t i = 0; i < field.count; i++)
            texts[i] = take_text(reader);
        field.texts = texts;
    } else {
        size_t count = field.count * (field.kind == FIELD_VECTORS ? 3 : 1);
        double *numbers = arena_alloc(&reader->arena, count, sizeof *numbers);
        for (size_t i = 0; i < count; i++)
            numbers[i] = take_double(reader);
        field.numbers = numbers;
    }
    return field;
}

static struct field_list take_fields(struct archive_reader *reader)
{
    size_t count = take_count(reader, bytes_left(reader) / 3);
    struct field *fields = arena_alloc(&reader->arena, count, sizeof *fields);
    for (size_t i = 0; i < count; i++)
        fields[i] = take_field(reader);
    return (struct field_list){fields, count};
}

static void take_declaration(struct archive_reader *reader)
{
    reader->broken |= reader->type_count == ARCHIVE_TYPES_MAX;
    if (reader->broken)
        return;
    struct stored_type *type = arena_alloc(&reader->arena, 1, sizeof *type);
    reader->types[reader->type_count++] = type;
    type->name = take_text(reader);
    type->count = take_count(reader, ARCHIVE_COLUMNS_MAX);
    for (size_t i = 0; i < type->count; i++) {
        type->names[i] = take_text(reader);
        type->kinds[i] = (uint8_t)take_count(reader, COLUMN_FIELDS);
    }
}

const char *archive_next(struct archive_reader *reader)
{
    while (!reader->broken && reader->next < reader->end) {
        size_t number = take_count(reader, reader->type_count);
        if (number > 0) {
            reader->present = reader->types[number - 1];
            return reader->present->name;
        }
        take_declaration(reader);
    }
    return NULL;
}

union value {
    bool flag;
    uint8_t u8;
    uint32_t u32;
    uint64_t u64;
    double doubles[4];
    const char *text;
    struct field_list fields;
};

static bool fits(const struct column *column, double number)
{
    return !column ||
           (isnan(number) ? column->may_be_nan : number >= column->least && number <= column->most);
}

/* Gives the size of the value, or 0 if it is out of range. */
static size_t take_value(struct archive_reader *reader, enum column_kind kind,
                         const struct column *column, union value *value)
{
    if (kind == COLUMN_TEXT) {
        value->text = take_text(reader);
        return sizeof value->text;
    }
    if (kind == COLUMN_FIELDS) {
        value->fields = take_fields(reader);
        return sizeof value->fields;
    }
    size_t doubles = column_doubles(kind);
    for (size_t i = 0; i < doubles; i++) {
        value->doubles[i] = take_double(reader);
        if (!fits(column, value->doubles[i]) ||
            !isnan(value->doubles[i]) != !isnan(value->doubles[0]))
            return 0;
    }
    if (doubles > 0)
        return doubles * sizeof(double);
    uint64_t whole = take_varint(reader) - (kind == COLUMN_I64);
    if (kind == COLUMN_BOOL) {
        value->flag = whole != 0;
        return sizeof value->flag;
    }
    if (kind != COLUMN_U64 && !fits(column, (double)(int64_t)whole))
        return 0;
    if (kind == COLUMN_U8)
        value->u8 = (uint8_t)whole;
    else if (kind == COLUMN_U32)
        value->u32 = (uint32_t)whole;
    else
        value->u64 = whole;
    return kind == COLUMN_U8    ? sizeof value->u8
           : kind == COLUMN_U32 ? sizeof value->u32
                                : sizeof whole;
}

static void match_columns(struct stored_type *stored, const struct record_type *type,
                          struct arena *arena)
{
    struct column_list own = record_columns(type, arena);
    struct column *missing = arena_alloc(arena, own.count, sizeof *missing);
    stored->matched = type;
    stored->missing = (struct column_list){missing, 0};
    memset(stored->columns, 0, sizeof stored->columns);
    for (const struct column *column = own.items; own.count-- > 0; column++) {
        size_t i = 0;
        while (i < stored->count &&
               (column->kind != stored->kinds[i] || strcmp(column->name, stored->names[i]) != 0))
            i++;
        if (i < stored->count)
            stored->columns[i] = column;
        else
            missing[stored->missing.count++] = *column;
    }
}

static bool store_setting_list(const struct column *column, struct field_list list, void *record,
                               struct error *error)
{
    char *member = (char *)record + column->offset;
    memset(member, 0, column_size(column));
    if (list.count == 0)
        return true;
    struct field field = list.fields[0];
    field.name = column->name;
    return setting_store(column->row, &field, COORDINATES_GLTF, member - column->row->offset,
                         error);
}

bool archive_read(struct archive_reader *reader, const struct record_type *type, void *record,
                  struct error *error)
{
    struct stored_type *stored = reader->present;
    if (stored->matched != type)
        match_columns(stored, type, &reader->arena);
    for (size_t i = 0; i < stored->missing.count; i++)
        column_reset(&stored->missing.items[i], record);
    for (size_t i = 0; i < stored->count; i++) {
        union value value;
        size_t size = take_value(reader, stored->kinds[i], stored->columns[i], &value);
        if (reader->broken)
            return error_set(error, "it is cut short or damaged, in a record of %s", type->name);
        if (size == 0)
            return error_set(error, "%s.%s is out of range", type->name, stored->names[i]);
        const struct column *column = stored->columns[i];
        if (column && !column_is_setting_list(column))
            memcpy((char *)record + column->offset, &value, size);
        else if (column && !store_setting_list(column, value.fields, record, error))
            return false;
    }
    return true;
}

void archive_close(struct archive_reader *reader)
{
    arena_free(&reader->arena);
}
