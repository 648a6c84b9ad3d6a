/* Every other format, through Assimp. It only parses: units, placing and triangulation are ours. */
#include "import/importer.h"

#include "import/polygon.h"
#include "import/text_file.h"

#include <assimp/cimport.h>
#include <assimp/material.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <strings.h>

struct placed_node {
    const struct aiNode *node;
    struct affine placement;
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

static double metadata_number(const struct aiScene *scene, const char *key, double otherwise)
{
    const struct aiMetadata *metadata = scene->mMetaData;
    for (unsigned i = 0; metadata && i < metadata->mNumProperties; i++) {
        const struct aiMetadataEntry *entry = &metadata->mValues[i];
        if (strcmp(metadata->mKeys[i].data, key) != 0)
            continue;
        if (entry->mType == AI_INT32)
            return *(const int32_t *)entry->mData;
        if (entry->mType == AI_FLOAT)
            return *(const float *)entry->mData;
        if (entry->mType == AI_DOUBLE)
            return *(const double *)entry->mData;
    }
    return otherwise;
}

/* An FBX file names its right, up and front axes, and its unit in centimetres. */
static bool fbx_space(const struct aiScene *scene, struct affine *space, struct error *error)
{
    static const char *const keys[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    double unit_m = metadata_number(scene, "UnitScaleFactor", 1) / 100;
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
    if (is_fbx && !fbx_space(assimp->scene, &space, error))
        return false;
    *placement = affine_multiply(&root, &space);
    return true;
}

static void list_nodes(struct assimp *assimp, struct affine root)
{
    array_push(&assimp->nodes, (struct placed_node){assimp->scene->mRootNode, root});
    for (size_t i = 0; i < assimp->nodes.count; i++) {
        struct placed_node parent = assimp->nodes.items[i];
        for (unsigned j = 0; j < parent.node->mNumMeshes; j++)
            assimp->meshes[parent.node->mMeshes[j]].uses++;
        for (unsigned j = 0; j < parent.node->mNumChildren; j++) {
            const struct aiNode *child = parent.node->mChildren[j];
            struct affine local = transform_of(child);
            array_push(&assimp->nodes,
                       (struct placed_node){child, affine_multiply(&parent.placement, &local)});
        }
    }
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
    array_push(&mesh->materials, material_name(assimp, source->mMaterialIndex));
    if (source->mNumBones > 0)
        importer_warn(assimp->importer, 0, "\"%s\" is skinned, and is read unposed", mesh->name);
    for (unsigned i = 0; i < source->mNumVertices; i++) {
        struct aiVector3D at = source->mVertices[i];
        array_push(&mesh->draft.vertices, (struct vec3){at.x, at.y, at.z});
    }
    for (unsigned i = 0; i < source->mNumFaces; i++) {
        const struct aiFace *face = &source->mFaces[i];
        if (face->mNumIndices > POLYGON_CORNERS_MAX)
            return error_set(error, "a face has %u corners, but the limit is %d", face->mNumIndices,
                             POLYGON_CORNERS_MAX);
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
    for (unsigned i = 0; i < placed->node->mNumMeshes; i++) {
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
    if (!root_placement(assimp, &root, error))
        return false;
    list_nodes(assimp, root);
    for (size_t i = 0; i < assimp->nodes.count; i++) {
        if (!place_node(assimp, &assimp->nodes.items[i], error))
            return false;
        progress_update(&assimp->importer->progress, i, assimp->nodes.count);
    }
    return true;
}

/* Assimp takes whatever there is of a text STL file. A binary one states its size. */
static bool check_stl_end(struct text_file *text, struct error *error)
{
    bool ended = false;
    while (text_file_next(text, error)) {
        const char *line = text_trim(text->line.items);
        if (line[0])
            ended = strncasecmp(line, "endsolid", 8) == 0;
    }
    return ended || text->failed ||
           error_set(error, "%s: it is cut short: it has no \"endsolid\"", text->path);
}

/* Assimp allocates for the counts in a PLY or OFF header before it reads what they count. */
static bool check_header_counts(struct text_file *text, bool is_ply, struct error *error)
{
    for (bool in_header = true; in_header && text_file_next(text, error);) {
        char *line = text_trim(text->line.items), *rest;
        if (is_ply ? strncasecmp(line, "element", 7) != 0 : line[0] == '#') {
            in_header = !text_is(line, "end_header");
            continue;
        }
        for (char *word = strtok_r(line, " \t", &rest); word; word = strtok_r(NULL, " \t", &rest)) {
            unsigned long long count = strtoull(word, NULL, 10);
            if (count > text->size)
                return error_set(error, "%s:%zu: the count %llu is larger than the file",
                                 text->path, text->number, count);
            in_header &= is_ply || count == 0;
        }
    }
    return true;
}

static bool check_file(const char *path, struct error *error)
{
    const char *extension = path_extension(path);
    struct text_file text;
    if (!text_file_open(&text, path, error))
        return false;
    bool good = true;
    if (text_is(extension, ".stl"))
        good = check_stl_end(&text, error);
    else if (text_is(extension, ".ply") || text_is(extension, ".off"))
        good = check_header_counts(&text, text_is(extension, ".ply"), error);
    text_file_close(&text);
    return good;
}

bool assimp_import(struct importer *importer, struct error *error)
{
    if (!check_file(importer->path, error))
        return false;
    const struct aiScene *scene = aiImportFile(importer->path, aiProcess_ValidateDataStructure);
    if (!scene)
        return error_set(error, "%s: it may be cut short or damaged; Assimp says: %s",
                         importer->path, aiGetErrorString());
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
