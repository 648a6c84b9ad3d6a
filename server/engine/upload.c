#include "engine/upload.h"

#include "engine/level/cooked.h"
#include "engine/level/raw.h"
#include "proto/host_link/framing.h"

void upload_add(struct upload *upload, const HostLink__MeshPart *part, size_t most_bytes)
{
    size_t bytes = upload->bytes + part->n_numbers * sizeof *part->numbers +
                   (part->n_indices + part->n_materials) * sizeof *part->indices + part->data.len;
    if (bytes > most_bytes) {
        upload_free(upload);
        upload->bytes = bytes;
        return;
    }
    upload->bytes = bytes;
    array_append(&upload->numbers, part->numbers, part->n_numbers);
    array_append(&upload->indices, part->indices, part->n_indices);
    array_append(&upload->materials, part->materials, part->n_materials);
    array_append(&upload->data, part->data.data, part->data.len);
    upload->kind = part->kind;
    upload->columns = part->columns;
    upload->rows = part->rows;
    upload->spacing = part->spacing;
    memory_free(upload->name);
    upload->name = link_name_is_valid(part->name) ? memory_copy_text(part->name) : NULL;
}

static struct model *load_named(const struct level_source *levels, const char *name,
                                struct error *error)
{
    if (!name)
        error_format(error, "a level's name must be 1 to %d letters, digits, _ or -",
                     LINK_NAME_BYTES);
    else if (!levels->load)
        error_format(error, "this world has no folder of levels; upload the level's bytes instead");
    else
        return levels->load(levels->context, name, error);
    return NULL;
}

static bool read_raw(const struct upload *upload, enum coordinates coordinates, struct level *level,
                     struct error *error)
{
    size_t numbers = upload->numbers.count, indices = upload->indices.count;
    bool anti_diagonal = upload->kind == HOST_LINK__MESH_KIND__MESH_KIND_HEIGHTFIELD_ANTI_DIAGONAL;
    if (upload->kind == HOST_LINK__MESH_KIND__MESH_KIND_HEIGHTFIELD || anti_diagonal) {
        if ((uint64_t)upload->columns * upload->rows != numbers)
            return error_set(error, "it has %zu heights, but %zu columns and %zu rows", numbers,
                             upload->columns, upload->rows);
        return level_from_heightfield(upload->numbers.items, upload->columns, upload->rows,
                                      upload->spacing, anti_diagonal, coordinates, level, error);
    }
    if (numbers % 3 != 0 || indices % 3 != 0)
        return error_set(error, "its %zu numbers and %zu indices must both come in threes", numbers,
                         indices);
    if (!level_from_triangles(upload->numbers.items, numbers / 3, upload->indices.items,
                              indices / 3, coordinates, level, error))
        return false;
    return upload->kind != HOST_LINK__MESH_KIND__MESH_KIND_TRIANGLES_WITH_MATERIALS ||
           level_set_materials(level, upload->materials.items, upload->materials.count,
                               (const char *)upload->data.items, upload->data.count, error);
}

static bool read_level(const struct upload *upload, enum coordinates coordinates,
                       struct level *level, uint8_t *hash, struct error *error)
{
    switch (upload->kind) {
    case HOST_LINK__MESH_KIND__MESH_KIND_COOKED:
        return cooked_decode(upload->data.items, upload->data.count, level, hash, error);
    case HOST_LINK__MESH_KIND__MESH_KIND_TRIANGLES:
    case HOST_LINK__MESH_KIND__MESH_KIND_TRIANGLES_WITH_MATERIALS:
    case HOST_LINK__MESH_KIND__MESH_KIND_HEIGHTFIELD:
    case HOST_LINK__MESH_KIND__MESH_KIND_HEIGHTFIELD_ANTI_DIAGONAL:
        if (!read_raw(upload, coordinates, level, error))
            return false;
        cooked_hash(level, hash);
        return true;
    default:
        return error_set(error, "it is of a kind that this release does not know");
    }
}

struct model *upload_build(struct upload *upload, enum coordinates coordinates,
                           const struct level_source *levels, struct error *error)
{
    if (upload->kind == HOST_LINK__MESH_KIND__MESH_KIND_NAMED) {
        struct model *model = load_named(levels, upload->name, error);
        upload_free(upload);
        return model;
    }
    struct level level = {0};
    uint8_t hash[MODEL_HASH_BYTES];
    bool read = read_level(upload, coordinates, &level, hash, error);
    upload_free(upload);
    return read ? model_build(&level, hash) : NULL;
}

void upload_free(struct upload *upload)
{
    array_free(&upload->numbers);
    array_free(&upload->indices);
    array_free(&upload->materials);
    array_free(&upload->data);
    memory_free(upload->name);
    *upload = (struct upload){0};
}
