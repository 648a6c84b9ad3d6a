/* The settings engine. A setting is declared once, as a row beside the code that uses it; the row
 * drives parsing, validation, checkpoints and the reference page. */
#pragma once

#include "base/coordinates.h"
#include "base/error.h"
#include "base/field.h"
#include "base/memory.h"
#include "base/verb_rule.h"

enum {
    NAME_MAX_BYTES = 128,
    BODY_POINTS_MAX = 8,
    NUMBER_LIST_MAX = 16,
    SCHEMA_TABLES_MAX = 24
};

/* Each with the C type that it fills. Texts and lists point into the field they came from. */
enum setting_type {
    SETTING_BOOL,      /* bool */
    SETTING_NUMBER,    /* double */
    SETTING_LENGTH,    /* double: given in the world's units, kept in metres */
    SETTING_INTEGER,   /* uint32_t */
    SETTING_ID,        /* uint64_t; `least` 1 refuses 0 */
    SETTING_SECONDS,   /* int64_t: given in seconds, kept in microseconds */
    SETTING_CHOICE,    /* uint32_t: an index into `choices` */
    SETTING_CHOICES,   /* uint32_t: a bit for each of `choices` */
    SETTING_TEXT,      /* const char *: `least` to `most` bytes */
    SETTING_TEXTS,     /* struct text_list: up to `most` names */
    SETTING_IDS,       /* struct field: up to `most` ids, read with field_id */
    SETTING_POSITION,  /* struct vec3 */
    SETTING_POSITIONS, /* struct field: up to `most` vectors, checked but not converted */
    SETTING_DIRECTION, /* struct vec3: any length but 0, kept at 1 */
    SETTING_SIZE,      /* struct vec3: extents in the world's axes and units */
    SETTING_SCALE,     /* struct vec3: a factor for each of the world's axes, not 0 */
    SETTING_ROTATION,  /* struct quat */
    SETTING_TRIPLE,    /* struct vec3: [forward, up, right] in metres */
    SETTING_POINTS,    /* struct body_points: heights as numbers, or vectors */
    SETTING_NUMBERS    /* struct number_list: each from `least` to `most` */
};

enum setting_flag {
    SETTING_REQUIRED = 1, /* every item must give it */
    SETTING_OPTIONAL = 2, /* a number, length or vector that is NaN until given, or once cleared */
    SETTING_ABOVE = 4     /* `least` itself is refused */
};

struct text_list {
    const char *const *items;
    size_t count;
};

struct number_list {
    uint32_t count;
    double values[NUMBER_LIST_MAX];
};

struct body_points {
    uint32_t count;
    struct vec3 offsets[BODY_POINTS_MAX]; /* forward, up, right */
};

struct setting {
    const char *name; /* may hold dots, as "box.size" does; "*" stands for any name */
    size_t offset;
    enum setting_type type;
    unsigned flags;
    double initial, least, most;
    const char *help;
    const char *const *choices;       /* ends with NULL */
    const struct field *initial_list; /* the default, where it is not one number */
};

/* A row for the member of that name: type, default, least, most, help, then any designated rest.
 * `SETTING(struct sight, range_m, NUMBER, 30, 0, 1e4, "How far it sees.")` */
#define SETTING(owner, member, ...) SETTING_AS(#member, owner, member, __VA_ARGS__)
#define SETTING_AS(key, owner, member, kind, value, low, high, ...)                                \
    {                                                                                              \
        .name = (key), .offset = offsetof(owner, member), .type = SETTING_##kind,                  \
        .initial = (value), .least = (low), .most = (high), .help = __VA_ARGS__                    \
    }

/* The rows that fill one struct. */
struct settings_table {
    /* "" for plain keys, "sight" for sight.KEY, "senses.*" for senses.NAME.KEY with any NAME. */
    const char *prefix;
    const struct setting *rows;
    size_t count;
    size_t size;
    /* Optional, for a profile's tables: checks the settings as a whole and fills derived members.
     */
    bool (*finish)(void *settings, struct error *error);
};

#define SETTINGS_TABLE(key_prefix, owner, table_rows)                                              \
    SETTINGS_TABLE_WITH(key_prefix, owner, table_rows, NULL)
#define SETTINGS_TABLE_WITH(key_prefix, owner, table_rows, finisher)                               \
    {                                                                                              \
        .prefix = (key_prefix), .rows = (table_rows), .count = COUNT_OF(table_rows),               \
        .size = sizeof(owner), .finish = (finisher)                                                \
    }

/* All that one kind of item may hold. */
struct schema {
    const char *name;
    const char *help;
    const struct settings_table *tables[SCHEMA_TABLES_MAX]; /* ends with NULL */
    struct verb_rule rule;                                  /* only for a verb */
};

/* Where a key leads. */
struct setting_path {
    size_t table;
    const struct setting *row;
    char name[NAME_MAX_BYTES + 1]; /* what stood for the *, if there is one */
};

/* An unknown key's error suggests the nearest known one. */
bool schema_find(const struct schema *schema, const char *key, struct setting_path *path,
                 struct error *error);

/* Checks one value against its row and, if it is good, stores it in `settings`. */
bool setting_store(const struct setting *row, const struct field *field,
                   enum coordinates coordinates, void *settings, struct error *error);
/* The same check, for a reader that wants to report the place in its file. */
bool setting_check(const struct setting *row, const struct field *field,
                   enum coordinates coordinates, struct error *error);

/* Sets one row's default. */
void setting_reset(const struct setting *row, void *settings);
/* Zeroes the struct, then sets every default. */
void settings_reset(const struct settings_table *table, void *settings);

/* Stores the fields of the schema's first table in `settings`, over what is there. Fields of other
 * tables are only checked. Fails on an unknown key or a missing required one, and may by then have
 * stored some: work on a copy. */
bool settings_apply(const struct schema *schema, const struct field *fields, size_t count,
                    enum coordinates coordinates, void *settings, struct error *error);
/* settings_reset, then settings_apply. */
bool settings_read(const struct schema *schema, const struct field *fields, size_t count,
                   enum coordinates coordinates, void *settings, struct error *error);

/* Whether a position in metres is a number and within COORDINATE_LIMIT_M. */
bool position_check(const char *name, struct vec3 position, struct error *error);
/* Whether a direction is a number and not zero. */
bool direction_check(const char *name, struct vec3 direction, struct error *error);

/* What a row accepts, in words: "0 to 180", "one of ally, enemy, neutral". */
void setting_describe(const struct setting *row, char *text, size_t size);

/* Whether an optional number or vector has been given. */
static inline bool is_set(double number)
{
    return !isnan(number);
}
