#include "import/gltf/gltf.h"

#include "base/text.h"

enum support {
    SUPPORT_UNKNOWN,
    SUPPORT_READ,
    SUPPORT_DRACO,
    SUPPORT_LOOKS,     /* changes no geometry */
    SUPPORT_COLLIDERS, /* shapes beside the meshes */
    SUPPORT_NONE       /* changes geometry, even where a file calls it optional */
};

static const struct {
    const char *pattern;
    enum support support;
} known[] = {
    {"KHR_mesh_quantization", SUPPORT_READ},
    {"EXT_mesh_gpu_instancing", SUPPORT_READ},
    {"EXT_meshopt_compression", SUPPORT_READ},
    {"KHR_draco_mesh_compression", SUPPORT_DRACO},
    {"*_material*", SUPPORT_LOOKS},
    {"*_texture*", SUPPORT_LOOKS},
    {"*_light*", SUPPORT_LOOKS},
    {"*_techniques_*", SUPPORT_LOOKS},
    {"*_animation*", SUPPORT_LOOKS},
    {"*_audio*", SUPPORT_LOOKS},
    {"KHR_xmp*", SUPPORT_LOOKS},
    {"KHR_node_*", SUPPORT_LOOKS}, /* visibility is read with the nodes, by Assimp too */
    {"MSFT_lod", SUPPORT_LOOKS},
    {"GODOT_single_root", SUPPORT_LOOKS},
    {"*_physics_*", SUPPORT_COLLIDERS},
    {"OMI_collider", SUPPORT_COLLIDERS},
    {"KHR_implicit_shapes", SUPPORT_COLLIDERS},
    {"CESIUM_RTC", SUPPORT_NONE},
    {"WEB3D_quantized_attributes", SUPPORT_NONE},
    {"*_primitive_restart", SUPPORT_NONE},
    {"*_displacement*", SUPPORT_NONE},
};

static enum support support_of(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (text_matches(known[i].pattern, name))
            return known[i].support;
    return SUPPORT_UNKNOWN;
}

struct findings {
    bool needs_draco;
    const char *read_here; /* an extension that Assimp would silently get wrong */
};

static bool check_list(struct gltf *gltf, bool required, struct findings *findings,
                       struct error *error)
{
    const json_t *list =
        json_object_get(gltf->root, required ? "extensionsRequired" : "extensionsUsed");
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *name = json_string_value(json_array_get(list, i));
        if (!name)
            return error_set(error, "an extension's name is not text");
        enum support support = support_of(name);
        bool is_unread = support == SUPPORT_UNKNOWN || support == SUPPORT_COLLIDERS;
        if (support == SUPPORT_NONE || (required && is_unread))
            return error_set(error,
                             "it needs the extension %s, which is not supported; export it "
                             "without",
                             name);
        if (support == SUPPORT_UNKNOWN)
            importer_warn(gltf->importer, 0,
                          "the optional extension %s is not known, and is ignored", name);
        if (support == SUPPORT_COLLIDERS)
            importer_warn(gltf->importer, 0, "only meshes are read, not the shapes of %s", name);
        if (support == SUPPORT_READ)
            findings->read_here = name;
        findings->needs_draco |= required && support == SUPPORT_DRACO;
    }
    return true;
}

bool gltf_check_extensions(struct gltf *gltf, bool *needs_draco, struct error *error)
{
    struct findings findings = {0};
    if (!check_list(gltf, true, &findings, error) || !check_list(gltf, false, &findings, error))
        return false;
    *needs_draco = findings.needs_draco;
    if (findings.needs_draco && findings.read_here)
        return error_set(error, "Draco is not supported together with %s; export it without Draco",
                         findings.read_here);
    if (findings.needs_draco && !assimp_reads(".glb"))
        return error_set(error, "it is compressed with Draco (KHR_draco_mesh_compression), which "
                                "needs a build with Assimp; or export it without Draco");
    return true;
}
