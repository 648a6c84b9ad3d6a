#include "unit/import/checks.h"

#include <stdio.h>

/* The JSON here has ' for ". Views 0 to 4 and accessors 0 to 2 are in every file. */
#define POSITIONS "{'attributes':{'POSITION':0},'indices':1}"
#define ONE_NODE "{'mesh':0}"

static const struct {
    float square[4][4]; /* the fourth number is padding */
    uint16_t indices[6];
    uint8_t fan[4];
    int8_t small[3][4];
    float shifts[2][3];
} buffer = {{{0, 0, 0, 9}, {1, 0, 0, 9}, {0, 1, 0, 9}, {1, 1, 0, 9}},
            {0, 1, 2, 2, 1, 3},
            {0, 1, 3, 2},
            {{0, 0, 0}, {127, 0, 0}, {0, -128, 0}},
            {{0, 0, 5}, {0, 0, -3}}};

static const char *write_json(const char *text)
{
    char *json = memory_copy_text(text);
    for (char *at = json; (at = strchr(at, '\''));)
        *at = '"';
    const char *path = scratch_write("level.gltf", json);
    memory_free(json);
    return path;
}

/* `accessors` and `more` start with a comma, or are empty. */
static const char *gltf(const char *nodes, const char *primitive, const char *accessors,
                        const char *more)
{
    scratch_write_bytes("my data.bin", &buffer, sizeof buffer);
    return write_json(scratch_format(
        "{'asset':{'version':'2.0'},'buffers':[{'uri':'my%%20data.bin','byteLength':116}],"
        "'bufferViews':[{'buffer':0,'byteLength':64,'byteStride':16},"
        "{'buffer':0,'byteOffset':64,'byteLength':12},{'buffer':0,'byteOffset':76,'byteLength':4},"
        "{'buffer':0,'byteOffset':80,'byteLength':12,'byteStride':4},"
        "{'buffer':0,'byteOffset':92,'byteLength':24}],"
        "'accessors':[{'bufferView':0,'componentType':5126,'count':4,'type':'VEC3'},"
        "{'bufferView':1,'componentType':5123,'count':6,'type':'SCALAR'},"
        "{'bufferView':2,'componentType':5121,'count':4,'type':'SCALAR'}%s],\n"
        "'meshes':[{'weights':[0.5],'primitives':[%s]}],\n'nodes':[%s]%s}",
        accessors, primitive, nodes, more));
}

static void expect_level(const char *path, uint64_t triangles, struct vec3 least, struct vec3 most,
                         struct vec3 facing)
{
    struct level level = imported(path);
    expect_near(facing_area(&level), facing, 1e-5);
    expect_shape(&level, triangles, least, most);
}

#define V(...) ((struct vec3){__VA_ARGS__})

Test(gltf, reads_every_triangle_mode)
{
    static const char *const primitives[] = {POSITIONS, "{'attributes':{'POSITION':0},'mode':5}",
                                             "{'attributes':{'POSITION':0},'indices':2,'mode':6}",
                                             POSITIONS ",{'attributes':{'POSITION':0},'mode':1}"};
    for (size_t i = 0; i < COUNT_OF(primitives); i++)
        expect_level(gltf(ONE_NODE, primitives[i], "", ""), 2, V(0), V(1, 1, 0), V(0, 0, 1));
}

#define SPARSE                                                                                     \
    "'componentType':5126,'count':4,'type':'VEC3','sparse':{'count':2,'values':{'bufferView':4},"  \
    "'indices':{'bufferView':2,'componentType':5121}}"

Test(gltf, reads_quantized_sparse_and_morphed_positions)
{
    expect_level(gltf(ONE_NODE, "{'attributes':{'POSITION':3}}",
                      ",{'bufferView':3,'componentType':5120,'normalized':true,'count':3,"
                      "'type':'VEC3'}",
                      ""),
                 1, V(0, -1, 0), V(1, 0, 0), V(0, 0, -0.5));
    struct level level = imported(gltf(ONE_NODE, "{'attributes':{'POSITION':3},'indices':1}",
                                       ",{'bufferView':0," SPARSE "}", ""));
    expect_shape(&level, 2, V(0, 0, -3), V(1, 1, 5));
    level = imported(gltf(ONE_NODE,
                          "{'attributes':{'POSITION':0},'indices':1,'targets':[{'POSITION':3}]}",
                          ",{" SPARSE "}", ""));
    expect_shape(&level, 2, V(0, 0, -1.5), V(1, 1, 2.5));
}

Test(gltf, follows_the_tree_and_keeps_fronts_under_a_mirror)
{
    expect_level(gltf("{'mesh':0,'translation':[1,0,0]},{'children':[0],'scale':[-2,1,1]},"
                      "{'children':[1],'rotation':[0,0.70710678,0,0.70710678]}",
                      POSITIONS, "", ""),
                 2, V(0, 0, 2), V(0, 1, 4), V(2, 0, 0));
    expect_level(gltf("{'mesh':0,'matrix':[0,1,0,0, -1,0,0,0, 0,0,1,0, 5,6,7,1]},"
                      "{'mesh':0,'scale':[-1,1,1]},{'mesh':0,'scale':[3,1,0]}",
                      POSITIONS, "", ""),
                 6, V(-1, 0, 0), V(5, 7, 7), V(0, 0, 5));
}

Test(gltf, reads_only_the_default_scene)
{
    const char *path = gltf(ONE_NODE ",{'mesh':0,'translation':[0,0,4]}", POSITIONS, "",
                            ",'scene':1,'scenes':[{'nodes':[0]},{'nodes':[1]}]");
    expect_level(path, 2, V(0, 0, 4), V(1, 1, 4), V(0, 0, 1));
    expect_text(warnings_of(path), "2 scenes");
}

Test(gltf, gpu_instances_share_a_mesh_and_take_an_ancestors_name)
{
    struct level level = imported(
        gltf("{'name':'fence','children':[1]},{'mesh':0,'scale':[1,1,2],'extensions':"
             "{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':3}}}}",
             POSITIONS, ",{'bufferView':4,'componentType':5126,'count':2,'type':'VEC3'}", ""));
    cr_assert(level.meshes.count == 1 && level.instances.count == 2);
    cr_expect_str_eq(level.instances.items[1].name, "fence");
    expect_shape(&level, 4, V(0, 0, -6), V(1, 1, 10));
}

Test(gltf, ignores_looks_and_refuses_unknown_geometry_by_name)
{
    cr_expect_str_empty(warnings_of(gltf(ONE_NODE, POSITIONS, "",
                                         ",'extensionsRequired':['KHR_texture_basisu','KHR_"
                                         "materials_unlit','KHR_lights_punctual']")));
    expect_text(warnings_of(gltf(ONE_NODE, POSITIONS, "", ",'extensionsUsed':['ACME_bend']")),
                "ACME_bend");
    expect_text(refusal(gltf(ONE_NODE, POSITIONS, "", ",'extensionsRequired':['ACME_bend']")),
                "ACME_bend");
    expect_text(refusal(gltf(ONE_NODE, POSITIONS, "", ",'extensionsUsed':['CESIUM_RTC']")),
                "CESIUM_RTC");
    expect_text(refusal(gltf(ONE_NODE, POSITIONS, "",
                             ",'extensionsRequired':['KHR_draco_mesh_compression',"
                             "'EXT_mesh_gpu_instancing']")),
                "Draco is not supported together with EXT_mesh_gpu_instancing");
}

Test(gltf, names_the_place_and_the_cause)
{
    static const char *const nodes[][2] = {
        {"{'mesh':0,'children':[0]}", "cycle"},
        {ONE_NODE ",{'children':[2]},{'children':[1]}", "node 1 is in or under a cycle"},
        {ONE_NODE ",{'children':[0]},{'children':[0]}", "a child of both 1 and 2"},
        {"{'children':[7]}", "the child 7"},
        {"{'mesh':1}", "node 0 names mesh 1"},
        {"{'mesh':-1}", "\"mesh\" must be a whole number"},
        {"{'mesh':0,'scale':[1,1]}", ":3: node 0: \"scale\" must be 3 numbers"},
        {"{'mesh':0,'rotation':[0,0,0,0]}", "rotation is zero"},
        {"{'mesh':0,'matrix':[1,0,0,5, 0,1,0,6, 0,0,1,7, 0,0,0,1]}", "by columns"},
        {"{'mesh':0,'name':'far','translation':[2e5,0,0]}", "\"far\": a coordinate is 200000 m"},
        {"{'mesh':0,\n\n'mesh':0}", ":5: bad JSON: duplicate"},
    };
    for (size_t i = 0; i < COUNT_OF(nodes); i++)
        expect_text(refusal(gltf(nodes[i][0], POSITIONS, "", "")), nodes[i][1]);
    static const char *const accessors[][2] = {
        {"'bufferView':0,'componentType':5126,'count':3", "the index 3 is out of range"},
        {"'bufferView':0,'componentType':5126,'count':4000000000", "accessor 3: its count"},
        {"'bufferView':0,'componentType':5126,'count':4,'byteOffset':8", "does not fit"},
        {"'bufferView':9,'componentType':5126,'count':4", "the index 9 is out of range"},
        {"'bufferView':0,'componentType':1,'count':4", "component type 1"},
        {"'componentType':5126,'count':4", "it has no data"},
        {"'componentType':5126,'count':4000000000,'sparse':{}", "the limit is"},
    };
    for (size_t i = 0; i < COUNT_OF(accessors); i++)
        expect_text(refusal(gltf(ONE_NODE, "{'attributes':{'POSITION':3},'indices':1}",
                                 scratch_format(",{'type':'VEC3',%s}", accessors[i][0]), "")),
                    accessors[i][1]);
    expect_text(refusal(write_json("{'asset':{'version':'1.0'}}")), "only glTF 2");
}

Test(gltf, refuses_a_buffer_that_is_cut_or_missing)
{
    const char *path = gltf(ONE_NODE, POSITIONS, "", "");
    scratch_write_bytes("my data.bin", &buffer, 100);
    expect_text(refusal(path), "buffer 0 is cut short");
    remove(scratch_path("my data.bin"));
    expect_text(refusal(path), "data.bin is missing");
}

Test(gltf, refuses_every_cut)
{
    static const char *const names[] = {"yard-meshopt.glb", "yard-embedded.gltf"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        size_t size;
        const char *bytes =
            scratch_read(source_path(scratch_format("tests/levels/%s", names[i])), &size);
        for (size_t cut = 4; cut < size - 2; cut += 1 + cut / 16)
            expect_text(refusal(scratch_write_bytes(names[i], bytes, cut)), "cut short");
    }
}
