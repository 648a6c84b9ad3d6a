/* Buffers, wherever they are kept, and views of them. */
#include "import/gltf/gltf.h"

#include "files/level/file.h"

#include <ctype.h>
#include <meshoptimizer.h>
#include <sodium.h>

enum {
    STRIDE_MAX = 256,
    MESHOPT_SWELLING_MAX = 128 /* twice what the codec can reach */
};

static bool decode_data_uri(const char *uri, byte_array *bytes, struct error *error)
{
    const char *text = strstr(uri, ";base64,");
    if (!text)
        return error_set(error, "its data: URI is not base64");
    text += strlen(";base64,");
    size_t length = strlen(text);
    array_reserve(bytes, length + 1);
    return sodium_base642bin(bytes->items, bytes->capacity, text, length, "= \r\n", &bytes->count,
                             NULL, sodium_base64_VARIANT_ORIGINAL_NO_PADDING) == 0 ||
           error_set(error, "its base64 is cut short or damaged");
}

/* The caller frees it. */
static char *path_of(const char *document, const char *uri, bool unescape)
{
    const char *slash = strrchr(document, '/');
    size_t length = slash && uri[0] != '/' ? (size_t)(slash + 1 - document) : 0;
    char *path = memory_alloc(length + strlen(uri) + 1, 1);
    memcpy(path, document, length);
    for (; *uri; uri++) {
        if (unescape && *uri == '%' && isxdigit((unsigned char)uri[1]) &&
            isxdigit((unsigned char)uri[2])) {
            path[length++] = (char)strtol((char[]){uri[1], uri[2], '\0'}, NULL, 16);
            uri += 2;
        } else {
            path[length++] = (char)(*uri == '\\' ? '/' : *uri);
        }
    }
    return path;
}

static bool read_external(const struct gltf *gltf, const char *uri, byte_array *bytes,
                          struct error *error)
{
    if (strstr(uri, "://"))
        return error_set(error, "\"%s\" is not a file beside the level, and is not fetched", uri);
    char *path = path_of(gltf->importer->path, uri, true);
    if (file_size(path) == 0) { /* some exporters do not escape a % */
        memory_free(path);
        path = path_of(gltf->importer->path, uri, false);
    }
    bool read = file_size(path) > 0 ? file_read(path, GLTF_FILE_BYTES_MAX, bytes, error)
                                    : error_set(error, "%s is missing or empty", path);
    memory_free(path);
    return read;
}

/* The slot for an element of `list`, in a cache that is made on first use. */
static byte_array *cache_slot(const struct gltf *gltf, byte_array **cache, const char *list,
                              const json_t *index)
{
    if (!*cache)
        *cache = memory_alloc(json_array_size(json_object_get(gltf->root, list)), sizeof **cache);
    return &(*cache)[(size_t)json_number_value(index)];
}

static bool read_buffer(struct gltf *gltf, const json_t *index, struct span *bytes,
                        struct error *error)
{
    const json_t *buffer = gltf_element(gltf, "buffers", index, error);
    if (!buffer)
        return false;
    const char *uri = gltf_text(buffer, "uri");
    byte_array *kept = cache_slot(gltf, &gltf->buffers, "buffers", index);
    if (uri[0] && !kept->items &&
        !(strncmp(uri, "data:", 5) == 0 ? decode_data_uri(uri, kept, error)
                                        : read_external(gltf, uri, kept, error)))
        return error_prefix(error, "buffer %g: ", json_number_value(index));
    if (!uri[0] && (json_number_value(index) != 0 || !gltf->binary.bytes))
        return error_set(error, "buffer %g has no data", json_number_value(index));
    *bytes = uri[0] ? (struct span){kept->items, kept->count} : gltf->binary;
    size_t stated = 0;
    if (!gltf_optional(buffer, "byteLength", &stated, error))
        return false;
    return stated <= bytes->size ||
           error_set(error, "buffer %g is cut short: it states %zu bytes, but has %zu",
                     json_number_value(index), stated, bytes->size);
}

static bool read_range(struct gltf *gltf, const json_t *range, struct span *bytes,
                       struct error *error)
{
    size_t offset = 0, size;
    if (!gltf_optional(range, "byteOffset", &offset, error) ||
        !gltf_required(range, "byteLength", &size, error) ||
        !read_buffer(gltf, json_object_get(range, "buffer"), bytes, error))
        return false;
    if (offset > bytes->size || size > bytes->size - offset)
        return error_set(error, "%zu bytes from %zu do not fit its buffer of %zu", size, offset,
                         bytes->size);
    *bytes = (struct span){bytes->bytes + offset, size};
    return true;
}

/* The library asserts on a stride that the mode does not allow, so each is checked here. */
static bool decompress(const char *mode, struct span packed, size_t count, size_t stride, void *out)
{
    bool is_index = stride == 2 || stride == 4;
    if (strcmp(mode, "ATTRIBUTES") == 0)
        return stride % 4 == 0 &&
               meshopt_decodeVertexBuffer(out, count, stride, packed.bytes, packed.size) == 0;
    if (strcmp(mode, "TRIANGLES") == 0)
        return is_index && count % 3 == 0 &&
               meshopt_decodeIndexBuffer(out, count, stride, packed.bytes, packed.size) == 0;
    return strcmp(mode, "INDICES") == 0 && is_index &&
           meshopt_decodeIndexSequence(out, count, stride, packed.bytes, packed.size) == 0;
}

static bool unfilter(const char *filter, size_t count, size_t stride, void *bytes)
{
    if (strcmp(filter, "OCTAHEDRAL") == 0 && (stride == 4 || stride == 8))
        meshopt_decodeFilterOct(bytes, count, stride);
    else if (strcmp(filter, "QUATERNION") == 0 && stride == 8)
        meshopt_decodeFilterQuat(bytes, count, stride);
    else if (strcmp(filter, "EXPONENTIAL") == 0 && stride % 4 == 0)
        meshopt_decodeFilterExp(bytes, count, stride);
    else
        return !filter[0] || strcmp(filter, "NONE") == 0;
    return true;
}

static bool decode_meshopt(struct gltf *gltf, const json_t *meshopt, byte_array *decoded,
                           struct error *error)
{
    struct span packed;
    size_t count, stride;
    if (!read_range(gltf, meshopt, &packed, error) ||
        !gltf_required(meshopt, "count", &count, error) ||
        !gltf_required(meshopt, "byteStride", &stride, error))
        return false;
    if (stride == 0 || stride > STRIDE_MAX || count > packed.size * MESHOPT_SWELLING_MAX / stride)
        return error_set(error, "%zu elements of %zu bytes cannot come from %zu compressed bytes",
                         count, stride, packed.size);
    array_reserve(decoded, count * stride + 1);
    decoded->count = count * stride;
    return (decompress(gltf_text(meshopt, "mode"), packed, count, stride, decoded->items) &&
            unfilter(gltf_text(meshopt, "filter"), count, stride, decoded->items)) ||
           error_set(error, "its meshopt data is damaged, or has an unknown mode or filter");
}

static bool read_view(struct gltf *gltf, const json_t *view, const json_t *index,
                      struct span *bytes, struct error *error)
{
    const json_t *meshopt = gltf_extension(view, "EXT_meshopt_compression");
    if (!meshopt)
        return read_range(gltf, view, bytes, error);
    byte_array *decoded = cache_slot(gltf, &gltf->decoded_views, "bufferViews", index);
    if (!decoded->items && !decode_meshopt(gltf, meshopt, decoded, error))
        return false;
    *bytes = (struct span){decoded->items, decoded->count};
    return true;
}

bool gltf_view(struct gltf *gltf, const json_t *index, struct span *bytes, size_t *stride,
               struct error *error)
{
    const json_t *view = gltf_element(gltf, "bufferViews", index, error);
    if (!view)
        return false;
    *stride = 0;
    return (gltf_optional(view, "byteStride", stride, error) &&
            read_view(gltf, view, index, bytes, error)) ||
           error_prefix(error, "buffer view %g: ", json_number_value(index));
}

static void free_cache(const struct gltf *gltf, byte_array *cache, const char *list)
{
    for (size_t i = 0; cache && i < json_array_size(json_object_get(gltf->root, list)); i++)
        array_free(&cache[i]);
    memory_free(cache);
}

void gltf_free_buffers(struct gltf *gltf)
{
    free_cache(gltf, gltf->buffers, "buffers");
    free_cache(gltf, gltf->decoded_views, "bufferViews");
}
