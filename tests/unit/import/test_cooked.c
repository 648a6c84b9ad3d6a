#include "unit/import/checks.h"

#include "files/level/cooked_file.h"

#include <glob.h>
#include <signal.h>
#include <sodium.h>
#include <sys/resource.h>

enum {
    VERSION_AT = 8,
    HASH_AT = 12,
    BODY_AT = HASH_AT + MODEL_HASH_BYTES
};

static uint8_t hash[MODEL_HASH_BYTES];

static byte_array cooked_yard(void)
{
    struct level level = imported(source_path("tests/levels/yard.glb"));
    byte_array bytes = {0};
    cooked_encode(&level, &bytes, hash);
    level_free(&level);
    return bytes;
}

Test(cooked, keeps_everything_and_flattens_nothing)
{
    byte_array bytes = cooked_yard(), again = {0};
    struct level level;
    uint8_t read_hash[MODEL_HASH_BYTES];
    cr_assert(cooked_decode(bytes.items, bytes.count, &level, read_hash, &(struct error){0}));
    cr_expect_arr_eq(hash, read_hash, sizeof hash);
    cr_expect(level.meshes.count == 2 && level.instances.count == 6);
    cr_expect_str_eq(level.instances.items[4].name, "pillar_e");
    cooked_encode(&level, &again, hash);
    cr_assert_eq(again.count, bytes.count);
    cr_expect_arr_eq(again.items, bytes.items, bytes.count);
    expect_shape(&level, 102, (struct vec3){-10, -0.5, -20}, (struct vec3){30, 3, 20});
    array_free(&bytes);
    array_free(&again);
}

Test(cooked, still_reads_a_file_of_the_first_release)
{
    struct level level = imported(source_path("tests/levels/yard-v1.plevel"));
    expect_shape(&level, 102, (struct vec3){-10, -0.5, -20}, (struct vec3){30, 3, 20});
}

Test(cooked, gives_a_level_of_the_first_release_the_same_bytes_until_it_has_a_surface)
{
    struct level level;
    struct error error;
    uint8_t stored_hash[MODEL_HASH_BYTES];
    cr_assert(cooked_read(source_path("tests/levels/yard-v1.plevel"), &level, stored_hash, &error));
    cooked_hash(&level, hash);
    cr_expect_arr_eq(hash, stored_hash, sizeof hash);

    array_append(&level.walkable.vertices, level.meshes.items[0].vertices.items, 3);
    array_push(&level.walkable.triangles, (struct level_triangle){{2, 0, 1}});
    byte_array bytes = {0};
    struct level again;
    cooked_encode(&level, &bytes, hash);
    cr_assert(cooked_decode(bytes.items, bytes.count, &again, hash, &error));
    cr_expect_arr_eq(again.walkable.vertices.items, level.walkable.vertices.items,
                     3 * sizeof(struct level_vertex));
    cr_expect_arr_eq(again.walkable.triangles.items, level.walkable.triangles.items,
                     sizeof(struct level_triangle));
    level_free(&again);

    level.walkable.triangles.items[0].corners[0] = 3;
    cooked_encode(&level, &bytes, hash);
    cr_assert_not(cooked_decode(bytes.items, bytes.count, &again, hash, &error));
    cr_expect(strstr(error.message, "the walkable surface: triangle 0"), "%s", error.message);
    level_free(&level);
    array_free(&bytes);
}

Test(cooked, refuses_every_cut_and_every_changed_byte)
{
    byte_array bytes = cooked_yard();
    struct level level;
    struct error error;
    for (size_t i = 0; i < bytes.count; i++) {
        cr_assert_not(cooked_decode(bytes.items, i, &level, hash, &error));
        bytes.items[i] ^= 2;
        cr_assert_not(cooked_decode(bytes.items, bytes.count, &level, hash, &error));
        expect_text(error.message, i < VERSION_AT ? "not a cooked level"
                                   : i < HASH_AT  ? "this release reads version 1"
                                                  : "checksum");
        bytes.items[i] ^= 2;
    }
    array_free(&bytes);
}

Test(cooked, a_right_checksum_excuses_nothing)
{
    byte_array bytes = cooked_yard();
    const char *seen = "";
    for (size_t i = BODY_AT; i < bytes.count; i++) {
        struct level level;
        struct error error;
        bytes.items[i] ^= 0x7f;
        crypto_generichash(bytes.items + HASH_AT, MODEL_HASH_BYTES, bytes.items + BODY_AT,
                           bytes.count - BODY_AT, NULL, 0);
        if (cooked_decode(bytes.items, bytes.count, &level, hash, &error))
            level_free(&level);
        else if (i < BODY_AT + 200 || i % 97 == 0)
            seen = scratch_format("%s\n%s", seen, error.message);
        bytes.items[i] ^= 0x7f;
    }
    expect_text(seen, "counts do not match");
    expect_text(seen, "malformed");
    expect_text(seen, "names vertex");
    array_free(&bytes);
}

Test(cooked, a_failed_write_leaves_the_old_file_and_nothing_else)
{
    struct level level = imported(source_path("tests/levels/yard.glb"));
    const char *path = scratch_write("yard.plevel", "old");
    struct rlimit usual;
    struct error error;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, usual.rlim_max});
    bool written = cooked_write(path, &level, &error);
    setrlimit(RLIMIT_FSIZE, &usual);
    cr_assert_not(written);
    expect_text(error.message, "cannot write it");
    cr_expect_str_eq(scratch_read(path, NULL), "old");
    glob_t found;
    cr_assert_eq(glob(scratch_path("*"), 0, NULL, &found), 0);
    cr_expect_eq(found.gl_pathc, 1);
    globfree(&found);
    level_free(&level);
}
