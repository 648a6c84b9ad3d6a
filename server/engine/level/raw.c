#include "engine/level/raw.h"

#include "base/settings.h"
#include "base/text.h"
#include "engine/level/draft.h"

enum {
    RAW_MATERIALS_MAX = 65536 /* more than a world can have materials */
};

static bool check_size(size_t vertices, size_t triangles, struct error *error)
{
    if (vertices > LEVEL_VERTEX_LIMIT || triangles > LEVEL_TRIANGLE_LIMIT)
        return error_set(error,
                         "it has %zu vertices and %zu triangles, but the limits are %d and %d",
                         vertices, triangles, LEVEL_VERTEX_LIMIT, LEVEL_TRIANGLE_LIMIT);
    return true;
}

static bool finish(struct draft *draft, bool good, struct level *level, struct error *error)
{
    *level = (struct level){0};
    if (!good) {
        draft_free(draft);
        return false;
    }
    array_push(&level->parts, (struct level_part){memory_copy_text(""), memory_copy_text("")});
    struct level_instance instance = draft_finish(draft, level);
    array_push(&level->instances, instance);
    if (level_check(level, error))
        return true;
    level_free(level);
    return false;
}

static bool add_vertices(struct draft *draft, const double *vertices, size_t count,
                         enum coordinates coordinates, struct error *error)
{
    for (size_t i = 0; i < count; i++) {
        struct vec3 at = coordinates_position_in(coordinates, vec3_from(vertices + 3 * i));
        if (!draft_check_position(at, error))
            return error_prefix(error, "vertex %zu: ", i);
        array_push(&draft->vertices, at);
    }
    return true;
}

static bool add_triangles(struct draft *draft, const uint32_t *indices, size_t count, bool mirrored,
                          struct error *error)
{
    for (size_t i = 0; i < count; i++) {
        const uint32_t *corners = indices + 3 * i;
        for (int j = 0; j < 3; j++)
            if (corners[j] >= draft->vertices.count)
                return error_set(error, "triangle %zu has the index %u, but there are %zu vertices",
                                 i, corners[j], draft->vertices.count);
        draft_add_triangle(draft, corners[0], corners[1], corners[2], 0, mirrored);
    }
    return true;
}

bool level_from_triangles(const double *vertices, size_t vertex_count, const uint32_t *indices,
                          size_t triangle_count, enum coordinates coordinates, struct level *level,
                          struct error *error)
{
    struct draft draft = {0};
    bool good =
        check_size(vertex_count, triangle_count, error) &&
        add_vertices(&draft, vertices, vertex_count, coordinates, error) &&
        add_triangles(&draft, indices, triangle_count, coordinates_mirror(coordinates), error);
    return finish(&draft, good, level, error);
}

static bool name_parts(struct level *level, const char *names, size_t size, struct error *error)
{
    if (size > 0 && names[size - 1] != 0)
        return error_set(error, "its last material name does not end in a 0 byte");
    for (size_t start = 0, i = 0; start < size; start += strlen(names + start) + 1, i++) {
        if (i == RAW_MATERIALS_MAX)
            return error_set(error, "it has more than %d material names", RAW_MATERIALS_MAX);
        if (strlen(names + start) > NAME_MAX_BYTES || !text_is_printable(names + start))
            return error_set(error, "material name %zu must be at most %d bytes of printable UTF-8",
                             i, NAME_MAX_BYTES);
        array_push(&level->parts,
                   (struct level_part){memory_copy_text(""), memory_copy_text(names + start)});
    }
    return true;
}

/* Part 0 is the nameless one that every raw level starts with. */
static bool assign_parts(struct level *level, const uint32_t *materials, size_t count,
                         struct error *error)
{
    struct level_mesh *mesh = level->meshes.items;
    if (count != mesh->triangles.count)
        return error_set(error, "it has %zu triangles, but materials for %zu",
                         mesh->triangles.count, count);
    for (size_t i = 0; i < count; i++) {
        if (materials[i] >= level->parts.count - 1)
            return error_set(error, "triangle %zu has the material %u, but there are %zu names", i,
                             materials[i], level->parts.count - 1);
        mesh->triangles.items[i].part = materials[i] + 1;
    }
    return true;
}

bool level_set_materials(struct level *level, const uint32_t *materials, size_t count,
                         const char *names, size_t names_size, struct error *error)
{
    if (name_parts(level, names, names_size, error) && assign_parts(level, materials, count, error))
        return true;
    level_free(level);
    return false;
}

struct heightfield {
    const double *heights;
    size_t columns, rows;
    double spacing;
    bool anti_diagonal;
    enum coordinates coordinates;
};

static bool check_heightfield(const struct heightfield *field, struct error *error)
{
    if (field->columns < 2 || field->rows < 2 || field->columns > LEVEL_VERTEX_LIMIT / field->rows)
        return error_set(error,
                         "a heightfield of %zu by %zu must be at least 2 by 2, with at most "
                         "%d heights",
                         field->columns, field->rows, LEVEL_VERTEX_LIMIT);
    if (!(field->spacing > 0 && isfinite(field->spacing)))
        return error_set(error, "the spacing is %g, but must be finite and above 0",
                         field->spacing);
    return check_size(field->columns * field->rows, 2 * (field->columns - 1) * (field->rows - 1),
                      error);
}

/* Where the height at a column and row is, in glTF metres. */
static struct vec3 sample_position(const struct heightfield *field, size_t column, size_t row,
                                   double height)
{
    bool z_up = coordinates_axes_in(field->coordinates, (struct vec3){0, 0, 1}).y != 0;
    double x = (double)column * field->spacing, along = (double)row * field->spacing;
    return coordinates_position_in(field->coordinates, z_up ? (struct vec3){x, along, height}
                                                            : (struct vec3){x, height, along});
}

static bool add_samples(struct draft *draft, const struct heightfield *field, struct error *error)
{
    for (size_t i = 0; i < field->columns * field->rows; i++) {
        size_t column = i % field->columns, row = i / field->columns;
        double height = field->heights[i];
        struct vec3 at = sample_position(field, column, row, isnan(height) ? 0 : height);
        if (!draft_check_position(at, error))
            return error_prefix(error, "column %zu, row %zu: ", column, row);
        array_push(&draft->vertices, at);
    }
    return true;
}

/* A hole takes the triangles that touch it. */
static void add_cells(struct draft *draft, const struct heightfield *field)
{
    struct vec3 across = sample_position(field, 1, 0, 0), along = sample_position(field, 0, 1, 0);
    bool turned = (along.z > 0) != (across.x > 0);
    for (size_t row = 0; row + 1 < field->rows; row++) {
        for (size_t column = 0; column + 1 < field->columns; column++) {
            uint32_t first = (uint32_t)(row * field->columns + column);
            uint32_t below = first + (uint32_t)field->columns;
            /* The corners in order round the cell, starting at one end of the cut. */
            const uint32_t ring[] = {first, below, below + 1, first + 1, first};
            const uint32_t *corner = ring + field->anti_diagonal;
            if (isnan(field->heights[corner[0]]) || isnan(field->heights[corner[2]]))
                continue;
            if (!isnan(field->heights[corner[1]]))
                draft_add_triangle(draft, corner[0], corner[1], corner[2], 0, turned);
            if (!isnan(field->heights[corner[3]]))
                draft_add_triangle(draft, corner[0], corner[2], corner[3], 0, turned);
        }
    }
}

bool level_from_heightfield(const double *heights, size_t columns, size_t rows, double spacing,
                            bool anti_diagonal, enum coordinates coordinates, struct level *level,
                            struct error *error)
{
    struct heightfield field = {heights, columns, rows, spacing, anti_diagonal, coordinates};
    struct draft draft = {0};
    bool good = check_heightfield(&field, error) && add_samples(&draft, &field, error);
    if (good)
        add_cells(&draft, &field);
    return finish(&draft, good, level, error);
}
