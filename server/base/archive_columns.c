/* Columns that are made from settings rows, and the defaults of columns. */
#include "base/archive.h"
#include "base/assert.h"

/* Wide enough for any position, size or scale that a row accepts, in metres. */
#define VECTOR_LIMIT 1e6
/* Rounding can leave part of a unit vector a little over 1. */
#define UNIT_LIMIT 1.001

static struct column ranged(enum column_kind kind, double least, double most)
{
    return (struct column){.kind = kind, .least = least, .most = most};
}

/* Its kind is 0 for a row whose value only lasts while an item is read. */
static struct column kind_and_range(const struct setting *row)
{
    /* A default may lie outside what can be given, to mean that nothing was. */
    double least = lesser(row->least, row->initial), most = greater(row->most, row->initial);
    switch (row->type) {
    case SETTING_BOOL:
        return ranged(COLUMN_BOOL, 0, 1);
    case SETTING_NUMBER:
        return ranged(COLUMN_DOUBLE, least, most);
    case SETTING_LENGTH: /* no world's unit is longer than a metre */
        return ranged(COLUMN_DOUBLE, lesser(least, 0), greater(most, 0));
    case SETTING_INTEGER:
        return ranged(COLUMN_U32, least, most);
    case SETTING_ID:
        return ranged(COLUMN_U64, 0, 0);
    case SETTING_SECONDS:
        return ranged(COLUMN_I64, floor(least * 1e6), ceil(most * 1e6));
    case SETTING_CHOICE:
        for (most = 0; row->choices[(size_t)most + 1];)
            most++;
        return ranged(COLUMN_U32, 0, most);
    case SETTING_CHOICES:
        return ranged(COLUMN_U32, 0, UINT32_MAX);
    case SETTING_TEXT:
        return ranged(COLUMN_TEXT, 0, 0);
    case SETTING_TEXTS:
    case SETTING_POINTS:
        return ranged(COLUMN_FIELDS, 0, 0);
    case SETTING_POSITION:
    case SETTING_SIZE:
    case SETTING_SCALE:
        return ranged(COLUMN_VEC3, -VECTOR_LIMIT, VECTOR_LIMIT);
    case SETTING_DIRECTION:
        return ranged(COLUMN_VEC3, -UNIT_LIMIT, UNIT_LIMIT);
    case SETTING_TRIPLE:
        return ranged(COLUMN_VEC3, least, most);
    case SETTING_ROTATION:
        return ranged(COLUMN_QUAT, -UNIT_LIMIT, UNIT_LIMIT);
    case SETTING_IDS:
    case SETTING_POSITIONS:
    case SETTING_NUMBERS:
        break;
    }
    return (struct column){0};
}

static bool has_column_at(const struct column *columns, size_t count, size_t offset)
{
    for (size_t i = 0; i < count; i++)
        if (columns[i].offset == offset)
            return true;
    return false;
}

struct column_list record_columns(const struct record_type *type, struct arena *arena)
{
    const struct settings_table *table = type->settings;
    size_t count = type->count;
    if (!table)
        return (struct column_list){type->columns, count};
    struct column *columns = arena_alloc(arena, count + table->count, sizeof *columns);
    for (size_t i = 0; i < count; i++)
        columns[i] = type->columns[i];
    for (const struct setting *row = table->rows; row < table->rows + table->count; row++) {
        struct column column = kind_and_range(row);
        column.name = row->name;
        column.offset = type->settings_offset + row->offset;
        column.may_be_nan = row->flags & SETTING_OPTIONAL;
        column.row = row;
        if (column.kind != 0 && !has_column_at(columns, count, column.offset))
            columns[count++] = column;
    }
    ASSERT(count <= ARCHIVE_COLUMNS_MAX);
    return (struct column_list){columns, count};
}

size_t column_size(const struct column *column)
{
    switch (column->kind) {
    case COLUMN_BOOL:
        return sizeof(bool);
    case COLUMN_U8:
        return sizeof(uint8_t);
    case COLUMN_U32:
        return sizeof(uint32_t);
    case COLUMN_U64:
    case COLUMN_I64:
        return sizeof(uint64_t);
    case COLUMN_TEXT:
        return sizeof(const char *);
    case COLUMN_FIELDS:
        return !column->row                          ? sizeof(struct field_list)
               : column->row->type == SETTING_POINTS ? sizeof(struct body_points)
                                                     : sizeof(struct text_list);
    default:
        return column_doubles(column->kind) * sizeof(double);
    }
}

void column_reset(const struct column *column, void *record)
{
    void *member = (char *)record + column->offset;
    if (column->row)
        setting_reset(column->row, (char *)member - column->row->offset);
    else if (column->initial == 0)
        return;
    else if (column->kind == COLUMN_BOOL)
        *(bool *)member = true;
    else if (column->kind == COLUMN_U8)
        *(uint8_t *)member = (uint8_t)column->initial;
    else if (column->kind == COLUMN_U32)
        *(uint32_t *)member = (uint32_t)column->initial;
    else if (column->kind == COLUMN_U64 || column->kind == COLUMN_I64)
        *(int64_t *)member = column->initial < 0x1p63 ? (int64_t)column->initial : INT64_MAX;
    else
        for (size_t i = 0; i < column_doubles(column->kind); i++)
            ((double *)member)[i] = column->initial;
}
