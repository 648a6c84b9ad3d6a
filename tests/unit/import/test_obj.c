#include "unit/import/checks.h"

#include "import/text_file.h"

#define CORNERS "v 0 0 0\nv 1.5 0 0\nv 0 2 0\n"

static const char *obj(const char *text)
{
    return scratch_write("level.obj", text);
}

static void expect_the_triangle(const char *path)
{
    struct level level = imported(path);
    expect_near(facing_area(&level), (struct vec3){0, 0, 1.5}, 1e-6);
    expect_shape(&level, 1, (struct vec3){0}, (struct vec3){1.5, 2, 0});
}

Test(obj, reads_one_triangle_however_it_is_written)
{
    static const char *const forms[] = {
        CORNERS "f 1 2 3",
        CORNERS "f -3 -2 -1\n",
        CORNERS "vt 0 0\nvn 0 0 1\nf 1/1/1 2/1/1 3/1/1\n",
        CORNERS "f 1//1 2//1 3//1 # a comment\n\x1a",
        CORNERS "f 1 \\\n 2 \\ \n3\n",
        "f 1 2 3\n" CORNERS,
        "mtllib missing.mtl\n# C:\\levels\\\n" CORNERS "v 900 900 900\nf 1 2 3\n",
        "\xef\xbb\xbfv 0 0 0\r\nv 1.5 0 0\r\nv 0 2 0\r\nf 1 2 3\r\n",
        "v 0 0 0\rv 1.5 0 0\rv 0 2 0\rf 1 2 3\r",
        "v 0,0 0,0 0,0\nv 1,500 0,000 0\nv 0 2,0E+00 0\nf 1 2 3\n",
        "v 0, 0, 0\nv 1.5, 0, 0\nv 0, 2, 0\nf 1, 2, 3\n",
        "v 0 0 0 1\nv +15e-1 0 0 0.2 0.3 0.4\nv -0 2. .0#c\nf 1 2 3\n",
        "  V\t0\t0\t0\n\nV  1.5\xc2\xa0 0 0 \nV 0 2 0\nF 1 2 3\n",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        expect_the_triangle(obj(forms[i]));
        cr_expect_str_empty(warnings_of(obj(forms[i])), "form %zu", i);
    }
}

Test(obj, reads_utf16_in_either_order_with_or_without_a_mark)
{
    const char text[] = "\xffo caf\xe9\r\n" CORNERS "f 1 2 3\r\n";
    for (size_t form = 0; form < 4; form++) {
        size_t big = form & 1, skipped = form & 2;
        unsigned char wide[2 * sizeof text] = {0};
        for (size_t i = 0; text[i]; i++)
            wide[2 * i + big] = (unsigned char)text[i];
        wide[!big] = 0xfe;
        const char *path = scratch_write_bytes("W.OBJ", wide + skipped, 2 * strlen(text) - skipped);
        expect_the_triangle(path);
        struct level level = imported(path);
        cr_expect_str_eq(level.parts.items[0].object, "caf\xc3\xa9");
        level_free(&level);
    }
}

Test(obj, a_character_may_straddle_two_blocks)
{
    int block = sizeof((struct text_file *)NULL)->raw;
    for (int padding = block - 12; padding < block; padding++) {
        struct level level = imported(
            obj(scratch_format("#%*s\no \u20ac\U0001f600\n" CORNERS "f 1 2 3", padding, "")));
        cr_expect_str_eq(level.parts.items[0].object, "\u20ac\U0001f600");
        level_free(&level);
    }
}

Test(obj, bytes_of_another_code_page_do_not_stop_it)
{
    expect_the_triangle(obj("# \x81\x40\x8d\x8f\x90\x9d\xed\xa0\x80\n" CORNERS "f 1 2 3 # \xe2"));
}

Test(obj, keeps_names)
{
    struct level level = imported(obj(CORNERS "g hall\nusemtl Material #25\nf 1 2 3\n"
                                              "o T\xfcr\ng default\nf 1 2 3\n"
                                              "o wall\ng wall_Mesh\nusemtl glass\nf 1 2 3\n"
                                              "g pane\nf 1 2 3\no red\x1b[31m\nf 1 2 3\n"));
    static const char *const names[][2] = {{"hall", "Material #25"},
                                           {"T\xc3\xbcr", "Material #25"},
                                           {"wall", "glass"},
                                           {"wall/pane", "glass"},
                                           {"red?[31m", "glass"}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct level_part part = level.parts.items[level.meshes.items[0].triangles.items[i].part];
        cr_expect_str_eq(part.object, names[i][0]);
        cr_expect_str_eq(part.material, names[i][1]);
    }
    level_free(&level);
}

Test(obj, names_the_line_and_the_cause)
{
    static const char *const cases[][2] = {
        {CORNERS "f 1 2 4\n", ":4: a face has the index 4"},
        {CORNERS "f 1 2 -4\n", ":4: a face has the index -4"},
        {CORNERS "f 0 1 2\n", ":4: a face has the index 0"},
        {CORNERS "f 1 2 4294967299\n", ":4: a face has the index 4294967299"},
        {CORNERS "f 1 2 3.5\n", ":4: \"3.5\" is not a vertex index"},
        {CORNERS "f 1 2", ":4: a face has 2 corners"},
        {CORNERS "f 1/1 2/2 3", ":4: the file is cut short"},
        {CORNERS "f 1 2 \\", ":4: the file is cut short"},
        {CORNERS, "no triangles"},
        {"v 1 2\n", ":1: a vertex needs 3 numbers"},
        {"\r\n\r\nv 1 2 15m\n", ":3: \"15m\" is not a number"},
        {"v nan 0 0\n", "\"nan\" is not a number"},
        {"v 0x10 0 0\n", "\"0x10\" is not a number"},
        {"v 1e999 0 0\n", "\"1e999\" is not a number"},
        {"v1 2 3\n", ":1: \"v1\" needs spaces"},
        {"v 100001 0 0\n", ":1: a coordinate is 100001 m from the origin, but the limit is 100000"},
        {CORNERS "v 1,250 0 0\nf 1 2 4\n", ":4: \"1,250\" is ambiguous"},
        {"surf 0 1 0 1 1 2 3 4\n", "\"surf\" is not supported"},
        {"version https://git-lfs.github.com/spec/v1\n", "Git LFS"},
        {"", "empty"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_text(refusal(obj(cases[i][0])), cases[i][1]);
    expect_text(refusal(scratch_write_bytes("zero.obj", "v 1 2 3\n\0\0", 10)), ":2: it has a zero");
    expect_text(refusal(obj(scratch_format("v %*d", TEXT_LINE_BYTES_MAX, 1))), "limit of 1 MiB");
    expect_text(refusal(scratch_write("level.txt", CORNERS)), "format is not known");
}

Test(obj, warns_of_what_it_leaves_out)
{
    expect_text(warnings_of(obj(CORNERS "f 1 2 3\nl 1 2\n")), ":5: points, lines");
    expect_text(warnings_of(obj("My level\n" CORNERS "f 1 2 3\n")), ":1: \"My\" is not an OBJ");
    expect_text(warnings_of(obj("# This file uses centimeters as units\n" CORNERS "f 1 2 3\n")),
                "--level-scale");
    expect_text(warnings_of(obj(CORNERS "v 3 3 0\nf 1 2 3 4\n")), ":5: a face crosses itself");
}

Test(obj, fronts_stay_fronts_in_any_coordinates)
{
    for (enum coordinates space = 0; space < COORDINATES_COUNT; space++) {
        struct import_options options = {space, coordinates_units_per_m(space)};
        struct level level;
        cr_assert(
            import_level(obj(CORNERS "f 1 2 3\n"), &options, &level, NULL, &(struct error){0}));
        expect_near(facing_area(&level), coordinates_axes_in(space, (struct vec3){0, 0, 1.5}),
                    1e-6);
        level_free(&level);
    }
}
