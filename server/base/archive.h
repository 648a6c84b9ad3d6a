/* A stream of records that describes itself. The first record of each type is preceded by the names
 * and kinds of its columns, so a later release reads an earlier one's by name: a column that it no
 * longer knows is skipped, and one that is missing keeps the value that the reader gave it. */
#pragma once

#include "base/array.h"
#include "base/error.h"
#include "base/field.h"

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
};

/* `COLUMN("rate", struct belief, rate, DOUBLE, 0, 1e9)` */
#define COLUMN(key, owner, member, type, ...)                                                      \
    {                                                                                              \
        key, offsetof(owner, member), __VA_ARGS__, .kind = COLUMN_##type                           \
    }

struct record_type {
    const char *name;
    const struct column *columns;
    size_t count;
};

#define RECORD_TYPE(name, columns)                                                                 \
    {                                                                                              \
        name, columns, COUNT_OF(columns)                                                           \
    }

enum {
    ARCHIVE_TYPES_MAX = 64,
    ARCHIVE_COLUMNS_MAX = 64
};

/* Start with {.bytes = ...}. */
struct archive_writer {
    byte_array *bytes;
    const struct record_type *declared[ARCHIVE_TYPES_MAX];
    size_t declared_count;
};

void archive_write(struct archive_writer *writer, const struct record_type *type,
                   const void *record);

struct stored_type {
    const char *name;
    size_t count;
    const char *names[ARCHIVE_COLUMNS_MAX];
    uint8_t kinds[ARCHIVE_COLUMNS_MAX];
    /* The reader's own column for each, or NULL; filled in at the first read. */
    const struct record_type *matched;
    const struct column *columns[ARCHIVE_COLUMNS_MAX];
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
