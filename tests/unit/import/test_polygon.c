#include "unit/import/checks.h"

#include "base/id_map.h"
#include "import/polygon.h"

/* Triangles that stray outside a face overlap or run backwards, so the areas would differ. */
static void expect_covered(double (*points)[2], size_t count, uint64_t variant)
{
    struct draft draft = {0};
    uint32_t *corners = memory_alloc(count, sizeof *corners);
    double area = 0;
    for (size_t i = 0; i < count; i++) {
        const double *at = points[i], *next = points[(i + 1) % count];
        area += (at[0] * next[1] - at[1] * next[0]) / 2;
        double xyz[5] = {at[0], at[1], 7, at[0], at[1]};
        array_push(&draft.vertices, vec3_from(xyz + variant % 3));
        corners[i] = (uint32_t)(((variant / 3 % 2 ? count - i : i) + variant / 6) % count);
    }
    cr_expect(polygon_add(&draft, corners, count, 0, false), "variant %d", (int)variant);
    cr_expect_eq(draft.triangles.count, count - 2);
    struct level level = {0};
    struct level_instance instance = draft_finish(&draft, &level);
    array_push(&level.instances, instance);
    cr_expect_float_eq(total_area(&level), fabs(area), 1e-5 * fabs(area), "variant %d",
                       (int)variant);
    level_free(&level);
    memory_free(corners);
}

#define EXPECT_COVERED(...)                                                                        \
    do {                                                                                           \
        double points[][2] = {__VA_ARGS__};                                                        \
        for (size_t variant = 0; variant < 6 * COUNT_OF(points); variant++)                        \
            expect_covered(points, COUNT_OF(points), variant);                                     \
    } while (0)

Test(polygon, covers_awkward_faces_from_any_start_side_and_plane)
{
    /* a dart, a doorway, corners in a line, a doubled corner, one window and two */
    EXPECT_COVERED({0, 0}, {2, 1}, {4, 0}, {2, 4});
    EXPECT_COVERED({0, 0}, {2, 0}, {2, 2}, {3, 2}, {3, 0}, {5, 0}, {5, 3}, {0, 3});
    EXPECT_COVERED({0, 0}, {1, 0}, {2, 0}, {2, 1}, {2, 2}, {1, 2}, {1, 1}, {0, 1});
    EXPECT_COVERED({0, 0}, {4, 0}, {4, 4}, {2, 1}, {2, 1}, {0, 4});
    EXPECT_COVERED({0, 0}, {6, 0}, {6, 6}, {0, 6}, {0, 0}, {2, 2}, {2, 4}, {4, 4}, {4, 2}, {2, 2});
    EXPECT_COVERED({0, 0}, {9, 0}, {7, 1}, {5, 1}, {5, 3}, {7, 3}, {7, 1}, {9, 0}, {9, 4}, {0, 4},
                   {0, 0}, {1, 1}, {1, 3}, {3, 3}, {3, 1}, {1, 1});
}

Test(polygon, covers_random_stars_and_skylines)
{
    double points[64][2];
    for (uint64_t seed = 1; seed <= 1000; seed++) {
        size_t count = 4 + 2 * (id_mix(seed) % 30);
        for (size_t i = 0; i < count; i++) {
            double radius = 1 + (double)(id_mix(seed << 8 | i) % 100) / 10;
            points[i][0] = radius * cos(2 * M_PI * (double)i / (double)count);
            points[i][1] = radius * sin(2 * M_PI * (double)i / (double)count);
        }
        expect_covered(points, count, seed);
        for (size_t i = 0; i < count; i++) {
            size_t column = i / 2, roof = (i + 1) / 2;
            points[i][0] = (double)column;
            points[i][1] =
                i == 0 || i == count - 1 ? 0 : 1 + (double)(id_mix(seed << 8 | roof) % 3);
        }
        expect_covered(points, count, seed);
    }
}
