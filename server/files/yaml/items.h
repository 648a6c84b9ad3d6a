/* From YAML to items. Nested maps flatten to dotted field names, and a schema says what type each
 * value has, so that an error can give its place in the file. */
#pragma once

#include "base/array.h"
#include "base/settings.h"
#include "files/yaml/node.h"
#include "sim/world/frame.h"

enum {
    ITEM_MAX_FIELDS = 4096
};

struct item_reader {
    struct arena *arena; /* holds all that is read */
    enum coordinates coordinates;
    /* Optional: the id that a word stands for, in this field of this verb. */
    bool (*find_name)(const void *names, const char *verb, const char *field,
                      const struct node *name, uint64_t *id, struct error *error);
    const void *names;
};

struct file_item {
    struct item item;
    struct place place;
    const struct place *field_places;
};

typedef ARRAY(struct file_item) file_item_array;

/* Reads `map` as an item whose verb is the schema's name. `given` (or NULL) is a field that the
 * file states elsewhere, such as the name under which a profile is listed. */
bool item_read(const struct item_reader *reader, const struct schema *schema,
               const struct node *map, const struct field *given, struct file_item *item,
               struct error *error);

/* item_read, then settings_read: fills the struct of the schema's first table. */
bool item_read_settings(const struct item_reader *reader, const struct schema *schema,
                        const struct node *map, void *settings, struct error *error);

/* One field from the command line: `text` is YAML, such as 20, true or [enemy, ally]. */
bool field_parse(const struct item_reader *reader, const struct schema *schema, const char *key,
                 const char *text, struct field *field, struct error *error);

/* Sets the error to a refusal of `item`, at the field that it names or else at the item. Gives
 * false. */
bool item_refused(const struct file_item *item, const char *message, struct error *error);
