#include "unit/import/checks.h"

#include "sim/geometry/affine.h"

struct level imported(const char *path)
{
    struct level level;
    struct error error;
    cr_assert(import_level(path, &(struct import_options){0}, &level, NULL, &error), "%s",
              error.message);
    return level;
}

const char *refusal(const char *path)
{
    struct level level;
    struct error error;
    cr_assert_not(import_level(path, &(struct import_options){0}, &level, NULL, &error),
                  "accepted: %.300s", scratch_read(path, NULL));
    cr_assert(level.meshes.count == 0 && level.parts.count == 0);
    cr_assert(strncmp(error.message, path, strlen(path)) == 0, "%s", error.message);
    return scratch_format("%s", error.message);
}

const char *warnings_of(const char *path)
{
    struct level level;
    struct error error;
    warning_array warnings = {0};
    cr_assert(import_level(path, &(struct import_options){0}, &level, &warnings, &error), "%s",
              error.message);
    const char *text = "";
    array_for(warning, &warnings)
        text = scratch_format("%s%s\n", text, warning->message);
    array_free(&warnings);
    level_free(&level);
    return text;
}

static struct vec3 sum_areas(const struct level *level, double *total)
{
    struct vec3 sum = {0};
    array_for(instance, &level->instances) {
        const struct level_mesh *mesh = &level->meshes.items[instance->mesh];
        struct affine placement = affine_from(instance->matrix);
        array_for(triangle, &mesh->triangles) {
            struct vec3 at[3];
            for (int i = 0; i < 3; i++) {
                struct level_vertex vertex = mesh->vertices.items[triangle->corners[i]];
                at[i] = affine_point(&placement, (struct vec3){vertex.x, vertex.y, vertex.z});
            }
            struct vec3 twice = vec3_cross(vec3_sub(at[1], at[0]), vec3_sub(at[2], at[0]));
            sum = vec3_along(sum, twice, affine_determinant(&placement) < 0 ? -0.5 : 0.5);
            *total += vec3_length(twice) / 2;
        }
    }
    return sum;
}

struct vec3 facing_area(const struct level *level)
{
    return sum_areas(level, &(double){0});
}

double total_area(const struct level *level)
{
    double total = 0;
    sum_areas(level, &total);
    return total;
}

void expect_near(struct vec3 got, struct vec3 wanted, double within)
{
    cr_expect(vec3_distance(got, wanted) <= within, "(%.9g, %.9g, %.9g) is not (%.9g, %.9g, %.9g)",
              got.x, got.y, got.z, wanted.x, wanted.y, wanted.z);
}

void expect_shape(struct level *level, uint64_t triangles, struct vec3 least, struct vec3 most)
{
    struct vec3 got_least, got_most;
    cr_expect_eq(level_triangle_count(level), triangles);
    cr_assert(level_bounds(level, &got_least, &got_most));
    expect_near(got_least, least, 1e-4);
    expect_near(got_most, most, 1e-4);
    level_free(level);
}

void expect_text(const char *text, const char *part)
{
    cr_expect(strstr(text, part), "no \"%s\" in: %s", part, text);
}
