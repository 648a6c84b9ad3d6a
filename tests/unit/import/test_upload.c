#include "unit/import/checks.h"

#include "engine/level/raw.h"

static const uint32_t indices[] = {0, 1, 2};

Test(upload, triangles_keep_their_place_and_front_in_any_coordinates)
{
    for (enum coordinates space = 0; space < COORDINATES_COUNT; space++) {
        double unit = coordinates_units_per_m(space);
        const double vertices[] = {0, 0, unit, unit, 0, unit, 0, 2 * unit, unit};
        struct level level;
        struct vec3 least, most;
        cr_assert(level_from_triangles(vertices, 3, indices, 1, space, &level, &(struct error){0}));
        expect_near(facing_area(&level), coordinates_axes_in(space, (struct vec3){0, 0, 1}), 1e-9);
        level_bounds(&level, &least, &most);
        expect_near(vec3_add(least, most), coordinates_axes_in(space, (struct vec3){1, 2, 2}), 0);
        level_free(&level);
    }
}

Test(upload, a_far_chunk_is_exact_to_a_tenth_of_a_millimetre)
{
    const double vertices[] = {90000.001, 0, -8000.001, 90001.003, 0, -8000.001, 90001, 2, -8000};
    struct level level;
    cr_assert(level_from_triangles(vertices, 3, indices, 1, 0, &level, &(struct error){0}));
    expect_shape(&level, 1, vec3_from(vertices), (struct vec3){90001.003, 2, -8000});
}

Test(upload, a_heightfield_faces_up_and_has_holes)
{
    for (enum coordinates space = 0; space < COORDINATES_COUNT; space++) {
        double unit = coordinates_units_per_m(space);
        const double heights[] = {unit, unit, NAN, unit, unit, unit};
        struct level level;
        struct vec3 least, most;
        cr_assert(level_from_heightfield(heights, 3, 2, 2 * unit, false, space, &level,
                                         &(struct error){0}));
        cr_expect_eq(level_triangle_count(&level), 3);
        expect_near(facing_area(&level), (struct vec3){0, 6, 0}, 1e-9);
        level_bounds(&level, &least, &most);
        expect_near(vec3_add(least, most),
                    (struct vec3){space == COORDINATES_UNITY ? -4 : 4, 2,
                                  space == COORDINATES_BLENDER ? -2 : 2},
                    0);
        level_free(&level);
    }
}

Test(upload, refuses_bad_numbers_by_place)
{
    struct level level;
    struct error error;
    cr_assert_not(level_from_triangles((double[9]){[4] = NAN}, 3, indices, 1, 0, &level, &error));
    expect_text(error.message, "vertex 1: a coordinate is not a finite");
    cr_assert_not(level_from_triangles((double[9]){2e5}, 3, indices, 1, 0, &level, &error));
    expect_text(error.message, "the limit is 100000 m");
    cr_assert_not(level_from_triangles((double[6]){0}, 2, indices, 1, 0, &level, &error));
    expect_text(error.message, "triangle 0 has the index 2");
    cr_assert_not(
        level_from_heightfield((double[4]){[3] = INFINITY}, 2, 2, 1, false, 0, &level, &error));
    expect_text(error.message, "column 1, row 1");
    cr_assert_not(level_from_heightfield((double[4]){0}, 2, 2, 0, false, 0, &level, &error));
    expect_text(error.message, "spacing");
    cr_assert_not(level_from_heightfield(NULL, SIZE_MAX / 2 + 2, 2, 1, false, 0, &level, &error));
    expect_text(error.message, "at most");
}
