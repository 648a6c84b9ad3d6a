#include "daemon/config/load.h"

#include "base/text.h"
#include "files/yaml/definitions.h"
#include "files/yaml/path.h"

static const char *const sections[] = {DEFINITION_SECTIONS, NULL};

/* The schema does not know the sections, so it could not suggest one for a misspelt key. */
static bool check_keys(const struct node *root, struct arena *arena, struct error *error)
{
    const struct settings_table *plain = daemon_schema.tables[0];
    const char **keys = arena_alloc(arena, plain->count + COUNT_OF(sections) + 1, sizeof *keys);
    size_t count = 0;
    keys[count++] = "limits";
    for (size_t i = 0; i < plain->count; i++)
        keys[count++] = plain->rows[i].name;
    memcpy(keys + count, sections, sizeof sections);

    /* Dotted keys, as the reference page writes them, are left to the schema. */
    const char **dotted = arena_alloc(arena, root->count + 1, sizeof *dotted);
    for (size_t i = 0, found = 0; root->kind == NODE_MAP && i < root->count; i++)
        if (text_matches("limits.*", root->keys[i]->text) && found < ITEM_MAX_FIELDS)
            dotted[found++] = root->keys[i]->text;
    return node_check_keys(node_without(root, dotted, arena), "the config", keys, error);
}

static bool names_a_path(const struct field *field)
{
    return field->count == 1 && field->kind == FIELD_TEXTS && field->texts[0][0] &&
           (strcmp(field->name, "secret_file") == 0 || strcmp(field->name, "levels") == 0 ||
            strcmp(field->name, "record") == 0);
}

static bool read_settings(const struct item_reader *reader, const struct node *root,
                          struct daemon_config *config, struct error *error)
{
    struct file_item read;
    if (!item_read(reader, &daemon_schema, node_without(root, sections, reader->arena), NULL, &read,
                   error))
        return false;
    for (size_t i = 0; i < read.item.field_count; i++) {
        struct field field = read.item.fields[i];
        const char *path;
        if (names_a_path(&field)) {
            path = path_beside(root->place.file, field.texts[0], reader->arena);
            field.texts = &path;
        }
        if (!daemon_config_set(config, &field, error)) {
            place_prefix(read.field_places[i], error);
            return false;
        }
    }
    return true;
}

bool config_load(const char *path, struct daemon_config *config, struct error *error)
{
    struct item_reader reader = {&config->arena, COORDINATES_GLTF};
    file_item_array definitions = {0};
    const struct node *root = document_read(path, &config->arena, error);
    bool good = root && check_keys(root, &config->arena, error) &&
                read_settings(&reader, root, config, error) &&
                definitions_read(&reader, root, &definitions, error) &&
                definitions_check(&definitions, &config->world_limits, error);
    config->definitions = items_of(&definitions, &config->arena);
    config->definition_count = definitions.count;
    array_free(&definitions);
    return good;
}
