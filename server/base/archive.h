/* A stream of records that describes itself. The first record of each type is preceded by the names
 * and kinds of its columns, so a later release reads an earlier one's by name: a column that it no
 * longer knows is skipped, and one that is missing takes its default. */
#pragma once

#include "base/array.h"
#include "base/error.h"
#include "base/settings.h"

#include <math.h>

/* Stored, so the values are fixed. */
enum column_kind {
    COLUMN_BOOL = 1,
    COLUMN_U8,
    COLUMN_U32,
    COLUMN_U64,
    COLUMN_I64,
    COLUMN_DOUBLE,
    COLUMN_VEC3,
    COLUMN_QUAT,
    COLUMN_TEXT,  /* const char *; NULL is read back as "" */
    COLUMN_FIELDS /* struct field_list */
};

static inline size_t column_doubles(enum column_kind kind)
{
    return kind == COLUMN_QUAT ? 4 : kind == COLUMN_VEC3 ? 3 : kind == COLUMN_DOUBLE;
}

struct field_list {
    const struct field *fields;
    size_t count;
};

struct column {
    const char *name;
    size_t offset;
    double least, most; /* for each number in it, checked on reading */
    bool may_be_nan;
    enum column_kind kind;
    /* Each number's value in an archive from before the column. With 0, the record is left as is.
     */
    double initial;
    const struct setting *row; /* that the column was made from, which then gives the default */
};

/* `COLUMN("rate", struct belief, rate, DOUBLE, 0, 1e9, .initial = 1)` */
#define COLUMN(key, owner, member, type, ...)                                                      \
    {                                                                                              \
        key, offsetof(owner, member), __VA_ARGS__, .kind = COLUMN_##type                           \
    }

struct record_type {
    const char *name;
    const struct column *columns;
    size_t count;
    /* Optional: the record holds this table's struct at this offset. Each row whose member has no
     * column above gets one of the row's name, range and default, so a new setting is never lost.
     */
    const struct settings_table *settings;
    size_t settings_offset;
};

#define RECORD_TYPE(name, columns)                                                                 \
    {                                                                                              \
        name, columns, COUNT_OF(columns)                                                           \
    }

#define RECORD_TYPE_WITH(name, columns, table, offset)                                             \
    {                                                                                              \
        name, columns, COUNT_OF(columns), table, offset                                            \
    }

enum {
    ARCHIVE_TYPES_MAX = 64,
    ARCHIVE_COLUMNS_MAX = 128
};

struct column_list {
    const struct column *items;
    size_t count;
};

/* A type's own columns, and then those from its settings, which go in the arena. */
struct column_list record_columns(const struct record_type *type, struct arena *arena);
/* Sets the column's default in a record. */
void column_reset(const struct column *column, void *record);
/* The size of the column's member. */
size_t column_size(const struct column *column);

/* A column for a row that holds a list is stored as one field, or as none if the list is empty. */
static inline bool column_is_setting_list(const struct column *column)
{
    return column->row && column->kind == COLUMN_FIELDS;
}

struct declared_type {
    const struct record_type *type;
    struct column_list columns;
    size_t plain_size; /* how much of a record its columns cover; 0 if one holds a pointer */
};

/* Records of one type, copied as they are, that go before the encoded bytes from `position` on. */
struct copied_run {
    size_t position;
    uint32_t type, count;
};

/* Start with {.bytes = ...}, and end with archive_writer_free.
 *
 * With `defers` set, records without pointers are only copied, which is several times as fast as
 * encoding them. `bytes` then has gaps, and archive_finish_part makes the archive afterwards. */
struct archive_writer {
    byte_array *bytes;
    bool defers;
    struct declared_type declared[ARCHIVE_TYPES_MAX];
    size_t declared_count;
    struct arena arena;

    byte_array copies;
    ARRAY(struct copied_run) runs;
    size_t finished_runs, finished_copies, finished_bytes;
};

void archive_write(struct archive_writer *writer, const struct record_type *type,
                   const void *record);
/* Appends the next part of a deferred archive, encoding about `copied_bytes` of the copies. True
 * once the archive is whole. The records' owners may have changed or gone by then. */
bool archive_finish_part(struct archive_writer *writer, size_t copied_bytes, byte_array *archive);
void archive_writer_free(struct archive_writer *writer);

struct stored_type {
    const char *name;
    size_t count;
    const char *names[ARCHIVE_COLUMNS_MAX];
    uint8_t kinds[ARCHIVE_COLUMNS_MAX];
    /* The reader's own column for each, or NULL; filled in at the first read. */
    const struct record_type *matched;
    const struct column *columns[ARCHIVE_COLUMNS_MAX];
    struct column_list missing; /* the reader's columns that the archive lacks */
};

/* Start with {.next = ..., .end = ...}. What it gives lasts until archive_close. */
struct archive_reader {
    const unsigned char *next, *end;
    bool broken;
    struct arena arena;
    struct stored_type *types[ARCHIVE_TYPES_MAX], *present;
    size_t type_count;
};

/* The type of the next record, or NULL at the end or if `broken`. */
const char *archive_next(struct archive_reader *reader);
/* Reads that record over what `record` holds. */
bool archive_read(struct archive_reader *reader, const struct record_type *type, void *record,
                  struct error *error);
void archive_close(struct archive_reader *reader);
