/* glTF 2 and GLB. Counts what the scene would make before it reads any mesh, so that a small file
 * that claims too much is refused at once. */
#include "import/gltf/accessor.h"

static const char *const instance_attributes[] = {"TRANSLATION", "ROTATION", "SCALE"};

static bool has_mesh(const struct gltf_node *node)
{
    return node->in_scene && !node->is_hidden && node->mesh != GLTF_ABSENT;
}

/* Optimizers move a mesh to a nameless child of the node that had it. */
static const char *object_name(const struct gltf_node *node, const char *mesh_name)
{
    const char *name = node->name ? node->name : mesh_name;
    return !name[0] && node->ancestor_name ? node->ancestor_name : name;
}

static bool is_see_through(const json_t *material)
{
    const char *mode = gltf_text(material, "alphaMode");
    const json_t *transmission = gltf_extension(material, "KHR_materials_transmission");
    return strcmp(mode, "BLEND") == 0 || strcmp(mode, "MASK") == 0 ||
           json_number_value(json_object_get(transmission, "transmissionFactor")) > 0;
}

static void note_surfaces(const struct gltf *gltf)
{
    const json_t *materials = json_object_get(gltf->root, "materials");
    const json_t *meshes = json_object_get(gltf->root, "meshes");
    for (size_t i = 0; i < json_array_size(materials); i++)
        if (is_see_through(json_array_get(materials, i)))
            importer_note_see_through(gltf->importer,
                                      gltf_text(json_array_get(materials, i), "name"));
    array_for(node, &gltf->nodes)
        if (node->in_scene && node->is_hidden && node->mesh != GLTF_ABSENT)
            advice_note_hidden(
                &gltf->importer->advice,
                object_name(node, gltf_text(json_array_get(meshes, node->mesh), "name")));
}

static size_t copies_of(const struct gltf *gltf, const struct gltf_node *node)
{
    void *first = json_object_iter(node->instancing);
    return first ? accessor_claimed_count(gltf, json_object_iter_value(first)) : 1;
}

static bool count_uses(struct gltf *gltf, const json_t *list, struct source_mesh *meshes,
                       struct error *error)
{
    uint64_t instances = 0, triangles = 0;
    array_for(node, &gltf->nodes) {
        if (!has_mesh(node))
            continue;
        if (node->mesh >= json_array_size(list))
            return error_set(error, "node %td names mesh %zu, but there are only %zu",
                             node - gltf->nodes.items, node->mesh, json_array_size(list));
        if (meshes[node->mesh].uses == 0)
            triangles += gltf_count_triangles(gltf, json_array_get(list, node->mesh));
        size_t copies = copies_of(gltf, node);
        if (copies == 0)
            return error_set(error, "node %td: its instances' accessor is missing or empty",
                             node - gltf->nodes.items);
        meshes[node->mesh].uses += copies;
        instances += copies;
    }
    if (instances > LEVEL_INSTANCE_LIMIT || triangles > LEVEL_TRIANGLE_LIMIT)
        return error_set(error,
                         "its counts come to %.0f triangles and %.0f instances, but the limits are "
                         "%d and %d",
                         (double)triangles, (double)instances, LEVEL_TRIANGLE_LIMIT,
                         LEVEL_INSTANCE_LIMIT);
    return true;
}

static bool open_instances(struct gltf *gltf, const struct gltf_node *node,
                           struct accessor accessors[3], struct error *error)
{
    for (size_t i = 0; i < 3; i++) {
        const json_t *index = json_object_get(node->instancing, instance_attributes[i]);
        if (!index)
            continue;
        if (!accessor_open(gltf, index, i == 1 ? 4 : 3, &accessors[i], error))
            return false;
        if (accessors[i].count != copies_of(gltf, node))
            return error_set(error, "its instances' attributes differ in count");
    }
    return true;
}

static bool place_instances(struct gltf *gltf, const struct gltf_node *node,
                            struct source_mesh *mesh, const char *name, struct error *error)
{
    struct accessor accessors[3] = {0};
    bool good = open_instances(gltf, node, accessors, error);
    for (size_t i = 0, count = copies_of(gltf, node); good && i < count; i++) {
        double parts[3][4] = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
        for (size_t j = 0; j < 3; j++)
            if (accessors[j].bytes)
                accessor_read(&accessors[j], i, parts[j]);
        struct affine local;
        good = gltf_compose(parts[0], parts[1], parts[2], &local, error);
        if (good) {
            struct affine placement = affine_multiply(&node->placement, &local);
            good = importer_place(gltf->importer, mesh, &placement, name, error);
        }
    }
    for (size_t j = 0; j < 3; j++)
        accessor_close(&accessors[j]);
    return good;
}

static bool place_node(struct gltf *gltf, const struct gltf_node *node, const json_t *json,
                       struct source_mesh *mesh, struct error *error)
{
    if (mesh->placed == 0 && !gltf_read_mesh(gltf, json, mesh, error))
        return error_prefix(error, "mesh %zu: ", node->mesh);
    const char *name = object_name(node, mesh->name);
    return node->instancing ? place_instances(gltf, node, mesh, name, error)
                            : importer_place(gltf->importer, mesh, &node->placement, name, error);
}

static bool place_nodes(struct gltf *gltf, struct error *error)
{
    const json_t *list = json_object_get(gltf->root, "meshes");
    struct source_mesh *meshes = memory_alloc(json_array_size(list), sizeof *meshes);
    bool good = count_uses(gltf, list, meshes, error);
    for (size_t i = 0, count = gltf->nodes.count; good && i < count; i++) {
        const struct gltf_node *node = &gltf->nodes.items[i];
        progress_update(&gltf->importer->progress, count + i, 2 * count);
        if (has_mesh(node) &&
            !place_node(gltf, node, json_array_get(list, node->mesh), &meshes[node->mesh], error))
            good = node->name ? error_prefix(error, "node %zu \"%.60s\": ", i, node->name)
                              : error_prefix(error, "node %zu: ", i);
    }
    for (size_t i = 0; i < json_array_size(list); i++)
        source_mesh_free(&meshes[i]);
    memory_free(meshes);
    return good;
}

static void gltf_free(struct gltf *gltf)
{
    gltf_free_buffers(gltf);
    array_for(node, &gltf->nodes)
        json_decref(node->instancing);
    array_free(&gltf->nodes);
    array_free(&gltf->children);
    array_free(&gltf->remap);
    array_free(&gltf->file);
    arena_free(&gltf->names);
    json_decref(gltf->root);
}

bool gltf_import(struct importer *importer, struct error *error)
{
    struct gltf gltf = {.importer = importer};
    bool needs_draco = false;
    bool good = gltf_read_document(&gltf, error) &&
                ((gltf_check_extensions(&gltf, &needs_draco, error) &&
                  gltf_arrange_nodes(&gltf, error) && (needs_draco || place_nodes(&gltf, error))) ||
                 error_prefix(error, "%s: ", importer->path));
    if (good)
        note_surfaces(&gltf);
    gltf_free(&gltf);
    return good && (!needs_draco || assimp_import(importer, error));
}
