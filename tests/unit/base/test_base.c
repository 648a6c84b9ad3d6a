#include "base/aligned_array.h"
#include "base/archive.h"
#include "base/coordinates.h"
#include "base/exact_math.h"
#include "base/id_map.h"
#include "base/text.h"

#include <criterion/criterion.h>

Test(exact_math, agrees_with_the_c_library)
{
    double worst = 0;
    for (int i = -3000; i <= 3000; i++) {
        double x = i * 0.0371, degrees = (i + 3000) * 0.03;
        worst = fmax(worst, fabs(exact_exp(x) / exp(x) - 1));
        worst = fmax(worst, fabs(exact_log(exp(x)) - log(exp(x))) / fmax(1, fabs(x)));
        worst = fmax(worst, fabs(exact_cos_deg(degrees) - cos(degrees * M_PI / 180)));
    }
    cr_assert_lt(worst, 1e-15, "%g", worst);
    cr_assert(exact_exp(0) == 1 && exact_log(1) == 0 && exact_cos_deg(90) == 0);
    cr_assert_float_eq(exact_acos_deg(0.5), 60, 1e-9);
}

Test(id_map, agrees_with_an_array_through_removals)
{
    struct id_map map = {0};
    uint32_t expected[512];
    memset(expected, 0xff, sizeof expected);
    for (uint32_t i = 0; i < 20000; i++) {
        uint64_t random = id_mix(i + 1), id = random % 511 + 1, other = (random >> 20) % 512;
        expected[id] = random >> 40 & 1 ? i : NO_INDEX;
        if (expected[id] == NO_INDEX)
            id_map_remove(&map, id);
        else
            id_map_put(&map, id, i);
        if (id_map_find(&map, other) != expected[other])
            cr_assert_fail("step %u", i);
    }
    id_map_free(&map);
}

/* Turning a vector and then converting it is the same as converting both first. */
Test(coordinates, carry_rotations_across_a_mirror)
{
    const struct quat turn = {0.1, 0.5, -0.7, 0.5};
    const struct vec3 point = {1, 2, 3};
    for (enum coordinates each = 0; each < COORDINATES_COUNT; each++) {
        struct vec3 inside = coordinates_position_in(each, point);
        cr_assert_lt(vec3_distance(coordinates_position_out(each, inside), point), 1e-12);
        cr_assert_lt(vec3_distance(coordinates_position_in(each, quat_rotate(turn, point)),
                                   quat_rotate(coordinates_rotation_in(each, turn), inside)),
                     1e-12);
    }
    cr_assert(
        vec3_equal(coordinates_position_in(COORDINATES_UNITY, point), (struct vec3){-1, 2, 3}));
    cr_assert(
        vec3_equal(coordinates_position_in(COORDINATES_BLENDER, point), (struct vec3){1, 3, -2}));
    cr_assert(vec3_equal(coordinates_position_in(COORDINATES_UNREAL, point),
                         (struct vec3){0.01, 0.03, 0.02}));
}

Test(text, keeps_control_characters_out_of_errors)
{
    struct error error;
    error_format(&error, "%s", "garde\xc3\xa9 \x1b[2J\n\xc2\x9b\xed\xa0\x80\xc3");
    cr_assert_str_eq(error.message, "garde\xc3\xa9 ?[2J???????");
}

Test(text, matches_patterns)
{
    cr_assert(text_matches("glass*", "Glass.001") && text_matches("*a*a", "banana") &&
              text_matches("*", ""));
    cr_assert(!text_matches("glass", "glasses") && !text_matches("?", ""));
}

struct sample {
    uint32_t kept, dropped, added;
};

Test(archive, reads_an_earlier_release_by_name)
{
    static const struct column before[] = {COLUMN("dropped", struct sample, dropped, U32, 0, 9),
                                           COLUMN("kept", struct sample, kept, U32, 0, 9)};
    static const struct column after[] = {COLUMN("kept", struct sample, kept, U32, 0, 5),
                                          COLUMN("added", struct sample, added, U32, 0, 9)};
    static const struct record_type old = RECORD_TYPE("sample", before),
                                    new = RECORD_TYPE("sample", after);
    byte_array bytes = {0};
    struct archive_writer writer = {.bytes = &bytes};
    archive_write(&writer, &old, &(struct sample){1, 2});
    archive_write(&writer, &old, &(struct sample){6, 2});
    archive_writer_free(&writer);

    struct archive_reader reader = {.next = bytes.items, .end = bytes.items + bytes.count};
    struct sample sample = {.added = 7};
    struct error error;
    const char *name = archive_next(&reader);
    cr_assert_str_eq(name, "sample");
    cr_assert(archive_read(&reader, &new, &sample, &error));
    cr_assert(sample.kept == 1 && sample.dropped == 0 && sample.added == 7);
    cr_assert(archive_next(&reader) && !archive_read(&reader, &new, &sample, &error));
    cr_assert_str_eq(error.message, "sample.kept is out of range");
    archive_close(&reader);
    array_free(&bytes);
}

Test(aligned_array, stays_aligned_and_keeps_its_elements_as_it_grows)
{
    struct cache_line {
        _Alignas(64) size_t value;
    };
    ALIGNED_ARRAY(struct cache_line) lines = {0};
    void *spacers[300];
    for (size_t i = 0; i < COUNT_OF(spacers); i++) {
        aligned_array_reserve(&lines, i + 1)[i].value = i * 7;
        spacers[i] = malloc(24 + i * 40); /* so that growing moves it, to another offset */
        cr_assert_eq((uintptr_t)lines.items % 64, 0);
    }
    for (size_t i = 0; i < COUNT_OF(spacers); i++) {
        cr_assert_eq(lines.items[i].value, i * 7);
        free(spacers[i]);
    }
    aligned_array_free(&lines);
}
