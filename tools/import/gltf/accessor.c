#include "import/gltf/accessor.h"

enum component_type {
    COMPONENT_I8 = 5120,
    COMPONENT_U8 = 5121,
    COMPONENT_I16 = 5122,
    COMPONENT_U16 = 5123,
    COMPONENT_U32 = 5125,
    COMPONENT_FLOAT = 5126
};

enum {
    /* With no buffer view, nothing in the file vouches for the count. */
    UNBACKED_COUNT_MAX = 1 << 21
};

/* 0 for an unknown type. */
static size_t component_bytes(size_t type)
{
    if (type == COMPONENT_I8 || type == COMPONENT_U8)
        return 1;
    if (type == COMPONENT_I16 || type == COMPONENT_U16)
        return 2;
    return type == COMPONENT_U32 || type == COMPONENT_FLOAT ? 4 : 0;
}

static double read_component(const unsigned char *bytes, size_t type, bool normalized)
{
    size_t size = component_bytes(type);
    uint32_t bits = 0;
    for (size_t i = 0; i < size; i++)
        bits |= (uint32_t)bytes[i] << 8 * i;
    if (type == COMPONENT_FLOAT) {
        float number;
        memcpy(&number, &bits, sizeof number);
        return number;
    }
    double range = (double)(UINT64_C(1) << 8 * size), value = bits;
    if (type != COMPONENT_I8 && type != COMPONENT_I16)
        return normalized ? value / (range - 1) : value;
    if (value >= range / 2)
        value -= range;
    return normalized ? greater(value / (range / 2 - 1), -1) : value;
}

void accessor_read(const struct accessor *accessor, size_t element, double *components)
{
    const unsigned char *bytes = accessor->bytes + element * accessor->stride;
    for (size_t i = 0; i < accessor->width; i++)
        components[i] = read_component(bytes + i * component_bytes(accessor->component_type),
                                       accessor->component_type, accessor->normalized);
}

bool accessor_holds_indices(const struct accessor *accessor)
{
    size_t type = accessor->component_type;
    return !accessor->normalized &&
           (type == COMPONENT_U8 || type == COMPONENT_U16 || type == COMPONENT_U32);
}

static size_t element_bytes(const struct accessor *accessor)
{
    return accessor->width * component_bytes(accessor->component_type);
}

/* Points an accessor whose count and type are known at the bytes that `json` names. */
static bool locate(struct gltf *gltf, const json_t *json, struct accessor *accessor,
                   struct error *error)
{
    struct span view;
    size_t offset = 0, size = element_bytes(accessor);
    if (!gltf_optional(json, "byteOffset", &offset, error) ||
        !gltf_view(gltf, json_object_get(json, "bufferView"), &view, &accessor->stride, error))
        return false;
    if (accessor->stride == 0)
        accessor->stride = size;
    if (accessor->stride < size)
        return error_set(error, "its stride of %zu is less than an element", accessor->stride);
    uint64_t needed =
        accessor->count ? (uint64_t)(accessor->count - 1) * accessor->stride + size : 0;
    if (offset > view.size || needed > view.size - offset)
        return error_set(error, "its count of %zu does not fit its buffer view of %zu bytes",
                         accessor->count, view.size);
    accessor->bytes = view.bytes + offset;
    return true;
}

static void make_dense(struct accessor *accessor)
{
    size_t size = element_bytes(accessor);
    accessor->dense = memory_alloc(accessor->count, size);
    for (size_t i = 0; accessor->bytes && i < accessor->count; i++)
        memcpy(accessor->dense + i * size, accessor->bytes + i * accessor->stride, size);
    accessor->bytes = accessor->dense;
    accessor->stride = size;
}

static bool apply_sparse(struct gltf *gltf, const json_t *sparse, struct accessor *accessor,
                         struct error *error)
{
    const json_t *index_json = json_object_get(sparse, "indices");
    struct accessor indices = {.width = 1};
    struct accessor values = {.width = accessor->width, .component_type = accessor->component_type};
    if (!gltf_required(sparse, "count", &indices.count, error) ||
        !gltf_required(index_json, "componentType", &indices.component_type, error))
        return false;
    if (!accessor_holds_indices(&indices))
        return error_set(error, "its indices are not unsigned integers");
    values.count = indices.count;
    if (!locate(gltf, index_json, &indices, error) ||
        !locate(gltf, json_object_get(sparse, "values"), &values, error))
        return false;
    for (size_t i = 0; i < indices.count; i++) {
        double index = 0;
        accessor_read(&indices, i, &index);
        if (index >= (double)accessor->count)
            return error_set(error, "the index %.0f is out of range: there are only %zu", index,
                             accessor->count);
        memcpy(accessor->dense + (size_t)index * accessor->stride, values.bytes + i * values.stride,
               accessor->stride);
    }
    return true;
}

static bool read_accessor(struct gltf *gltf, const json_t *json, struct accessor *accessor,
                          struct error *error)
{
    static const char *const types[] = {"", "SCALAR", "VEC2", "VEC3", "VEC4"};
    if (!gltf_required(json, "count", &accessor->count, error) ||
        !gltf_required(json, "componentType", &accessor->component_type, error))
        return false;
    if (component_bytes(accessor->component_type) == 0)
        return error_set(error, "the component type %zu is not known", accessor->component_type);
    if (strcmp(gltf_text(json, "type"), types[accessor->width]) != 0)
        return error_set(error, "its type is \"%s\", but must be %s here", gltf_text(json, "type"),
                         types[accessor->width]);
    accessor->normalized = json_is_true(json_object_get(json, "normalized"));
    const json_t *sparse = json_object_get(json, "sparse");
    if (json_object_get(json, "bufferView")) {
        if (!locate(gltf, json, accessor, error))
            return false;
    } else if (!sparse) {
        return error_set(error, "it has no data; the file may use a compression that it does not "
                                "list as required, such as Draco");
    } else if (accessor->count > UNBACKED_COUNT_MAX) {
        return error_set(error, "its count is %zu, but with no buffer view the limit is %d",
                         accessor->count, UNBACKED_COUNT_MAX);
    }
    if (!sparse)
        return true;
    make_dense(accessor);
    return apply_sparse(gltf, sparse, accessor, error) || error_prefix(error, "sparse: ");
}

bool accessor_open(struct gltf *gltf, const json_t *index, size_t width, struct accessor *accessor,
                   struct error *error)
{
    *accessor = (struct accessor){.width = width};
    const json_t *json = gltf_element(gltf, "accessors", index, error);
    if (json && read_accessor(gltf, json, accessor, error))
        return true;
    accessor_close(accessor);
    return json && error_prefix(error, "accessor %g: ", json_number_value(index));
}

void accessor_close(struct accessor *accessor)
{
    memory_free(accessor->dense);
    *accessor = (struct accessor){0};
}

size_t accessor_claimed_count(const struct gltf *gltf, const json_t *index)
{
    struct error ignored;
    size_t count = 0;
    gltf_whole(json_object_get(gltf_element(gltf, "accessors", index, &ignored), "count"), &count);
    return count;
}
