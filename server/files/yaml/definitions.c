#include "files/yaml/definitions.h"

#include "base/text.h"
#include "files/level/file.h"
#include "files/yaml/path.h"
#include "sim/catalog.h"
#include "sim/sim.h"

enum {
    INCLUDE_DEPTH_MAX = 8,
    INCLUDED_FILES_MAX = 256
};

static const struct file_section {
    const char *key, *verb;
    enum node_kind kind; /* a map by name, or a list */
} sections[] = {
    {"materials", "material", NODE_MAP}, {"level_materials", "level_material", NODE_LIST},
    {"pains", "pain_type", NODE_MAP},    {"stances", "stance", NODE_MAP},
    {"profiles", "profile", NODE_MAP},
};

static bool read_named(const struct item_reader *reader, const struct schema *schema,
                       const struct node *key, const struct node *value, struct file_item *item,
                       struct error *error)
{
    struct field name = TEXTS_FIELD("name", key->text);
    struct setting_path path;
    if (!schema_find(schema, name.name, &path, error) ||
        !setting_check(path.row, &name, reader->coordinates, error))
        return node_blame(key, error);
    if (!item_read(reader, schema, value, &name, item, error))
        return false;
    item->place = key->place;
    return true;
}

static bool read_section(const struct item_reader *reader, const struct schema *schema,
                         const struct node *section, file_item_array *items, struct error *error)
{
    for (size_t i = 0; i < section->count; i++) {
        struct file_item item;
        const struct node *value = section->values[i];
        if (section->keys ? !read_named(reader, schema, section->keys[i], value, &item, error)
                          : !item_read(reader, schema, value, NULL, &item, error))
            return false;
        array_push(items, item);
    }
    return true;
}

static bool read_sections(const struct item_reader *reader, const struct node *root,
                          file_item_array *items, struct error *error)
{
    struct catalog catalog;
    catalog_init(&catalog, NULL);
    for (const struct file_section *section = sections; section < sections + COUNT_OF(sections);
         section++) {
        const struct node *node = node_find(root, section->key);
        if (!node)
            continue;
        const struct schema *schema = catalog_verb(&catalog, section->verb, error);
        if (!schema || !node_expect(node, section->kind, section->key, error) ||
            !read_section(reader, schema, node, items, error))
            return false;
    }
    return true;
}

/* Other keys belong to whatever kind of file this is, but a near miss is a misspelt section. */
static bool check_sections(const struct node *root, struct error *error)
{
    for (size_t i = 0; i < root->count; i++) {
        const struct node *key = root->keys[i];
        struct nearest nearest = {.wanted = key->text};
        for (size_t j = 0; j < COUNT_OF(sections); j++)
            nearest_offer(&nearest, sections[j].key);
        if (same_word(key->text, nearest.best) && node_find(root, key->text) != root->values[i])
            return node_fail(key, error, "the key \"%s\" is given twice", key->text);
        bool is_level = same_word(key->text, "level");
        if (nearest.best[0] && nearest.distance <= 2 && !is_level &&
            !same_word(key->text, nearest.best))
            return node_unknown_key(key, key->text, "the file", nearest.best, error);
    }
    return true;
}

/* The reading of one file and all that it includes. */
struct inclusion {
    const struct item_reader *reader;
    file_item_array *items;
    size_t files;
    struct error *error;
};

static bool read_with_includes(struct inclusion *inclusion, const struct node *root, int depth);

static bool include(struct inclusion *inclusion, const struct node *name, int depth)
{
    struct error *error = inclusion->error;
    struct arena *arena = inclusion->reader->arena;
    if (!node_expect(name, NODE_SCALAR, "a file to include", error))
        return false;
    if (depth > INCLUDE_DEPTH_MAX)
        return node_fail(name, error, "includes go over %d deep; does this file include itself?",
                         INCLUDE_DEPTH_MAX);
    if (++inclusion->files > INCLUDED_FILES_MAX)
        return node_fail(name, error, "at most %d files may be included in all",
                         INCLUDED_FILES_MAX);
    const char *path = path_beside(name->place.file, name->text, arena);
    if (file_size(path) == 0)
        return node_fail(name, error, "%s is missing or empty", path);
    const struct node *root = document_read(path, arena, error);
    return root && node_expect(root, NODE_MAP, "the file", error) && check_sections(root, error) &&
           read_with_includes(inclusion, root, depth);
}

static bool read_with_includes(struct inclusion *inclusion, const struct node *root, int depth)
{
    const struct node *names = node_find(root, "include");
    bool is_list = names && names->kind == NODE_LIST;
    size_t count = is_list ? names->count : names && names->kind != NODE_NULL;
    for (size_t i = 0; i < count; i++)
        if (!include(inclusion, is_list ? names->values[i] : names, depth + 1))
            return false;
    return read_sections(inclusion->reader, root, inclusion->items, inclusion->error);
}

bool definitions_read(const struct item_reader *reader, const struct node *root,
                      file_item_array *items, struct error *error)
{
    return read_with_includes(&(struct inclusion){reader, items, 0, error}, root, 0);
}

bool definitions_load(const char *path, struct arena *arena, file_item_array *items,
                      struct error *error)
{
    const struct node *root = document_read(path, arena, error);
    struct item_reader reader = {arena, COORDINATES_GLTF};
    return root && node_expect(root, NODE_MAP, "the file", error) && check_sections(root, error) &&
           definitions_read(&reader, root, items, error);
}

struct item *items_of(const file_item_array *items, struct arena *arena)
{
    struct item *bare = arena_alloc(arena, items->count, sizeof *bare);
    for (size_t i = 0; i < items->count; i++)
        bare[i] = items->items[i].item;
    return bare;
}

bool definitions_check(const file_item_array *items, const struct world_limits *limits,
                       struct error *error)
{
    struct arena arena = {0};
    struct sim *sim = sim_create(&(struct sim_options){.limits = limits});
    struct frame frame = {.items = items_of(items, &arena), .item_count = items->count};
    struct sim_result result = sim_step(sim, &frame);
    bool good = true;
    for (size_t i = 0; good && i < result.event_count; i++) {
        const struct event *event = &result.events[i];
        if (event->kind == EVENT_REFUSED)
            good = item_refused(&items->items[event->extra->item], event->text, error);
    }
    sim_destroy(sim);
    arena_free(&arena);
    return good;
}
