#include "import/gltf/accessor.h"

enum mode {
    MODE_TRIANGLES = 4, /* those before it are points and lines */
    MODE_STRIP = 5,
    MODE_FAN = 6
};

struct primitive {
    size_t mode;
    struct accessor positions, indices; /* `indices` stays closed if there are none */
    ARRAY(uint32_t) used;               /* the positions that became vertices, in their order */
};

static size_t triangles_in(size_t mode, size_t corners)
{
    if (mode < MODE_TRIANGLES || corners < 3)
        return 0;
    return mode == MODE_TRIANGLES ? corners / 3 : corners - 2;
}

static const json_t *position_of(const json_t *primitive)
{
    return json_object_get(json_object_get(primitive, "attributes"), "POSITION");
}

uint64_t gltf_count_triangles(const struct gltf *gltf, const json_t *mesh)
{
    const json_t *primitives = json_object_get(mesh, "primitives");
    uint64_t count = 0;
    for (size_t i = 0; i < json_array_size(primitives); i++) {
        const json_t *primitive = json_array_get(primitives, i);
        const json_t *indices = json_object_get(primitive, "indices");
        size_t mode = MODE_TRIANGLES;
        gltf_whole(json_object_get(primitive, "mode"), &mode);
        count += triangles_in(
            mode, accessor_claimed_count(gltf, indices ? indices : position_of(primitive)));
    }
    return count;
}

/* Many primitives may share one long list of positions, so each takes only those that it uses. */
static bool corner_vertex(struct gltf *gltf, struct primitive *primitive, size_t corner,
                          struct draft *draft, uint32_t *vertex, struct error *error)
{
    double index = (double)corner, xyz[3] = {0};
    if (primitive->indices.bytes)
        accessor_read(&primitive->indices, corner, &index);
    if (index >= (double)primitive->positions.count)
        return error_set(error, "the index %.0f is out of range: there are only %zu vertices",
                         index, primitive->positions.count);
    uint32_t *known = &gltf->remap.items[(size_t)index];
    if (*known == NO_INDEX) {
        accessor_read(&primitive->positions, (size_t)index, xyz);
        *known = (uint32_t)draft->vertices.count;
        array_push(&draft->vertices, vec3_from(xyz));
        array_push(&primitive->used, (uint32_t)index);
    }
    *vertex = *known;
    return true;
}

static bool add_triangles(struct gltf *gltf, struct primitive *primitive, uint32_t part,
                          struct draft *draft, struct error *error)
{
    size_t mode = primitive->mode;
    size_t count = primitive->indices.bytes ? primitive->indices.count : primitive->positions.count;
    if (mode == MODE_TRIANGLES && count % 3 != 0)
        return error_set(error, "it has %zu corners, which do not make whole triangles", count);
    while (gltf->remap.count < primitive->positions.count)
        array_push(&gltf->remap, NO_INDEX);
    for (size_t i = 0; i < triangles_in(mode, count); i++) {
        size_t start = mode == MODE_TRIANGLES ? 3 * i : i;
        size_t corners[3] = {mode == MODE_FAN ? 0 : start, start + 1, start + 2};
        uint32_t vertices[3];
        for (int j = 0; j < 3; j++)
            if (!corner_vertex(gltf, primitive, corners[j], draft, &vertices[j], error))
                return false;
        draft_add_triangle(draft, vertices[0], vertices[1], vertices[2], part,
                           mode == MODE_STRIP && i % 2 == 1);
    }
    return true;
}

/* A mesh's default morph weights are part of its shape. */
static bool apply_morphs(struct gltf *gltf, const json_t *targets, const json_t *weights,
                         const struct primitive *primitive, struct draft *draft,
                         struct error *error)
{
    for (size_t i = 0; i < json_array_size(targets); i++) {
        double weight = json_number_value(json_array_get(weights, i));
        const json_t *index = json_object_get(json_array_get(targets, i), "POSITION");
        struct accessor shifts;
        if (weight == 0 || !index)
            continue;
        if (!accessor_open(gltf, index, 3, &shifts, error))
            return false;
        bool fits = shifts.count == primitive->positions.count;
        for (size_t j = 0; fits && j < primitive->used.count; j++) {
            double shift[3];
            accessor_read(&shifts, primitive->used.items[j], shift);
            struct vec3 *vertex =
                &draft->vertices.items[gltf->remap.items[primitive->used.items[j]]];
            *vertex = vec3_along(*vertex, vec3_from(shift), weight);
        }
        accessor_close(&shifts);
        if (!fits)
            return error_set(error, "morph target %zu has another count than the positions", i);
    }
    return true;
}

static bool open_primitive(struct gltf *gltf, const json_t *json, struct primitive *primitive,
                           struct error *error)
{
    const json_t *indices = json_object_get(json, "indices");
    if (!accessor_open(gltf, position_of(json), 3, &primitive->positions, error))
        return false;
    return !indices || (accessor_open(gltf, indices, 1, &primitive->indices, error) &&
                        (accessor_holds_indices(&primitive->indices) ||
                         error_set(error, "its indices are not unsigned integers")));
}

static bool read_primitive(struct gltf *gltf, const json_t *json, const json_t *weights,
                           struct source_mesh *mesh, struct error *error)
{
    struct primitive primitive = {.mode = MODE_TRIANGLES};
    if (!gltf_optional(json, "mode", &primitive.mode, error))
        return false;
    if (primitive.mode > MODE_FAN)
        return error_set(error, "the mode %zu is not known", primitive.mode);
    if (primitive.mode < MODE_TRIANGLES || !position_of(json)) {
        importer_warn(gltf->importer, 0,
                      "points, lines and primitives with no positions block nothing, and are left "
                      "out of \"%s\"",
                      mesh->name);
        return true;
    }
    const json_t *index = json_object_get(json, "material");
    const json_t *material = index ? gltf_element(gltf, "materials", index, error) : NULL;
    if (index && !material)
        return false;
    array_push(&mesh->materials, gltf_text(material, "name"));
    bool good =
        open_primitive(gltf, json, &primitive, error) &&
        add_triangles(gltf, &primitive, (uint32_t)mesh->materials.count - 1, &mesh->draft, error) &&
        apply_morphs(gltf, json_object_get(json, "targets"), weights, &primitive, &mesh->draft,
                     error);
    array_for(used, &primitive.used)
        gltf->remap.items[*used] = NO_INDEX;
    array_free(&primitive.used);
    accessor_close(&primitive.positions);
    accessor_close(&primitive.indices);
    return good;
}

bool gltf_read_mesh(struct gltf *gltf, const json_t *json, struct source_mesh *mesh,
                    struct error *error)
{
    const json_t *primitives = json_object_get(json, "primitives");
    if (!json_is_array(primitives))
        return error_set(error, "it has no list of primitives");
    mesh->name = gltf_text(json, "name");
    for (size_t i = 0; i < json_array_size(primitives); i++)
        if (!read_primitive(gltf, json_array_get(primitives, i), json_object_get(json, "weights"),
                            mesh, error))
            return error_prefix(error, "primitive %zu: ", i);
    return true;
}
