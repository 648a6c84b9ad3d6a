/* What a file says of its surfaces, and the files that Assimp or an exporter gets wrong. */
#include "import/importer.h"
#include "integration/support/process.h"
#include "unit/import/checks.h"

static const char *level_path(const char *name)
{
    return source_path(scratch_format("tests/levels/%s", name));
}

static void need_assimp(void)
{
    if (!assimp_reads(".fbx"))
        cr_skip_test("this build has no Assimp");
}

static void expect_info(const char *path, const char *text)
{
    struct outcome info = RUN_PERCEPT("info", path);
    cr_expect(info.status == 0 && strstr(info.out, text), "no \"%s\" in %s%s", text, info.out,
              info.err);
}

static const char *replaced(const char *text, const char *old, const char *new)
{
    const char *at = strstr(text, old);
    cr_assert(at, "no %s", old);
    return scratch_format("%.*s%s%s", (int)(at - text), text, new, at + strlen(old));
}

/* A config with each rule that the warnings give, as a user would paste them. */
static const char *pasted_rules(const char *warnings)
{
    static const char lead[] = "add this to level_materials: ";
    const char *config = "duration_s: 0\nmaterials: {glass: {sight: 1}}\nlevel_materials:\n";
    for (const char *at = warnings; (at = strstr(at, lead)); at++)
        config = scratch_format("%s  - %.*s\n", config, (int)strcspn(at + strlen(lead), "\n"),
                                at + strlen(lead));
    return config;
}

Test(surfaces, a_hidden_node_is_left_out_unless_it_is_kept)
{
    const char *path = level_path("hidden-node.gltf"), *rays = level_path("through.csv");
    struct outcome los = RUN_PERCEPT("los", path, rays);
    cr_expect_eq(los.status, 0);
    expect_text(los.err, "left out: \"old_blockout\". To keep them, use --level-keep-hidden");
    los = RUN_PERCEPT("los", path, rays, "--level-keep-hidden");
    cr_expect_str_eq(los.out, "blocked old_blockout\n");
    cr_expect_null(strstr(los.err, "warning"));
    for (int kept = 0; kept < 2; kept++) {
        const char *scenario = scratch_format(
            "duration_s: 0\nlevel: %s\nlevel_keep_hidden: %d\n"
            "script: [{t: 0, lines_of_sight: {from: [[0, 1, 0]], to: [[8, 1, 0]]}}]\n"
            "expect: [{last: {shares: [%d]}}]\n",
            path, kept, !kept);
        cr_expect_eq(RUN_PERCEPT("run", scratch_write("a.yaml", scenario)).status, 0);
    }
}

Test(surfaces, godots_own_export_hides_a_node_with_its_children)
{
    expect_info(level_path("hidden-godot.glb"), "objects    2: pane, wall");
    expect_info(level_path("hidden-godot.glb"), "\"old_blockout\", \"its_child\"");
}

Test(surfaces, fbx_hides_by_visibility_and_by_show)
{
    need_assimp();
    const char *binary = level_path("hidden-blender.fbx");
    expect_info(binary, "objects    3: eye_closed, pane, wall");
    expect_info(binary, "left out: \"disabled_in_viewport\"");
    expect_info(binary, "\"window\" is see-through");
    expect_text(RUN_PERCEPT("info", binary, "--level-keep-hidden").out, "objects    4");
    static const char *const properties[] = {"\"Visibility\", \"Visibility\", \"\", \"A\"",
                                             "\"Show\", \"bool\", \"\", \"\""};
    const char *text = scratch_read(level_path("unreal-front-x.fbx"), NULL);
    for (size_t i = 0; i < 2 * COUNT_OF(properties); i++) {
        const char *model =
            scratch_format("Version: 232\nProperties70: {\nP: %s,%zu\n}", properties[i / 2], i % 2);
        struct outcome info =
            RUN_PERCEPT("info", scratch_write("a.fbx", replaced(text, "Version: 232", model)));
        cr_expect_eq(info.status, i % 2 ? 0 : 2);
        cr_expect_eq(strstr(info.err, "left out: \"wall\"") == NULL, i % 2, "%s", info.err);
    }
}

Test(surfaces, a_draco_file_hides_nodes_too)
{
    need_assimp();
    static const char added[] = "\"extensions\":{\"KHR_node_visibility\":{\"visible\":false}}, ";
    size_t size;
    const char *file = scratch_read(level_path("yard-draco.glb"), &size);
    const char *name = strstr(strstr(file + 20, "\"nodes\":[{"), "\"name\":\"pillar_a\"");
    cr_assert(name && strlen(added) % 4 == 0);
    byte_array bytes = {0};
    array_append(&bytes, file, (size_t)(name - file));
    array_append(&bytes, added, strlen(added));
    array_append(&bytes, name, size - (size_t)(name - file));
    for (size_t at = 8; at <= 12; at += 4) { /* the sizes of the file and of its JSON */
        uint32_t length;
        memcpy(&length, bytes.items + at, sizeof length);
        length += strlen(added);
        memcpy(bytes.items + at, &length, sizeof length);
    }
    const char *path = scratch_write_bytes("a.glb", bytes.items, bytes.count);
    array_free(&bytes);
    expect_info(path, "left out: \"pillar_a\". To keep");
    expect_info(path, "triangles  90");
}

Test(surfaces, the_pasted_rule_lets_sight_through_glass_and_ends_the_warning)
{
    const char *text = scratch_read(level_path("clear-pane.gltf"), NULL),
               *rays = level_path("through.csv");
    const char *const forms[] = {
        text, replaced(text, "BLEND", "OPAQUE"),
        replaced(replaced(text, "BLEND", "MASK"), "Factor\": 1", "Factor\": 0"),
        replaced(text, "Material.003", "a \\\"b\\\\*")};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        const char *path = scratch_write("a.gltf", forms[i]);
        struct outcome los = RUN_PERCEPT("los", path, rays);
        cr_expect_str_eq(los.out, "blocked pane\n");
        expect_text(los.err, i < 3 ? "\"Material.003\" is see-through" : "is see-through");
        los = RUN_PERCEPT("los", path, rays, "--config",
                          scratch_write("a.yaml", pasted_rules(los.err)));
        cr_expect_str_eq(los.err, "1 of 1 rays agree\n");
    }
    expect_info(scratch_write("a.gltf", replaced(text, "Material.003", "")),
                "with no name is see-through");
    cr_expect_str_empty(
        warnings_of(scratch_write("a.gltf", replaced(forms[1], "Factor\": 1", "Factor\": 0"))));
}

Test(surfaces, an_obj_files_library_says_what_is_see_through)
{
    scratch_write("a b.mtl",
                  "newmtl faded\nd 0,5\nnewmtl clear\nTr 0.9\nnewmtl leaves\nmap_d a.png\n"
                  "newmtl stone\nd 1\nTr 1\nnewmtl unused\nd 0\n");
    const char *warnings = warnings_of(scratch_write(
        "a.obj",
        "mtllib a b.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl faded\nf 1 2 3\nusemtl clear\nf 1 2 3\n"
        "usemtl leaves\nf 1 2 3\nusemtl stone\nf 1 2 3\n"));
    expect_text(warnings, "{source: \"faded\"");
    expect_text(warnings, "{source: \"clear\"");
    expect_text(warnings, "{source: \"leaves\"");
    cr_expect(!strstr(warnings, "stone") && !strstr(warnings, "unused"), "%s", warnings);
}

Test(surfaces, helper_meshes_are_named_with_rules_that_leave_them_out)
{
    static const char *const names[] = {"arch_LOD0",    "arch_LOD2",      "UCX_arch_00",
                                        "clip-colonly", "ground-navmesh", "sketch-noimp"};
    const char *path = level_path("helper-names.gltf"), *warnings = warnings_of(path);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        expect_text(warnings, names[i]);
    const char *rays = scratch_write(
        "rays.csv", "0,1,0,8,1,0,blocked\n4.2,1,0,8,1,0,clear\n8,1,0,30,1,0,blocked\n");
    const char *config = pasted_rules(warnings);
    cr_expect_str_eq(
        RUN_PERCEPT("los", path, rays, "--config", scratch_write("a.yaml", config)).err,
        "3 of 3 rays agree\n");
    config = scratch_format("%slevel: %s\n", config, path);
    cr_expect_str_empty(RUN_PERCEPT("run", scratch_write("a.yaml", config)).err);
    /* Hulls alone are a collision export, as the manual asks for. */
    cr_expect_str_empty(
        warnings_of(scratch_write("a.obj", "o UCX_a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")));
}

Test(surfaces, collada_loads_however_it_is_padded_or_encoded)
{
    need_assimp();
    expect_info(level_path("padded-colour.dae"), "triangles  1\n");
    expect_info(level_path("node-name.dae"), "objects    1: trigger_exit");
    const char *text = scratch_read(level_path("padded-colour.dae"), NULL);
    text = replaced(text, "<instance_geometry",
                    "<translate>\n  1 0 0 </translate><!-- it's > --><instance_geometry");
    text = replaced(replaced(text, "<p>0", "<p>\r\n\t0"), "meter=\"1\"", "meter=\" 2\"");
    text = replaced(replaced(text, "utf-8", "UTF-16"), "\"wall\"", "\"T\xfcr > 2\"");
    size_t length = strlen(text);
    unsigned char *wide = memory_alloc(length + 1, 2);
    wide[0] = 0xff;
    wide[1] = 0xfe;
    for (size_t i = 0; i < length; i++)
        wide[2 + 2 * i] = (unsigned char)text[i];
    const char *const paths[] = {scratch_write("a.dae", text),
                                 scratch_write_bytes("b.dae", wide, 2 * length + 2)};
    memory_free(wide);
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        expect_info(paths[i], "min        10, 0, -4 m");
        expect_info(paths[i], "objects    1: T\xc3\xbcr > 2");
    }
}

Test(surfaces, assimp_invents_nothing_and_a_refusal_has_its_true_cause)
{
    need_assimp();
    static const char facet[] = "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 2 0 "
                                "0\nvertex 0 2 0\nendloop\nendfacet\n";
    expect_text(refusal(level_path("no-meshes.dae")), "it has no triangles");
    expect_info(
        scratch_write(
            "a.stl",
            scratch_format("\xef\xbb\xbfsolid a\nendsolid a\nSOLID b\n%sENDSOLID b\n", facet)),
        "triangles  1\n");
    expect_text(refusal(scratch_write("a.stl", "solid a\nendsolid a\n")), "it has no triangles");
    const char *fbx = scratch_read(level_path("unreal-front-x.fbx"), NULL);
    expect_text(refusal(scratch_write("a.fbx", replaced(fbx, "7300", "6100"))), "FBX is too old");
    expect_text(refusal(scratch_write(
                    "a.ply", "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty "
                             "float y\nproperty float z\n"
                             "element face 1\nproperty list uchar int "
                             "vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 9\n")),
                "beyond the 3 that there are");
}

Test(surfaces, the_advice_for_unreal_leads_to_the_right_level)
{
    const char *obj = level_path("unreal.obj"), *rays = level_path("unreal-rays.csv");
    expect_info(obj, "use --level-scale 0.01");
    expect_text(RUN_PERCEPT("info", obj, "--level-coordinates=unreal").out,
                "use --level-scale 0.01 in place of --level-coordinates");
    cr_expect_str_eq(
        RUN_PERCEPT("los", obj, rays, "--coordinates=unreal", "--level-scale=0.01").err,
        "1 of 1 rays agree\n");
    need_assimp();
    expect_info(level_path("unreal-front-x.fbx"), "\"Force Front XAxis\"");
}
