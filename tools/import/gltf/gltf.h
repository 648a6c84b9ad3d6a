/* The state of one glTF import, and its steps: document, extensions, nodes, then meshes.
 *
 * This reader is ours, although Assimp reads glTF too, because Assimp 5.2 misreads instanced
 * (EXT_mesh_gpu_instancing) and quantised (KHR_mesh_quantization) files and reports no error. A
 * wall in the wrong place is worse than a file that is refused. Only Draco goes to Assimp. */
#pragma once

#include "import/importer.h"

#include <jansson.h>

#define GLTF_FILE_BYTES_MAX ((size_t)UINT32_MAX)
#define GLTF_ABSENT SIZE_MAX

enum {
    GLTF_DEPTH_MAX = 128,      /* of JSON */
    GLTF_VALUES_MAX = 16000000 /* of JSON, nodes aside */
};

struct span {
    const unsigned char *bytes;
    size_t size;
};

struct gltf_node {
    struct affine placement; /* in its parent, until gltf_arrange_nodes puts it in the level */
    const char *name;        /* or NULL */
    size_t mesh, parent;     /* or GLTF_ABSENT */
    size_t first_child, child_count;
    json_t *instancing; /* the attributes of EXT_mesh_gpu_instancing, or NULL */
    const char *ancestor_name;
    bool in_scene, is_hidden;
};

struct gltf {
    struct importer *importer;
    byte_array file;
    struct span binary; /* a GLB's own buffer */
    json_t *root;       /* only the parts that shape geometry, and not the nodes */
    ARRAY(struct gltf_node) nodes;
    ARRAY(size_t) children;
    struct arena names;
    byte_array *buffers, *decoded_views; /* each filled on first use */
    ARRAY(uint32_t) remap;               /* all NO_INDEX between primitives */
};

/* Fills `root` and `nodes`. Its errors alone start with the path. */
bool gltf_read_document(struct gltf *gltf, struct error *error);
bool gltf_check_extensions(struct gltf *gltf, bool *needs_draco, struct error *error);

bool gltf_add_node(struct gltf *gltf, const json_t *json, struct error *error);
/* Checks that the nodes form trees, and finds where each is and whether the scene has it. */
bool gltf_arrange_nodes(struct gltf *gltf, struct error *error);
/* The rotation need not have length 1. */
bool gltf_compose(const double at[3], const double rotation[4], const double scale[3],
                  struct affine *placement, struct error *error);

/* How many triangles a mesh claims, without reading them. */
uint64_t gltf_count_triangles(const struct gltf *gltf, const json_t *mesh);
bool gltf_read_mesh(struct gltf *gltf, const json_t *json, struct source_mesh *mesh,
                    struct error *error);

/* A buffer view's bytes, decoded if they are compressed. `stride` is 0 if it states none. */
bool gltf_view(struct gltf *gltf, const json_t *index, struct span *bytes, size_t *stride,
               struct error *error);
void gltf_free_buffers(struct gltf *gltf);

/* Whether it is a whole number from 0 to 2^32 − 1. */
bool gltf_whole(const json_t *value, size_t *whole);
/* Leaves `whole` alone if the key is absent. */
bool gltf_optional(const json_t *object, const char *key, size_t *whole, struct error *error);
bool gltf_required(const json_t *object, const char *key, size_t *whole, struct error *error);
/* The element that `index` names in a list such as "accessors", or NULL. */
const json_t *gltf_element(const struct gltf *gltf, const char *list, const json_t *index,
                           struct error *error);
/* "" if it is absent. */
const char *gltf_text(const json_t *object, const char *key);
json_t *gltf_extension(const json_t *object, const char *name);
