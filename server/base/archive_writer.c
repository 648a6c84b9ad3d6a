/* A record is its type's number from 1, then its values; 0 starts the declaration of the next type.
 * Whole numbers are base-128 varints, and doubles are 8 bytes, the lowest first. */
#include "base/archive.h"

enum {
    VARINT_BYTES_MAX = 10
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

static void put_value(byte_array *bytes, enum column_kind kind, const void *value)
{
    switch (kind) {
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
        put_fields(bytes, value);
        break;
    default:
        put_doubles(bytes, value, column_doubles(kind));
    }
}

void archive_write(struct archive_writer *writer, const struct record_type *type,
                   const void *record)
{
    byte_array *bytes = writer->bytes;
    size_t number = writer->declared_count;
    while (number > 0 && writer->declared[number - 1] != type)
        number--;
    if (number == 0) {
        writer->declared[writer->declared_count++] = type;
        number = writer->declared_count;
        put_varint(bytes, 0);
        put_text(bytes, type->name);
        put_varint(bytes, type->count);
        for (size_t i = 0; i < type->count; i++) {
            put_text(bytes, type->columns[i].name);
            put_varint(bytes, type->columns[i].kind);
        }
    }
    put_varint(bytes, number);
    for (size_t i = 0; i < type->count; i++)
        put_value(bytes, type->columns[i].kind, (const char *)record + type->columns[i].offset);
}
