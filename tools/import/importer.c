#include "import/importer.h"

#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>

/* Well inside what level_check allows a placement. */
#define INSTANCE_SCALE_MAX 1e8
#define INSTANCE_FLATNESS_LEAST 1e-6

void importer_warn(struct importer *importer, size_t line, const char *format, ...)
{
    if (!importer->warnings || importer->warned.count == IMPORT_WARNINGS_MAX)
        return;
    array_for(earlier, &importer->warned)
        if (*earlier == format)
            return;
    array_push(&importer->warned, format);
    struct error *warning = array_add(importer->warnings);
    char text[sizeof warning->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (line > 0)
        error_format(warning, "%s:%zu: %s", importer->path, line, text);
    else
        error_format(warning, "%s: %s", importer->path, text);
}

static void clean_name(const char *name, char clean[IMPORT_NAME_BYTES + 1])
{
    size_t length = strnlen(name, IMPORT_NAME_BYTES);
    while (length > 0 && (name[length] & 0xc0) == 0x80) /* not in the middle of a character */
        length--;
    memcpy(clean, name, length);
    clean[length] = '\0';
    text_make_printable(clean);
}

static uint64_t hash_name(uint64_t hash, const char *name)
{
    for (; *name; name++)
        hash = (hash ^ (unsigned char)*name) * 0x100000001b3U;
    return id_mix(hash + 1);
}

void importer_note_see_through(struct importer *importer, const char *material)
{
    char clean[IMPORT_NAME_BYTES + 1];
    clean_name(material, clean);
    if (clean[0])
        advice_note_see_through(&importer->advice, clean);
    else
        importer_warn(importer, 0,
                      "a material with no name is see-through, but will block sight. Name it and "
                      "export again, so that a rule in level_materials can match it");
}

uint32_t importer_part(struct importer *importer, const char *object, const char *material)
{
    char names[2][IMPORT_NAME_BYTES + 1];
    clean_name(object, names[0]);
    clean_name(material, names[1]);
    uint64_t hash = hash_name(hash_name(0, names[0]), names[1]) | 1;
    struct level *level = importer->level;
    uint32_t index = id_map_find(&importer->part_by_hash, hash);
    if (index != NO_INDEX && strcmp(level->parts.items[index].object, names[0]) == 0 &&
        strcmp(level->parts.items[index].material, names[1]) == 0)
        return index;
    index = (uint32_t)level->parts.count;
    array_push(&level->parts,
               (struct level_part){memory_copy_text(names[0]), memory_copy_text(names[1])});
    id_map_put(&importer->part_by_hash, hash, index);
    return index;
}

bool importer_check_room(const struct importer *importer, uint64_t vertices, uint64_t triangles,
                         struct error *error)
{
    if (importer->stored_vertices + importer->merged.vertices.count + vertices >
            LEVEL_VERTEX_LIMIT ||
        importer->stored_triangles + importer->merged.triangles.count + triangles >
            LEVEL_TRIANGLE_LIMIT)
        return error_set(error,
                         "the level passes the limit of %d triangles or %d vertices: split it "
                         "into chunks",
                         LEVEL_TRIANGLE_LIMIT, LEVEL_VERTEX_LIMIT);
    return true;
}

struct affine importer_root(struct importer *importer, bool format_states_axes)
{
    enum coordinates coordinates = format_states_axes ? COORDINATES_GLTF : importer->coordinates;
    if (coordinates != importer->coordinates && importer->coordinates != COORDINATES_GODOT)
        importer_warn(importer, 0, "it states its own axes and units, so \"%s\" is not applied",
                      coordinates_names[importer->coordinates]);
    struct affine root = {0};
    for (int axis = 0; axis < 3; axis++) {
        double unit[3] = {0};
        unit[axis] = importer->scale;
        struct vec3 column = coordinates_position_in(coordinates, vec3_from(unit));
        root.m[0][axis] = column.x;
        root.m[1][axis] = column.y;
        root.m[2][axis] = column.z;
    }
    return root;
}

/* The level's part for each of the mesh's materials. The caller frees it. */
static uint32_t *parts_of(struct importer *importer, const struct source_mesh *mesh,
                          const char *object)
{
    uint32_t *parts = memory_alloc(mesh->materials.count, sizeof *parts);
    for (size_t i = 0; i < mesh->materials.count; i++)
        parts[i] = importer_part(importer, object, mesh->materials.items[i]);
    return parts;
}

static bool merge(struct importer *importer, const struct source_mesh *mesh,
                  const struct affine *placement, const char *name, struct error *error)
{
    struct draft *merged = &importer->merged;
    uint32_t first = (uint32_t)merged->vertices.count;
    array_for(vertex, &mesh->draft.vertices) {
        struct vec3 at = affine_point(placement, *vertex);
        if (!draft_check_position(at, error))
            return false;
        array_push(&merged->vertices, at);
    }
    bool mirrored = affine_determinant(placement) < 0;
    uint32_t *parts = parts_of(importer, mesh, name);
    array_for(triangle, &mesh->draft.triangles)
        draft_add_triangle(merged, first + triangle->corners[0], first + triangle->corners[1],
                           first + triangle->corners[2], parts[triangle->part], mirrored);
    memory_free(parts);
    return true;
}

static bool store(struct importer *importer, struct source_mesh *mesh, struct error *error)
{
    array_for(vertex, &mesh->draft.vertices)
        if (!vec3_is_finite(*vertex))
            return error_set(error, "a coordinate is not a finite number");
    struct draft copy = {0};
    array_append(&copy.vertices, mesh->draft.vertices.items, mesh->draft.vertices.count);
    array_append(&copy.triangles, mesh->draft.triangles.items, mesh->draft.triangles.count);
    uint32_t *parts = parts_of(importer, mesh, mesh->name);
    array_for(triangle, &copy.triangles)
        triangle->part = parts[triangle->part];
    memory_free(parts);
    importer->stored_vertices += copy.vertices.count;
    importer->stored_triangles += copy.triangles.count;
    mesh->base = draft_finish(&copy, importer->level);
    mesh->stored = true;
    return true;
}

static void add_instance(struct importer *importer, const struct source_mesh *mesh,
                         const struct affine *placement, const char *name)
{
    struct level_instance instance = mesh->base;
    struct affine origin = affine_from(mesh->base.matrix);
    memcpy(instance.matrix, affine_multiply(placement, &origin).m, sizeof instance.matrix);
    if (name[0] && strcmp(name, mesh->name) != 0) {
        char clean[IMPORT_NAME_BYTES + 1];
        clean_name(name, clean);
        instance.name = memory_copy_text(clean);
    }
    array_push(&importer->level->instances, instance);
}

/* Artists make planes by scaling one axis to 0, and rays cannot be taken into such a space. */
static bool can_be_inverted(const struct affine *placement)
{
    double volume = 1;
    for (int axis = 0; axis < 3; axis++) {
        const double(*m)[4] = placement->m;
        double scale = vec3_length((struct vec3){m[0][axis], m[1][axis], m[2][axis]});
        if (!(scale > 1 / INSTANCE_SCALE_MAX && scale < INSTANCE_SCALE_MAX))
            return false;
        volume *= scale;
    }
    return fabs(affine_determinant(placement)) > INSTANCE_FLATNESS_LEAST * volume;
}

static bool place(struct importer *importer, struct source_mesh *mesh,
                  const struct affine *placement, const char *name, struct error *error)
{
    bool merges = mesh->uses == 1 || !can_be_inverted(placement);
    if ((merges || !mesh->stored) && !importer_check_room(importer, mesh->draft.vertices.count,
                                                          mesh->draft.triangles.count, error))
        return false;
    if (merges)
        return merge(importer, mesh, placement, name, error);
    if (!mesh->stored && !store(importer, mesh, error))
        return false;
    add_instance(importer, mesh, placement, name);
    return true;
}

bool importer_place(struct importer *importer, struct source_mesh *mesh,
                    const struct affine *placement, const char *name, struct error *error)
{
    if (mesh->draft.triangles.count > 0 && !place(importer, mesh, placement, name, error))
        return false;
    if (++mesh->placed == mesh->uses)
        source_mesh_free(mesh);
    return true;
}

void source_mesh_free(struct source_mesh *mesh)
{
    draft_free(&mesh->draft);
    array_free(&mesh->materials);
}

void importer_finish(struct importer *importer)
{
    if (importer->merged.triangles.count == 0)
        return;
    struct level_instance instance = draft_finish(&importer->merged, importer->level);
    array_push(&importer->level->instances, instance);
}

void importer_free(struct importer *importer)
{
    progress_end(&importer->progress);
    draft_free(&importer->merged);
    id_map_free(&importer->part_by_hash);
    array_free(&importer->warned);
    advice_free(&importer->advice);
}
