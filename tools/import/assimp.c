/* Every other format, through Assimp. It only parses: units, placing and triangulation are ours. */
#include "import/importer.h"

#include "base/text.h"
#include "import/assimp_input.h"
#include "import/polygon.h"
#include "import/text_file.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/material.h>
#include <assimp/scene.h>

struct placed_node {
    const struct aiNode *node;
    struct affine placement;
    bool hides_children, is_hidden;
};

struct assimp {
    struct importer *importer;
    const struct aiScene *scene;
    struct source_mesh *meshes;
    ARRAY(struct placed_node) nodes;
    struct arena names;
};

bool assimp_reads(const char *extension)
{
    return extension[0] && strlen(extension) < 32 && aiIsExtensionSupported(extension);
}

static const void *metadata_value(const struct aiMetadata *metadata, const char *key,
                                  aiMetadataType type)
{
    for (unsigned i = 0; metadata && i < metadata->mNumProperties; i++)
        if (metadata->mValues[i].mType == type && strcmp(metadata->mKeys[i].data, key) == 0)
            return metadata->mValues[i].mData;
    return NULL;
}

static double metadata_number(const struct aiMetadata *metadata, const char *key, double otherwise)
{
    const bool *truth = metadata_value(metadata, key, AI_BOOL);
    const int32_t *whole = metadata_value(metadata, key, AI_INT32);
    const float *single = metadata_value(metadata, key, AI_FLOAT);
    const double *number = metadata_value(metadata, key, AI_DOUBLE);
    return number   ? *number
           : single ? *single
           : whole  ? (double)*whole
           : truth  ? *truth
                    : otherwise;
}

/* An FBX file names its right, up and front axes, and its unit in centimetres. */
static bool fbx_space(struct importer *importer, const struct aiMetadata *scene,
                      struct affine *space, struct error *error)
{
    static const char *const keys[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    double unit_m = metadata_number(scene, "UnitScaleFactor", 1) / 100;
    if (metadata_number(scene, "UpAxis", 1) == 2 && metadata_number(scene, "FrontAxis", 2) == 0)
        importer_warn(importer, 0,
                      "it says that Z is up and X is its front, as Unreal does with \"Force Front "
                      "XAxis\". If it is from Unreal, it is now turned by 90 degrees: export it "
                      "again with that option off");
    *space = (struct affine){0};
    for (int row = 0; row < 3; row++) {
        double axis = metadata_number(scene, keys[row][0], row);
        if (axis >= 0 && axis <= 2)
            space->m[row][(int)axis] =
                metadata_number(scene, keys[row][1], 1) < 0 ? -unit_m : unit_m;
    }
    return (unit_m > 0 && affine_determinant(space) != 0) ||
           error_set(error, "the axes or the unit that it states make no sense");
}

static struct affine transform_of(const struct aiNode *node)
{
    const struct aiMatrix4x4 *m = &node->mTransformation;
    return (struct affine){
        {{m->a1, m->a2, m->a3, m->a4}, {m->b1, m->b2, m->b3, m->b4}, {m->c1, m->c2, m->c3, m->c4}}};
}

static bool root_placement(struct assimp *assimp, struct affine *placement, struct error *error)
{
    const char *extension = path_extension(assimp->importer->path);
    bool is_fbx = text_is(extension, ".fbx");
    bool states_axes = is_fbx || text_is(extension, ".dae") || text_is(extension, ".glb") ||
                       text_is(extension, ".gltf");
    struct affine root = importer_root(assimp->importer, states_axes);
    /* Some releases of Assimp put an FBX file's axes in its root node and some do not. */
    struct affine space = transform_of(assimp->scene->mRootNode);
    if (is_fbx && !fbx_space(assimp->importer, assimp->scene->mMetaData, &space, error))
        return false;
    *placement = affine_multiply(&root, &space);
    return true;
}

/* FBX's Visibility and glTF's KHR_node_visibility hide all that is under a node; FBX's Show hides
 * the node alone. */
static void add_node(struct assimp *assimp, const struct aiNode *node, struct affine placement,
                     bool parent_hides)
{
    const struct aiMetadata *own = node->mMetaData;
    const struct aiMetadata *gltf = metadata_value(metadata_value(own, "extensions", AI_AIMETADATA),
                                                   "KHR_node_visibility", AI_AIMETADATA);
    bool hides = parent_hides || metadata_number(own, "Visibility", 1) == 0 ||
                 metadata_number(gltf, "visible", 1) == 0;
    bool is_hidden =
        !assimp->importer->keep_hidden && (hides || metadata_number(own, "Show", 1) == 0);
    array_push(&assimp->nodes, (struct placed_node){node, placement, hides, is_hidden});
}

static bool list_nodes(struct assimp *assimp, struct affine root, struct error *error)
{
    add_node(assimp, assimp->scene->mRootNode, root, false);
    for (size_t i = 0; i < assimp->nodes.count; i++) {
        struct placed_node parent = assimp->nodes.items[i];
        for (unsigned j = 0; j < parent.node->mNumMeshes; j++) {
            unsigned mesh = parent.node->mMeshes[j];
            if (mesh >= assimp->scene->mNumMeshes || !assimp->scene->mMeshes[mesh])
                return error_set(error, "\"%s\" has a mesh that is not in the file",
                                 parent.node->mName.data);
            assimp->meshes[mesh].uses += !parent.is_hidden;
        }
        for (unsigned j = 0; j < parent.node->mNumChildren; j++) {
            const struct aiNode *child = parent.node->mChildren[j];
            struct affine local = transform_of(child);
            add_node(assimp, child, affine_multiply(&parent.placement, &local),
                     parent.hides_children);
        }
    }
    return true;
}

static bool is_see_through(const struct aiMaterial *material)
{
    ai_real opacity = 1;
    aiGetMaterialFloatArray(material, AI_MATKEY_OPACITY, &opacity, NULL);
    return opacity < 1 || aiGetMaterialTextureCount(material, aiTextureType_OPACITY) > 0;
}

static bool check_face(const struct aiMesh *mesh, const struct aiFace *face, struct error *error)
{
    if (face->mNumIndices > POLYGON_CORNERS_MAX)
        return error_set(error, "a face has %u corners, but the limit is %d", face->mNumIndices,
                         POLYGON_CORNERS_MAX);
    for (unsigned i = 0; i < face->mNumIndices; i++)
        if (!face->mIndices || !mesh->mVertices || face->mIndices[i] >= mesh->mNumVertices)
            return error_set(error, "a face names a vertex beyond the %u that there are",
                             mesh->mNumVertices);
    return true;
}

static const char *material_name(struct assimp *assimp, unsigned index)
{
    struct aiString name;
    if (index >= assimp->scene->mNumMaterials ||
        aiGetMaterialString(assimp->scene->mMaterials[index], AI_MATKEY_NAME, &name) !=
            aiReturn_SUCCESS ||
        strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) == 0)
        return "";
    return arena_text(&assimp->names, name.data);
}

static bool read_mesh(struct assimp *assimp, const struct aiMesh *source, struct source_mesh *mesh,
                      struct error *error)
{
    mesh->name = source->mName.data;
    const char *material = material_name(assimp, source->mMaterialIndex);
    array_push(&mesh->materials, material);
    if (source->mMaterialIndex < assimp->scene->mNumMaterials &&
        is_see_through(assimp->scene->mMaterials[source->mMaterialIndex]))
        importer_note_see_through(assimp->importer, material);
    if (source->mNumBones > 0)
        importer_warn(assimp->importer, 0, "\"%s\" is skinned, and is read unposed", mesh->name);
    for (unsigned i = 0; source->mVertices && i < source->mNumVertices; i++) {
        struct aiVector3D at = source->mVertices[i];
        array_push(&mesh->draft.vertices, (struct vec3){at.x, at.y, at.z});
    }
    for (unsigned i = 0; source->mFaces && i < source->mNumFaces; i++) {
        const struct aiFace *face = &source->mFaces[i];
        if (!check_face(source, face, error))
            return false;
        if (face->mNumIndices >= 3 &&
            !polygon_add(&mesh->draft, face->mIndices, face->mNumIndices, 0, false))
            importer_warn(assimp->importer, 0,
                          "a face of \"%s\" crosses itself; export it triangulated", mesh->name);
    }
    return true;
}

static bool place_node(struct assimp *assimp, const struct placed_node *placed, struct error *error)
{
    const char *name = placed->node->mName.data;
    if (name[0] == '<') /* made up by Assimp, as "<STL_BINARY>" is */
        name = "";
    if (placed->is_hidden && placed->node->mNumMeshes > 0)
        advice_note_hidden(&assimp->importer->advice, name);
    for (unsigned i = 0; !placed->is_hidden && i < placed->node->mNumMeshes; i++) {
        unsigned index = placed->node->mMeshes[i];
        struct source_mesh *mesh = &assimp->meshes[index];
        if ((mesh->placed == 0 && !read_mesh(assimp, assimp->scene->mMeshes[index], mesh, error)) ||
            !importer_place(assimp->importer, mesh, &placed->placement, name[0] ? name : mesh->name,
                            error))
            return error_prefix(error, "object \"%s\": ", name);
    }
    return true;
}

static bool read_scene(struct assimp *assimp, struct error *error)
{
    struct affine root;
    if (!assimp->scene->mRootNode)
        return error_set(error, "it holds no scene");
    if (!root_placement(assimp, &root, error) || !list_nodes(assimp, root, error))
        return false;
    for (size_t i = 0; i < assimp->nodes.count; i++) {
        if (!place_node(assimp, &assimp->nodes.items[i], error))
            return false;
        progress_update(&assimp->importer->progress, i, assimp->nodes.count);
    }
    return true;
}

/* Assimp's own validation is not used: it refuses a whole file for an empty solid, or for a light
 * or a texture. What is read here is checked here. */
static const struct aiScene *parse(const char *path, const byte_array *bytes)
{
    struct aiPropertyStore *properties = aiCreatePropertyStore();
    /* Otherwise a file with no meshes gets made-up triangles that draw its nodes. */
    aiSetImportPropertyInteger(properties, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    aiSetImportPropertyInteger(properties, AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, true);
    const struct aiScene *scene = bytes->count > 0
                                      ? aiImportFileFromMemoryWithProperties(
                                            (const char *)bytes->items, (unsigned)bytes->count, 0,
                                            path_extension(path) + 1, properties)
                                      : aiImportFileExWithProperties(path, 0, NULL, properties);
    aiReleasePropertyStore(properties);
    return scene;
}

static bool explain_refusal(const char *path, struct error *error)
{
    static const char *const causes[][2] = {
        {"*old format version*", "this version of FBX is too old; export it as FBX 2011 or later"},
        {"*no suitable reader*", "its contents are not in the format that its name says"},
        {"*BLEND*", "Assimp reads only some .blend files; export it as glTF"},
        {"*no meshes*", "it has no triangles"},
        {"*no faces*", "it has no triangles"},
        {"*unsupported*", "it uses something that Assimp does not read; export it as glTF"},
        {"*not supported*", "it uses something that Assimp does not read; export it as glTF"},
        {"*", "it may be cut short or damaged"}};
    const char *said = aiGetErrorString();
    size_t i = 0;
    while (!text_matches(causes[i][0], said))
        i++;
    return error_set(error, "%s: %s. Assimp says: %s", path, causes[i][1], said);
}

bool assimp_import(struct importer *importer, struct error *error)
{
    byte_array bytes = {0};
    bool prepared = assimp_input_prepare(importer->path, &bytes, error);
    const struct aiScene *scene = prepared ? parse(importer->path, &bytes) : NULL;
    array_free(&bytes);
    if (!scene)
        return prepared && explain_refusal(importer->path, error);
    struct assimp assimp = {importer, scene,
                            memory_alloc(scene->mNumMeshes, sizeof *assimp.meshes)};
    bool good = read_scene(&assimp, error) || error_prefix(error, "%s: ", importer->path);
    for (unsigned i = 0; i < scene->mNumMeshes; i++)
        source_mesh_free(&assimp.meshes[i]);
    memory_free(assimp.meshes);
    array_free(&assimp.nodes);
    arena_free(&assimp.names);
    aiReleaseImport(scene);
    return good;
}
