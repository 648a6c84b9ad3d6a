#include "import/survey.h"

#include "base/id_map.h"
#include "sim/geometry/affine.h"

enum {
    SAMPLES_MAX = 20000
};

/* A level this wide is suspect if it is also this coarse, and any level wider than the last. */
#define WIDE_M 500.0
#define COARSE_EDGE_M 25.0
#define VAST_M 10000.0
#define TINY_M 1.0
/* Floats are 2 mm apart from here on. */
#define INEXACT_M 16384.0

#define FROM_UNREAL                                                                                \
    "Unreal's OBJ exporters already write Y up, so use --level-scale 0.01 in place of "            \
    "--level-coordinates"
#define IF_Z_IS_UP "if Z is up in it, use --level-coordinates blender"

static const char *const upright_advice[COORDINATES_COUNT] = {
    [COORDINATES_GLTF] = IF_Z_IS_UP,
    [COORDINATES_GODOT] = IF_Z_IS_UP,
    [COORDINATES_UNITY] = IF_Z_IS_UP,
    [COORDINATES_UNREAL] = (FROM_UNREAL),
    [COORDINATES_BLENDER] = "if Y is up in it, leave out --level-coordinates"};

struct samples {
    size_t count, flat, coarse;
    double area_facing_y, area_facing_z;
};

static void sample(const struct level_mesh *mesh, const struct level_triangle *triangle,
                   const struct affine *placement, struct samples *samples)
{
    struct vec3 at[3];
    for (int i = 0; i < 3; i++) {
        struct level_vertex vertex = mesh->vertices.items[triangle->corners[i]];
        at[i] = affine_point(placement, (struct vec3){vertex.x, vertex.y, vertex.z});
    }
    struct vec3 normal = vec3_cross(vec3_sub(at[1], at[0]), vec3_sub(at[2], at[0]));
    double shortest = lesser(vec3_distance(at[0], at[1]),
                             lesser(vec3_distance(at[1], at[2]), vec3_distance(at[2], at[0])));
    samples->count++;
    samples->flat += vec3_largest(normal) == 0;
    samples->coarse += shortest > COARSE_EDGE_M;
    samples->area_facing_y += fabs(normal.y);
    samples->area_facing_z += fabs(normal.z);
}

/* At uneven steps, which no regular layout can fall in with. */
static struct samples take_samples(const struct level *level)
{
    struct samples samples = {0};
    uint64_t spread = 2 * (level_triangle_count(level) / SAMPLES_MAX) + 1, next = 0;
    array_for(instance, &level->instances) {
        const struct level_mesh *mesh = &level->meshes.items[instance->mesh];
        struct affine placement = affine_from(instance->matrix);
        for (; next < mesh->triangles.count; next += 1 + id_mix(samples.count) % spread)
            sample(mesh, &mesh->triangles.items[next], &placement, &samples);
        next -= mesh->triangles.count;
    }
    return samples;
}

void survey_level(const struct level *level, const char *path, enum coordinates coordinates,
                  warning_array *warnings)
{
    struct vec3 least, most;
    if (!level_bounds(level, &least, &most))
        return;
    struct vec3 size = vec3_sub(most, least);
    double across = vec3_largest(size);
    struct samples samples = take_samples(level);
    if (across > VAST_M || (across > WIDE_M && samples.coarse > samples.count / 2))
        error_format(array_add(warnings),
                     "%s: it is %.0f m across, which may be 100 times too large; if it is in "
                     "centimetres, use --level-scale 0.01",
                     path, across);
    if (across < TINY_M)
        error_format(array_add(warnings),
                     "%s: it is only %.3g m across, which may be 100 times too small; see "
                     "--level-scale",
                     path, across);
    if (size.y > 10 && lesser(size.x, size.y) > 2 * size.z &&
        samples.area_facing_z > 2 * samples.area_facing_y)
        error_format(array_add(warnings),
                     "%s: it is %.0f m tall and %.0f m deep, so it may be standing on its side; %s",
                     path, size.y, size.z, upright_advice[coordinates]);
    if (samples.flat > samples.count / 10)
        error_format(array_add(warnings), "%s: about %.0f%% of its triangles have no area", path,
                     100.0 * (double)samples.flat / (double)samples.count);
    if (across > INEXACT_M)
        error_format(array_add(warnings),
                     "%s: over this distance, vertices are rounded by 1 to 4 mm; split it into "
                     "chunks if that matters",
                     path);
}
