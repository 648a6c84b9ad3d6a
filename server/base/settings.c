/* Finds the row that a key names, and applies lists of fields. setting_value.c checks one value. */
#include "base/settings.h"

#include "base/text.h"

#include <stdio.h>
#include <string.h>

enum {
    KEY_BYTES = 2 * NAME_MAX_BYTES
};

static bool take_name(const char *start, size_t length, struct setting_path *path)
{
    if (length == 0 || length > NAME_MAX_BYTES)
        return false;
    memcpy(path->name, start, length);
    path->name[length] = '\0';
    return text_is_printable(path->name);
}

/* What is left of the key for the table's rows to match, or "". A name may itself hold dots, as
 * "scent.blood" does, so it runs to the last one. */
static const char *after_prefix(const char *prefix, const char *key, struct setting_path *path)
{
    path->name[0] = '\0';
    if (!prefix[0])
        return key;
    size_t fixed = strcspn(prefix, "*");
    if (strncmp(key, prefix, fixed) != 0)
        return "";
    if (!prefix[fixed])
        return key[fixed] == '.' ? key + fixed + 1 : "";
    const char *name = key + fixed, *dot = strrchr(name, '.');
    return dot && take_name(name, (size_t)(dot - name), path) ? dot + 1 : "";
}

static void explain_unknown_key(const struct schema *schema, const char *key, struct error *error)
{
    struct nearest nearest = {.wanted = key};
    const char *first_dot = strchr(key, '.'), *last_dot = strrchr(key, '.');
    int name_length = last_dot > first_dot ? (int)(last_dot - first_dot) - 1 : 0;
    for (const struct settings_table *const *table = schema->tables; *table; table++) {
        const char *prefix = (*table)->prefix;
        int fixed = (int)strcspn(prefix, "*");
        if (prefix[fixed] && name_length == 0)
            continue;
        for (size_t i = 0; i < (*table)->count; i++) {
            char candidate[KEY_BYTES];
            snprintf(candidate, sizeof candidate, "%.*s%.*s%s%s", fixed, prefix,
                     prefix[fixed] ? name_length : 0, first_dot ? first_dot + 1 : "",
                     prefix[0] ? "." : "", (*table)->rows[i].name);
            nearest_offer(&nearest, candidate);
        }
    }
    if (nearest.best[0])
        error_format(error, "unknown key \"%s\"; did you mean \"%s\"?", key, nearest.best);
    else
        error_format(error, "unknown key \"%.200s\"; `percept settings` lists the keys of %s", key,
                     schema->name);
}

bool schema_find(const struct schema *schema, const char *key, struct setting_path *path,
                 struct error *error)
{
    for (path->table = 0; schema->tables[path->table]; path->table++) {
        const struct settings_table *table = schema->tables[path->table];
        const char *rest = after_prefix(table->prefix, key, path);
        for (size_t i = 0; rest[0] && i < table->count; i++) {
            const char *name = table->rows[i].name;
            path->row = &table->rows[i];
            if (name[0] == '*' ? take_name(rest, strlen(rest), path)
                               : name[0] == rest[0] && strcmp(name, rest) == 0)
                return true;
        }
    }
    explain_unknown_key(schema, key, error);
    return false;
}

bool setting_check(const struct setting *row, const struct field *field,
                   enum coordinates coordinates, struct error *error)
{
    struct setting at_start = *row;
    at_start.offset = 0;
    struct body_points largest_value;
    return setting_store(&at_start, field, coordinates, &largest_value, error);
}

void settings_reset(const struct settings_table *table, void *settings)
{
    memset(settings, 0, table->size);
    for (size_t i = 0; i < table->count; i++)
        setting_reset(&table->rows[i], settings);
}

bool settings_apply(const struct schema *schema, const struct field *fields, size_t count,
                    enum coordinates coordinates, void *settings, struct error *error)
{
    for (size_t i = 0; i < count; i++) {
        const struct field *field = &fields[i];
        struct setting_path path;
        if (!schema_find(schema, field->name, &path, error))
            return false;
        if (path.table == 0 ? !setting_store(path.row, field, coordinates, settings, error)
                            : !setting_check(path.row, field, coordinates, error))
            return false;
    }
    const struct settings_table *table = schema->tables[0];
    for (size_t i = 0; table && i < table->count; i++) {
        const struct setting *row = &table->rows[i];
        if (row->flags & SETTING_REQUIRED && !field_find(fields, count, row->name))
            return error_set(error, "%s is missing, and %s needs it", row->name, schema->name);
    }
    return true;
}

bool settings_read(const struct schema *schema, const struct field *fields, size_t count,
                   enum coordinates coordinates, void *settings, struct error *error)
{
    if (schema->tables[0])
        settings_reset(schema->tables[0], settings);
    return settings_apply(schema, fields, count, coordinates, settings, error);
}
