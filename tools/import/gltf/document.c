/* The GLB container, and the JSON. A tree of 200,000 nodes would take Jansson some 300 MB, so the
 * top level is split here, and it is given one node or one needed section at a time. */
#include "import/gltf/gltf.h"

#include "engine/level/stored.h"
#include "files/level/file.h"

enum {
    GLB_HEADER_BYTES = 12,
    CHUNK_HEADER_BYTES = 8
};

struct scanner {
    struct gltf *gltf;
    const char *start, *at, *end;
    size_t values; /* in the sections that were kept */
};

static bool split_glb(struct gltf *gltf, struct span *json, struct error *error)
{
    const unsigned char *file = gltf->file.items;
    if (gltf->file.count < GLB_HEADER_BYTES)
        return error_set(error, "it is cut short in its header");
    if (stored_u32(file + 4) != 2)
        return error_set(error, "it is GLB version %u, but only 2 is read", stored_u32(file + 4));
    size_t size = stored_u32(file + 8);
    if (size > gltf->file.count)
        return error_set(error, "it is cut short: it states %zu bytes, but has %zu", size,
                         gltf->file.count);
    *json = (struct span){0};
    for (size_t at = GLB_HEADER_BYTES; at + CHUNK_HEADER_BYTES <= size;) {
        struct span chunk = {file + at + CHUNK_HEADER_BYTES, stored_u32(file + at)};
        if (chunk.size > size - at - CHUNK_HEADER_BYTES)
            return error_set(error,
                             "a chunk states %zu bytes, which is more than the file has left",
                             chunk.size);
        if (memcmp(file + at + 4, "JSON", 4) == 0 && !json->bytes)
            *json = chunk;
        else if (memcmp(file + at + 4, "BIN", 4) == 0 && !gltf->binary.bytes)
            gltf->binary = chunk;
        at += CHUNK_HEADER_BYTES + chunk.size;
    }
    return json->bytes || error_set(error, "it has no JSON chunk");
}

/* Skips white space, and then `wanted` if that is next. */
static bool take(struct scanner *scanner, char wanted)
{
    while (scanner->at < scanner->end && strchr(" \t\r\n", *scanner->at))
        scanner->at++;
    bool found = scanner->at < scanner->end && *scanner->at == wanted;
    scanner->at += found;
    return found;
}

static bool expect(struct scanner *scanner, char wanted, struct error *error)
{
    if (take(scanner, wanted))
        return true;
    return scanner->at == scanner->end ? error_set(error, "it is cut short")
                                       : error_set(error, "bad JSON: expected '%c'", wanted);
}

/* From an opening quote to the closing one. */
static void skip_string(struct scanner *scanner)
{
    while (++scanner->at < scanner->end && *scanner->at != '"')
        scanner->at += *scanner->at == '\\' && scanner->at + 1 < scanner->end;
}

/* Moves to the separator after a value, counting the values within it. */
static bool skip_value(struct scanner *scanner, size_t *values, struct error *error)
{
    for (size_t depth = 0; scanner->at < scanner->end; scanner->at += scanner->at < scanner->end) {
        char next = *scanner->at;
        bool opens = next == '[' || next == '{', closes = next == ']' || next == '}';
        if (depth == 0 && (closes || next == ',' || next == ':'))
            return true;
        if (next == '"')
            skip_string(scanner);
        depth = depth + opens - closes;
        *values += opens || next == ',';
        if (depth > GLTF_DEPTH_MAX)
            return error_set(error, "its JSON nests deeper than the limit of %d", GLTF_DEPTH_MAX);
    }
    return error_set(error, "it is cut short");
}

static json_t *parse_value(struct scanner *scanner, size_t *values, struct error *error)
{
    const char *start = scanner->at;
    if (!skip_value(scanner, values, error))
        return NULL;
    if (*values > GLTF_VALUES_MAX) {
        error_format(error, "its JSON has more values than the limit of %d", GLTF_VALUES_MAX);
        return NULL;
    }
    json_error_t fault;
    size_t size = (size_t)(scanner->at - start);
    json_t *value = json_loadb(
        start, size, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES, &fault);
    if (value)
        return value;
    if (fault.position >= 0 && (size_t)fault.position < size)
        scanner->at = start + fault.position;
    error_format(error, "bad JSON: %s", fault.text);
    return NULL;
}

static bool read_nodes(struct scanner *scanner, struct error *error)
{
    if (!expect(scanner, '[', error))
        return false;
    if (take(scanner, ']'))
        return true;
    do {
        size_t values = 0;
        json_t *node = parse_value(scanner, &values, error);
        bool added = node && gltf_add_node(scanner->gltf, node, error);
        json_decref(node);
        if (!added)
            return false;
        progress_update(&scanner->gltf->importer->progress,
                        (uint64_t)(scanner->at - scanner->start),
                        2 * (uint64_t)(scanner->end - scanner->start));
    } while (take(scanner, ','));
    return expect(scanner, ']', error);
}

static bool is_needed(const char *key)
{
    static const char *const needed[] = {
        "accessors",      "asset",     "buffers", "bufferViews", "extensionsRequired",
        "extensionsUsed", "materials", "meshes",  "scene",       "scenes"};
    for (size_t i = 0; i < COUNT_OF(needed); i++)
        if (strcmp(key, needed[i]) == 0)
            return true;
    return false;
}

static bool read_section(struct scanner *scanner, const char *key, struct error *error)
{
    json_t *root = scanner->gltf->root;
    size_t skipped = 0;
    if (!key)
        return error_set(error, "bad JSON: expected a key");
    if (!expect(scanner, ':', error))
        return false;
    if (json_object_get(root, key))
        return error_set(error, "\"%s\" is there twice", key);
    if (strcmp(key, "nodes") == 0)
        return json_object_set_new(root, key, json_null()) == 0 && read_nodes(scanner, error);
    if (!is_needed(key))
        return skip_value(scanner, &skipped, error);
    json_t *value = parse_value(scanner, &scanner->values, error);
    return value && json_object_set_new(root, key, value) == 0;
}

static bool read_sections(struct scanner *scanner, struct error *error)
{
    if (!take(scanner, '{'))
        return error_set(error, "it is neither a GLB file nor glTF's JSON in UTF-8");
    do {
        json_t *key = parse_value(scanner, &scanner->values, error);
        bool good = key && read_section(scanner, json_string_value(key), error);
        json_decref(key);
        if (!good)
            return false;
    } while (take(scanner, ','));
    if (!expect(scanner, '}', error))
        return false;
    return (!take(scanner, '}') && scanner->at == scanner->end) ||
           error_set(error, "bad JSON: there is more after the end");
}

static size_t line_of(const struct scanner *scanner)
{
    size_t line = 1;
    for (const char *at = scanner->start; at < scanner->at; at++)
        line += *at == '\n';
    return line;
}

bool gltf_read_document(struct gltf *gltf, struct error *error)
{
    const char *path = gltf->importer->path;
    if (!file_read(path, GLTF_FILE_BYTES_MAX, &gltf->file, error))
        return false;
    struct span json = {gltf->file.items, gltf->file.count};
    bool is_glb = json.size >= 4 && memcmp(json.bytes, "glTF", 4) == 0;
    if (is_glb && !split_glb(gltf, &json, error))
        return error_prefix(error, "%s: ", path);
    const char *text = (const char *)json.bytes;
    struct scanner scanner = {gltf, text, text, text + json.size};
    if (json.size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0)
        scanner.at += 3;
    gltf->root = json_object();
    if (!read_sections(&scanner, error))
        return is_glb ? error_prefix(error, "%s: ", path)
                      : error_prefix(error, "%s:%zu: ", path, line_of(&scanner));
    if (!is_glb)
        array_free(&gltf->file);
    const char *version = gltf_text(json_object_get(gltf->root, "asset"), "version");
    return version[0] == '2' ||
           error_set(error, "%s: asset.version is \"%s\", but only glTF 2 is read", path, version);
}
