/* A record is its type's number from 1, then its values; 0 starts the declaration of the next type.
 * Whole numbers are base-128 varints, and doubles are 8 bytes, the lowest first. */
#include "base/archive.h"
#include "base/assert.h"

enum {
    VARINT_BYTES_MAX = 10,
    /* Copies are read in place, so each is aligned for the widest number. */
    COPY_ALIGNMENT = sizeof(double)
};

static void put_varint(byte_array *bytes, uint64_t value)
{
    array_reserve(bytes, bytes->count + VARINT_BYTES_MAX);
    for (; value >= 0x80; value >>= 7)
        bytes->items[bytes->count++] = (unsigned char)(value | 0x80);
    bytes->items[bytes->count++] = (unsigned char)value;
}

static void put_doubles(byte_array *bytes, const double *values, size_t count)
{
    array_reserve(bytes, bytes->count + count * sizeof *values);
    unsigned char *next = bytes->items + bytes->count;
    for (size_t i = 0; i < count; i++) {
        uint64_t bits;
        memcpy(&bits, &values[i], sizeof bits);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
        bits = __builtin_bswap64(bits);
#endif
        memcpy(next + i * sizeof bits, &bits, sizeof bits);
    }
    bytes->count += count * sizeof *values;
}

static void put_text(byte_array *bytes, const char *text)
{
    array_append(bytes, text ? text : "", text ? strlen(text) + 1 : 1);
}

static void put_fields(byte_array *bytes, const struct field_list *list)
{
    put_varint(bytes, list->count);
    for (size_t i = 0; i < list->count; i++) {
        const struct field *field = &list->fields[i];
        put_text(bytes, field->name);
        put_varint(bytes, field->kind);
        put_varint(bytes, field->count);
        for (size_t j = 0; j < field->count; j++) {
            if (field->kind == FIELD_IDS)
                put_varint(bytes, field->ids[j]);
            else if (field->kind == FIELD_TEXTS)
                put_text(bytes, field->texts[j]);
            else if (field->kind == FIELD_VECTORS)
                put_doubles(bytes, field->numbers + 3 * j, 3);
            else
                put_doubles(bytes, field->numbers + j, 1);
        }
    }
}

static void put_setting_list(byte_array *bytes, const struct setting *row, const void *value)
{
    const struct text_list *texts = value;
    const struct body_points *points = value;
    struct field field =
        row->type == SETTING_POINTS
            ? (struct field){"", FIELD_VECTORS, points->count, .numbers = &points->offsets[0].x}
            : (struct field){"", FIELD_TEXTS, texts->count, .texts = texts->items};
    put_fields(bytes, &(struct field_list){&field, field.count > 0});
}

static void put_value(byte_array *bytes, const struct column *column, const void *value)
{
    switch (column->kind) {
    case COLUMN_BOOL:
        put_varint(bytes, *(const bool *)value);
        break;
    case COLUMN_U8:
        put_varint(bytes, *(const uint8_t *)value);
        break;
    case COLUMN_U32:
        put_varint(bytes, *(const uint32_t *)value);
        break;
    case COLUMN_U64:
        put_varint(bytes, *(const uint64_t *)value);
        break;
    case COLUMN_I64: /* -1, for "never yet", is the only negative value, and becomes the shortest */
        put_varint(bytes, *(const uint64_t *)value + 1);
        break;
    case COLUMN_TEXT:
        put_text(bytes, *(const char *const *)value);
        break;
    case COLUMN_FIELDS:
        if (column->row)
            put_setting_list(bytes, column->row, value);
        else
            put_fields(bytes, value);
        break;
    default:
        put_doubles(bytes, value, column_doubles(column->kind));
    }
}

static size_t plain_size(struct column_list columns)
{
    size_t size = 0;
    for (const struct column *column = columns.items; columns.count-- > 0; column++) {
        if (column->kind == COLUMN_TEXT || column->kind == COLUMN_FIELDS)
            return 0;
        if (column->offset + column_size(column) > size)
            size = column->offset + column_size(column);
    }
    return size;
}

/* Gives the type's index, and writes its declaration if this is its first record. */
static uint32_t declare(struct archive_writer *writer, const struct record_type *type)
{
    for (size_t i = writer->declared_count; i-- > 0;)
        if (writer->declared[i].type == type)
            return (uint32_t)i;
    ASSERT(writer->declared_count < ARCHIVE_TYPES_MAX);
    struct column_list columns = record_columns(type, &writer->arena);
    writer->declared[writer->declared_count] =
        (struct declared_type){type, columns, plain_size(columns)};
    put_varint(writer->bytes, 0);
    put_text(writer->bytes, type->name);
    put_varint(writer->bytes, columns.count);
    for (size_t i = 0; i < columns.count; i++) {
        put_text(writer->bytes, columns.items[i].name);
        put_varint(writer->bytes, columns.items[i].kind);
    }
    return (uint32_t)writer->declared_count++;
}

static void put_record(byte_array *bytes, const struct archive_writer *writer, uint32_t type,
                       const void *record)
{
    struct column_list columns = writer->declared[type].columns;
    put_varint(bytes, type + 1);
    for (size_t i = 0; i < columns.count; i++)
        put_value(bytes, &columns.items[i], (const char *)record + columns.items[i].offset);
}

static size_t copy_stride(const struct declared_type *type)
{
    return (type->plain_size + COPY_ALIGNMENT - 1) / COPY_ALIGNMENT * COPY_ALIGNMENT;
}

static void copy_record(struct archive_writer *writer, uint32_t type, const void *record)
{
    size_t position = writer->bytes->count, runs = writer->runs.count;
    struct copied_run *last = runs > 0 ? &writer->runs.items[runs - 1] : NULL;
    if (last && last->type == type && last->position == position)
        last->count++;
    else
        array_push(&writer->runs, (struct copied_run){position, type, 1});
    byte_array *copies = &writer->copies;
    size_t stride = copy_stride(&writer->declared[type]);
    array_reserve(copies, copies->count + stride);
    memcpy(copies->items + copies->count, record, writer->declared[type].plain_size);
    copies->count += stride;
}

void archive_write(struct archive_writer *writer, const struct record_type *type,
                   const void *record)
{
    uint32_t index = declare(writer, type);
    if (writer->defers && writer->declared[index].plain_size > 0)
        copy_record(writer, index, record);
    else
        put_record(writer->bytes, writer, index, record);
}

static void finish_bytes(struct archive_writer *writer, size_t end, byte_array *archive)
{
    array_append(archive, writer->bytes->items + writer->finished_bytes,
                 end - writer->finished_bytes);
    writer->finished_bytes = end;
}

bool archive_finish_part(struct archive_writer *writer, size_t copied_bytes, byte_array *archive)
{
    size_t start = writer->finished_copies;
    while (writer->finished_runs < writer->runs.count) {
        if (writer->finished_copies - start > copied_bytes)
            return false;
        struct copied_run *run = &writer->runs.items[writer->finished_runs];
        finish_bytes(writer, run->position, archive);
        put_record(archive, writer, run->type, writer->copies.items + writer->finished_copies);
        writer->finished_copies += copy_stride(&writer->declared[run->type]);
        writer->finished_runs += --run->count == 0;
    }
    finish_bytes(writer, writer->bytes->count, archive);
    return true;
}

void archive_writer_free(struct archive_writer *writer)
{
    arena_free(&writer->arena);
    array_free(&writer->copies);
    array_free(&writer->runs);
}
