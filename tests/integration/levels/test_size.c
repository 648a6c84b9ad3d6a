/* Large levels fit in their memory, and files that claim too much are refused within a cap. */
#include "import/importer.h"
#include "integration/support/process.h"
#include "unit/import/checks.h"

#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#ifndef __has_feature
#define __has_feature(name) 0
#endif

static void skip_under_sanitizers(void)
{
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) ||                               \
    __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
    cr_skip_test("a sanitizer's own memory would be measured");
#endif
}

TestSuite(size, .init = skip_under_sanitizers);

/* Of the largest program that this test has run so far. */
static double peak_mb(struct outcome outcome, const char *printed)
{
    cr_assert_eq(outcome.status, 0, "%s", outcome.err);
    expect_text(outcome.out, printed);
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return (double)usage.ru_maxrss * 1024 / 1e6;
}

/* No two triangles share a vertex, which is the worst case for memory. */
static double cook_soup(int triangles)
{
    const char *path = scratch_path("soup.obj");
    FILE *file = fopen(path, "w");
    for (int i = 0; i < triangles; i++)
        fprintf(file, "v %d 0 %d\nv %d 1 %d\nv %d.5 0 %d\nf -3 -2 -1\n", i % 1000, i / 1000,
                i % 1000, i / 1000, i % 1000, i / 1000);
    fclose(file);
    return peak_mb(RUN_PERCEPT("cook", path, "-o", scratch_path("soup.plevel")),
                   scratch_format(": %d triangles", triangles));
}

Test(size, a_million_triangles_cook_in_250_mb)
{
    double tenth = cook_soup(100000), whole = cook_soup(1000000);
    cr_log_info("%.0f MB, and %.0f MB at a tenth", whole, tenth);
    cr_expect(whole < 250 && whole <= 15 * tenth, "%.0f MB, and %.0f MB at a tenth", whole, tenth);
}

/* The fence is a strip of 1,000 triangles, 1 m square. */
static const char *write_fences(int count)
{
    float strip[1002][3];
    for (size_t i = 0; i < COUNT_OF(strip); i++)
        memcpy(strip[i], (float[]){0, (float)(i % 2), (float)(i - i % 2) / 1000}, sizeof strip[i]);
    scratch_write_bytes("fence.bin", strip, sizeof strip);
    const char *path = scratch_path("fences.gltf");
    FILE *file = fopen(path, "w");
    fputs("{\"asset\":{\"version\":\"2.0\"},\"buffers\":[{\"uri\":\"fence.bin\"}],"
          "\"bufferViews\":[{\"buffer\":0,\"byteLength\":12024}],\"accessors\":[{\"bufferView\":0,"
          "\"componentType\":5126,\"count\":1002,\"type\":\"VEC3\"}],\"meshes\":[{\"primitives\":"
          "[{\"attributes\":{\"POSITION\":0},\"mode\":5}]}],\"nodes\":[",
          file);
    for (int i = 0; i < count; i++)
        fprintf(file,
                "%s{\"name\":\"fence_%d\",\"mesh\":0,\"translation\":[%d,0,%d],"
                "\"rotation\":[0,0.1,0,0.99],\"scale\":[1,2,1]}",
                i ? "," : "", i, i % 500 * 2, i / 500 * 2);
    fputs("]}", file);
    fclose(file);
    return path;
}

Test(size, two_hundred_thousand_instances_load_in_200_mb)
{
    const char *level = write_fences(200000), *cooked = scratch_path("fences.plevel");
    const char *rays = scratch_write("rays.csv", "999,1,798.5,997,1,798.5\n");
    peak_mb(RUN_PERCEPT("cook", level, "-o", cooked), ": 200000000 triangles");
    double peak = peak_mb(RUN_PERCEPT("los", cooked, rays), "blocked fence_199999\n");
    cr_log_info("%.0f MB", peak);
    cr_expect_lt(peak, 200, "%.0f MB", peak);
}

/* With 256 MB of address space, libraries included, and 5 s of processor time. */
static void expect_quick_refusal(const char *path, const char *cause)
{
    struct outcome outcome =
        run_program(WORDS("sh", "-c", "ulimit -v 262144 && ulimit -t 5 && exec \"$@\"", "sh",
                          test_setting("PERCEPT"), "info", path));
    cr_expect_eq(outcome.status, 2, "%s: %d: %s%s", path, outcome.status, outcome.out, outcome.err);
    expect_text(outcome.err, cause);
}

/* A copy of a level in which the first `old` is `new`. */
static const char *edited(const char *name, const char *old, const char *new)
{
    const char *text = scratch_read(source_path(scratch_format("tests/levels/%s", name)), NULL);
    const char *at = strstr(text, old);
    cr_assert(at, "%s has no %s", name, old);
    return scratch_write(name,
                         scratch_format("%.*s%s%s", (int)(at - text), text, new, at + strlen(old)));
}

static const char *halved(const char *name)
{
    size_t size;
    const char *bytes = scratch_read(source_path(scratch_format("tests/levels/%s", name)), &size);
    return scratch_write_bytes(name, bytes, size / 2);
}

static const char *repeated(const char *name, const char *start, const char *piece, size_t count,
                            const char *end)
{
    FILE *file = fopen(scratch_path(name), "w");
    fputs(start, file);
    for (size_t i = 0; i < count; i++)
        fputs(piece, file);
    fputs(end, file);
    fclose(file);
    return scratch_path(name);
}

Test(size, bad_files_are_refused_under_a_memory_cap)
{
    const char *gltf = "yard-embedded.gltf";
    expect_quick_refusal(halved("yard.glb"), "cut short");
    expect_quick_refusal(halved(gltf), "cut short");
    expect_quick_refusal(halved("yard-v1.plevel"), "cut short");
    expect_quick_refusal(edited("yard.obj", "\nf ", "\nf 140000000 "), "the index 140000000");
    expect_quick_refusal(edited(gltf, "\"mesh\" : 0", "\"children\":[0]"), "cycle");
    expect_quick_refusal(edited(gltf, "\"count\" : 24", "\"count\":2000000000"), "does not fit");
    expect_quick_refusal(edited(gltf, "\"count\" : 36", "\"count\":3000000000"), "the limits are");
    expect_quick_refusal(repeated("deep.gltf", "{\"meshes\":", "[", 1000000, ""), "nests deeper");
    expect_quick_refusal(repeated("wide.gltf", "{\"meshes\":[", "[],[],[],[],", 2100000, "0]}"),
                         "more values than the limit");
    expect_quick_refusal(repeated("face.obj", "v 0 0 0\nf", " 1", 10001, "\n"), "3 to 10000");
    const char *vast = scratch_write("vast.plevel", "");
    cr_assert_eq(truncate(vast, (off_t)2 << 30), 0);
    expect_quick_refusal(vast, "larger than the limit");
}

Test(size, bad_files_for_assimp_are_refused_too)
{
    if (!assimp_reads(".fbx"))
        cr_skip_test("this build has no Assimp");
    expect_quick_refusal(halved("yard.fbx"), "cut short");
    expect_quick_refusal(halved("yard.stl"), "cut short");
    expect_quick_refusal(
        scratch_write("count.ply", "ply\nformat ascii 1.0\nelement vertex 2000000000\n"),
        ":3: the count 2000000000 is larger");
    expect_quick_refusal(scratch_write("count.off", "OFF\n3 2000000000 0\n"), ":2: the count");
    unsigned char stl[134] = {[83] = 0x7f};
    expect_quick_refusal(scratch_write_bytes("count.stl", stl, sizeof stl), "cut short");
    expect_quick_refusal(scratch_write("text.stl", "solid a\nfacet normal 0 0 1\nouter loop\n"
                                                   "vertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\n"
                                                   "endloop\nendfacet\n"),
                         "cut short");
}
