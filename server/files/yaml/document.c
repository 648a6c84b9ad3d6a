/* Builds the tree from libyaml's events. libyaml's own loader accepts duplicate keys and alias
 * cycles, and has no limits. Here an anchor exists only once its value is complete, so there can be
 * no cycle, and an alias counts as all that it stands for. */
#include "files/yaml/document.h"

#include "base/id_map.h"
#include "files/level/file.h"
#include "files/text/decode.h"
#include "files/yaml/whitespace.h"

#include <yaml.h>

enum {
    TEXT_BYTES_PER_VALUE = 64 /* a long text counts as several values */
};

struct anchor {
    const char *name;
    const struct node *node;
    size_t values, height;
};

struct builder {
    yaml_parser_t parser;
    yaml_event_t event;
    byte_array text;
    const char *file;
    struct arena *arena;
    struct error *error;
    size_t values, deepest;
    ARRAY(const struct node *) children; /* of each list and map that is still open */
    ARRAY(struct anchor) anchors;
    struct id_map anchor_by_hash;
};

struct map_entry {
    const struct node *key, *value;
    size_t order;
    bool merged;
};

typedef ARRAY(struct map_entry) map_entry_array;

void place_prefix(struct place place, struct error *error)
{
    if (place.line == 0)
        error_format_prefix(error, "%s: ", place.file);
    else
        error_format_prefix(error, "%s:%u:%u: ", place.file, place.line, place.column);
}

static struct place place_of(const struct builder *builder, yaml_mark_t mark)
{
    return (struct place){builder->file, mark.line + 1, mark.column + 1};
}

#define fail_here(builder, ...)                                                                    \
    (error_format((builder)->error, __VA_ARGS__),                                                  \
     place_prefix(place_of(builder, (builder)->event.start_mark), (builder)->error), false)

static yaml_mark_t mark_at_offset(const byte_array *text, size_t offset)
{
    yaml_mark_t mark = {0};
    for (size_t i = 0; i < offset && i < text->count; i++) {
        mark.line += text->items[i] == '\n';
        mark.column = text->items[i] == '\n' ? 0 : mark.column + 1;
    }
    return mark;
}

static void report_syntax(const struct builder *builder)
{
    const yaml_parser_t *parser = &builder->parser;
    const char *problem = parser->problem ? parser->problem : "out of memory";
    yaml_mark_t mark = parser->problem_mark;
    if (parser->error == YAML_READER_ERROR) {
        mark = mark_at_offset(&builder->text, parser->problem_offset);
        error_format(builder->error, "this is not text: %s", problem);
    } else if (parser->error == YAML_SCANNER_ERROR && parser->buffer.pointer[0] == '\t') {
        error_format(builder->error, "YAML does not allow a tab here; use spaces");
    } else if (parser->error == YAML_SCANNER_ERROR && parser->buffer.pointer[0] == '`') {
        error_format(builder->error, "YAML does not allow a ` here; remove any Markdown fence");
    } else if (parser->context) {
        error_format(builder->error, "%s %s that starts on line %zu", problem, parser->context,
                     parser->context_mark.line + 1);
    } else {
        error_format(builder->error, "%s; check the indentation and the colons", problem);
    }
    place_prefix(place_of(builder, mark), builder->error);
}

static bool advance(struct builder *builder)
{
    yaml_event_delete(&builder->event);
    if (yaml_parser_parse(&builder->parser, &builder->event))
        return true;
    report_syntax(builder);
    return false;
}

static bool spend(struct builder *builder, size_t values, size_t depth)
{
    builder->values += values;
    if (depth > builder->deepest)
        builder->deepest = depth;
    if (depth > DOCUMENT_MAX_DEPTH)
        return fail_here(builder, "this is nested more than %d deep", DOCUMENT_MAX_DEPTH);
    if (builder->values > DOCUMENT_MAX_VALUES)
        return fail_here(builder, "the file has more than %d values, with its aliases written out",
                         DOCUMENT_MAX_VALUES);
    return true;
}

static uint64_t hash_name(const char *name)
{
    uint64_t hash = 0;
    while (*name)
        hash = id_mix(hash + (unsigned char)*name++);
    return hash | 1;
}

static bool read_alias(struct builder *builder, size_t depth, const struct node **node)
{
    const char *name = (const char *)builder->event.data.alias.anchor;
    uint32_t index = id_map_find(&builder->anchor_by_hash, hash_name(name));
    if (index >= builder->anchors.count || strcmp(builder->anchors.items[index].name, name) != 0)
        return fail_here(builder,
                         "*%s names no anchor that is complete before here; a pattern that starts "
                         "with * needs quotes",
                         name);
    const struct anchor *anchor = &builder->anchors.items[index];
    *node = anchor->node;
    return spend(builder, anchor->values, depth + anchor->height);
}

static bool read_scalar(struct builder *builder, struct node *node)
{
    const char *text = (const char *)builder->event.data.scalar.value;
    size_t length = builder->event.data.scalar.length;
    if (length > DOCUMENT_MAX_TEXT_BYTES)
        return fail_here(builder, "this text is longer than %d bytes", DOCUMENT_MAX_TEXT_BYTES);
    if (strlen(text) != length)
        return fail_here(builder, "this text has a zero byte in it");
    bool null = !text[0] || strcmp(text, "~") == 0 || strcmp(text, "null") == 0 ||
                strcmp(text, "Null") == 0 || strcmp(text, "NULL") == 0;
    node->kind = null && builder->event.data.scalar.plain_implicit ? NODE_NULL : NODE_SCALAR;
    node->text = arena_text(builder->arena, text);
    return spend(builder, length / TEXT_BYTES_PER_VALUE, 0);
}

static int by_order(const void *left, const void *right)
{
    const struct map_entry *a = left, *b = right;
    return ORDER(a->order, b->order);
}

/* Among equal keys, the one that counts comes first. */
static int by_key(const void *left, const void *right)
{
    const struct map_entry *a = left, *b = right;
    int order = strcmp(a->key->text, b->key->text);
    return order ? order : a->merged != b->merged ? a->merged - b->merged : by_order(a, b);
}

static bool merge(const struct node *value, map_entry_array *pairs, struct error *error)
{
    bool several = value->kind == NODE_LIST;
    for (size_t i = 0; i < (several ? value->count : 1); i++) {
        const struct node *map = several ? value->values[i] : value;
        if (map->kind != NODE_MAP)
            return node_fail(map, error, "<< merges a map, or a list of maps");
        for (size_t j = 0; j < map->count; j++) {
            struct map_entry pair = {map->keys[j], map->values[j], pairs->count, true};
            array_push(pairs, pair);
        }
    }
    return true;
}

static bool gather_pairs(const struct node **children, size_t count, map_entry_array *pairs,
                         struct error *error)
{
    for (size_t i = 0; i + 1 < count; i += 2) {
        struct map_entry pair = {children[i], children[i + 1], pairs->count, false};
        if (pair.key->kind == NODE_LIST || pair.key->kind == NODE_MAP)
            return node_fail(pair.key, error, "a key must be a name, not a list or a map");
        if (strcmp(pair.key->text, "<<") != 0)
            array_push(pairs, pair);
        else if (!merge(pair.value, pairs, error))
            return false;
    }
    return true;
}

/* A merged key gives way to the map's own; two of its own are an error. */
static bool settle_duplicates(map_entry_array *pairs, struct error *error)
{
    array_sort(pairs, by_key);
    size_t kept = 0;
    array_for(pair, pairs) {
        const struct node *last = kept > 0 ? pairs->items[kept - 1].key : NULL;
        if (!last || strcmp(last->text, pair->key->text) != 0)
            pairs->items[kept++] = *pair;
        else if (!pair->merged)
            return node_fail(pair->key, error, "the key \"%s\" is given twice, first on line %u",
                             last->text, last->place.line);
    }
    pairs->count = kept;
    array_sort(pairs, by_order);
    return true;
}

static bool finish_map(struct builder *builder, struct node *map)
{
    map_entry_array pairs = {0};
    bool good = gather_pairs(map->values, map->count, &pairs, builder->error) &&
                settle_duplicates(&pairs, builder->error);
    map->count = pairs.count;
    map->keys = arena_alloc(builder->arena, pairs.count, sizeof *map->keys);
    map->values = arena_alloc(builder->arena, pairs.count, sizeof *map->values);
    for (size_t i = 0; i < pairs.count; i++) {
        map->keys[i] = pairs.items[i].key;
        map->values[i] = pairs.items[i].value;
    }
    array_free(&pairs);
    return good;
}

static bool read_node(struct builder *builder, size_t depth, const struct node **result);

static bool read_collection(struct builder *builder, size_t depth, struct node *node)
{
    node->kind = builder->event.type == YAML_MAPPING_START_EVENT ? NODE_MAP : NODE_LIST;
    size_t first = builder->children.count;
    array_reserve(&builder->children, first + 1);
    for (;;) {
        if (!advance(builder))
            return false;
        yaml_event_type_t type = builder->event.type;
        if (type == YAML_MAPPING_END_EVENT || type == YAML_SEQUENCE_END_EVENT)
            break;
        const struct node *child;
        if (!read_node(builder, depth + 1, &child))
            return false;
        array_push(&builder->children, child);
    }
    node->count = builder->children.count - first;
    node->values = arena_copy(builder->arena, builder->children.items + first, node->count,
                              sizeof *node->values);
    builder->children.count = first;
    return node->kind == NODE_LIST || finish_map(builder, node);
}

/* Reads the value that starts at the present event. */
static bool read_node(struct builder *builder, size_t depth, const struct node **result)
{
    const yaml_event_t *event = &builder->event;
    if (event->type == YAML_ALIAS_EVENT)
        return read_alias(builder, depth, result);
    /* The events of scalars, lists and maps all start with these two members. */
    const char *name = (const char *)event->data.scalar.anchor;
    const char *tag = (const char *)event->data.scalar.tag;
    if (tag && strncmp(tag, "tag:yaml.org,", strlen("tag:yaml.org,")) != 0)
        return fail_here(builder,
                         "the tag %s is not supported; text that starts with ! needs quotes", tag);
    struct node *node = arena_alloc(builder->arena, 1, sizeof *node);
    *node = (struct node){.place = place_of(builder, event->start_mark), .text = ""};
    *result = node;
    name = name ? arena_text(builder->arena, name) : NULL;

    size_t values_before = builder->values, deepest_before = builder->deepest;
    builder->deepest = depth;
    if (!spend(builder, 1, depth) ||
        !(event->type == YAML_SCALAR_EVENT ? read_scalar(builder, node)
                                           : read_collection(builder, depth, node)))
        return false;
    if (name) {
        id_map_put(&builder->anchor_by_hash, hash_name(name), builder->anchors.count);
        array_push(&builder->anchors, (struct anchor){name, node, builder->values - values_before,
                                                      builder->deepest - depth});
    }
    return spend(builder, 0, deepest_before);
}

/* A stray --- makes an empty document, which is passed over. */
static const struct node *read_stream(struct builder *builder)
{
    struct node empty = {.kind = NODE_NULL, .place = {builder->file, 1, 1}, .text = ""};
    const struct node *root = arena_copy(builder->arena, &empty, 1, sizeof empty);
    while (advance(builder)) {
        if (builder->event.type == YAML_STREAM_END_EVENT)
            return root;
        if (builder->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        const struct node *next;
        if (!advance(builder) || !read_node(builder, 0, &next))
            break;
        if (next->kind == NODE_NULL)
            continue;
        if (root->kind != NODE_NULL) {
            (void)node_fail(next, builder->error, "a second document starts here; remove the ---");
            break;
        }
        root = next;
    }
    return NULL;
}

const struct node *document_parse(const char *name, const void *bytes, size_t size,
                                  struct arena *arena, struct error *error)
{
    struct builder builder = {.file = arena_text(arena, name), .arena = arena, .error = error};
    if (!yaml_parser_initialize(&builder.parser)) {
        error_format(error, "%s: out of memory", name);
        return NULL;
    }
    array_reserve(&builder.text, size + 1); /* libyaml takes no null pointer, even for no text */
    text_decode(text_encoding(bytes, size), bytes, size, true, &builder.text);
    whitespace_tidy(&builder.text);
    yaml_parser_set_encoding(&builder.parser, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&builder.parser, builder.text.items, builder.text.count);
    const struct node *root = read_stream(&builder);
    yaml_event_delete(&builder.event);
    yaml_parser_delete(&builder.parser);
    array_free(&builder.text);
    array_free(&builder.children);
    array_free(&builder.anchors);
    id_map_free(&builder.anchor_by_hash);
    return root;
}

const struct node *document_read(const char *path, struct arena *arena, struct error *error)
{
    byte_array bytes = {0};
    const struct node *root = NULL;
    if (file_read(path, DOCUMENT_MAX_BYTES, &bytes, error))
        root = document_parse(path, bytes.items, bytes.count, arena, error);
    array_free(&bytes);
    return root;
}
