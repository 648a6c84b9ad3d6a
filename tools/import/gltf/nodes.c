#include "import/gltf/gltf.h"

/* Leaves `numbers` alone if the key is absent. */
static bool read_numbers(const json_t *object, const char *key, double *numbers, size_t count,
                         struct error *error)
{
    const json_t *list = json_object_get(object, key);
    for (size_t i = 0; list && i < count; i++) {
        if (json_array_size(list) != count || !json_is_number(json_array_get(list, i)))
            return error_set(error, "\"%s\" must be %zu numbers", key, count);
        numbers[i] = json_number_value(json_array_get(list, i));
    }
    return true;
}

bool gltf_compose(const double at[3], const double rotation[4], const double scale[3],
                  struct affine *placement, struct error *error)
{
    const double *q = rotation;
    double length = sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    if (!(length > 0 && isfinite(length)))
        return error_set(error, "its rotation is zero, or is not finite");
    struct quat unit = {q[0] / length, q[1] / length, q[2] / length, q[3] / length};
    *placement = affine_compose(vec3_from(at), unit, vec3_from(scale));
    return true;
}

static bool read_placement(const json_t *json, struct affine *placement, struct error *error)
{
    double at[3] = {0}, rotation[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1};
    double columns[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    struct affine parts, matrix;
    if (!read_numbers(json, "translation", at, 3, error) ||
        !read_numbers(json, "rotation", rotation, 4, error) ||
        !read_numbers(json, "scale", scale, 3, error) ||
        !read_numbers(json, "matrix", columns, 16, error) ||
        !gltf_compose(at, rotation, scale, &parts, error))
        return false;
    if (fabs(columns[3]) + fabs(columns[7]) + fabs(columns[11]) + fabs(columns[15] - 1) > 1e-4)
        return error_set(error,
                         "its matrix's last row is not 0, 0, 0, 1; glTF lists it by columns");
    for (int i = 0; i < 12; i++)
        matrix.m[i % 3][i / 3] = columns[i / 3 * 4 + i % 3];
    *placement = affine_is_identity(&matrix) ? parts : matrix;
    return true;
}

static bool read_node(struct gltf *gltf, const json_t *json, struct gltf_node *node,
                      struct error *error)
{
    if (!json_is_object(json))
        return error_set(error, "it is not an object");
    if (!read_placement(json, &node->placement, error) ||
        !gltf_optional(json, "mesh", &node->mesh, error))
        return false;
    const json_t *children = json_object_get(json, "children");
    if (children && !json_is_array(children))
        return error_set(error, "\"children\" must be a list");
    node->first_child = gltf->children.count;
    node->child_count = json_array_size(children);
    for (size_t i = 0; i < node->child_count; i++)
        if (!gltf_whole(json_array_get(children, i), array_add(&gltf->children)))
            return error_set(error, "a child is not a whole number");
    const char *name = gltf_text(json, "name");
    node->name = name[0] ? arena_text(&gltf->names, name) : NULL;
    if (json_object_get(json, "skin") || json_object_get(json, "weights"))
        importer_warn(gltf->importer, 0, "\"%s\" has a skin or morph weights, and is read unposed",
                      name);
    node->is_hidden =
        !gltf->importer->keep_hidden &&
        json_is_false(json_object_get(gltf_extension(json, "KHR_node_visibility"), "visible"));
    node->instancing =
        json_incref(json_object_get(gltf_extension(json, "EXT_mesh_gpu_instancing"), "attributes"));
    return true;
}

bool gltf_add_node(struct gltf *gltf, const json_t *json, struct error *error)
{
    struct gltf_node node = {.mesh = GLTF_ABSENT, .parent = GLTF_ABSENT};
    if (gltf->nodes.count == LEVEL_INSTANCE_LIMIT)
        return error_set(error, "it has more nodes than the limit of %d", LEVEL_INSTANCE_LIMIT);
    if (!read_node(gltf, json, &node, error))
        return error_prefix(error, "node %zu: ", gltf->nodes.count);
    array_push(&gltf->nodes, node);
    return true;
}

static bool link_parents(struct gltf *gltf, struct error *error)
{
    size_t count = gltf->nodes.count;
    for (size_t parent = 0; parent < count; parent++) {
        const struct gltf_node *node = &gltf->nodes.items[parent];
        for (size_t i = 0; i < node->child_count; i++) {
            size_t child = gltf->children.items[node->first_child + i];
            if (child >= count)
                return error_set(error, "node %zu has the child %zu, but there are only %zu nodes",
                                 parent, child, count);
            if (gltf->nodes.items[child].parent != GLTF_ABSENT)
                return error_set(error,
                                 "node %zu is a child of both %zu and %zu, but nodes must form "
                                 "trees, with no sharing and no cycle",
                                 child, gltf->nodes.items[child].parent, parent);
            gltf->nodes.items[child].parent = parent;
        }
    }
    return true;
}

static bool mark_scene(struct gltf *gltf, struct error *error)
{
    const json_t *scenes = json_object_get(gltf->root, "scenes");
    const json_t *chosen = json_object_get(gltf->root, "scene");
    if (json_array_size(scenes) == 0) {
        array_for(node, &gltf->nodes)
            node->in_scene = true;
        return true;
    }
    const json_t *scene =
        chosen ? gltf_element(gltf, "scenes", chosen, error) : json_array_get(scenes, 0);
    if (!scene)
        return false;
    if (json_array_size(scenes) > 1)
        importer_warn(gltf->importer, 0, "it has %zu scenes, and only the default one is read",
                      json_array_size(scenes));
    const json_t *roots = json_object_get(scene, "nodes");
    for (size_t i = 0, root; i < json_array_size(roots); i++) {
        if (!gltf_whole(json_array_get(roots, i), &root) || root >= gltf->nodes.count)
            return error_set(error, "the scene names node %g, but there are only %zu nodes",
                             json_number_value(json_array_get(roots, i)), gltf->nodes.count);
        gltf->nodes.items[root].in_scene = true;
    }
    return true;
}

/* Parents first, and without recursion. Gives how many it reached. */
static size_t descend(struct gltf *gltf, const struct affine *root, bool *reached)
{
    struct gltf_node *nodes = gltf->nodes.items;
    ARRAY(size_t) order = {0};
    for (size_t i = 0; i < gltf->nodes.count; i++)
        if (nodes[i].parent == GLTF_ABSENT)
            array_push(&order, i);
    for (size_t i = 0; i < order.count; i++) {
        struct gltf_node *node = &nodes[order.items[i]];
        const struct gltf_node *parent = node->parent == GLTF_ABSENT ? NULL : &nodes[node->parent];
        reached[order.items[i]] = true;
        node->placement = affine_multiply(parent ? &parent->placement : root, &node->placement);
        if (parent) {
            node->in_scene |= parent->in_scene;
            node->is_hidden |= parent->is_hidden;
            node->ancestor_name = parent->name ? parent->name : parent->ancestor_name;
        }
        array_append(&order, gltf->children.items + node->first_child, node->child_count);
    }
    size_t count = order.count;
    array_free(&order);
    return count;
}

bool gltf_arrange_nodes(struct gltf *gltf, struct error *error)
{
    if (!link_parents(gltf, error) || !mark_scene(gltf, error))
        return false;
    struct affine root = importer_root(gltf->importer, true);
    bool *reached = memory_alloc(gltf->nodes.count, sizeof *reached);
    bool whole = descend(gltf, &root, reached) == gltf->nodes.count;
    size_t lost = 0;
    while (!whole && reached[lost])
        lost++;
    memory_free(reached);
    return whole || error_set(error, "node %zu is in or under a cycle of nodes", lost);
}
