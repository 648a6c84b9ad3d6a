#include "engine/level/raw.h"

#include "engine/level/draft.h"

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

struct heightfield {
    const double *heights;
    size_t columns, rows;
    double spacing;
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
        return error_set(error, "the spacing is %g, but must be above 0", field->spacing);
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

/* Each cell is cut from its first corner to its last. A hole takes the triangles that touch it. */
static void add_cells(struct draft *draft, const struct heightfield *field)
{
    struct vec3 across = sample_position(field, 1, 0, 0), along = sample_position(field, 0, 1, 0);
    bool turned = (along.z > 0) != (across.x > 0);
    for (size_t row = 0; row + 1 < field->rows; row++) {
        for (size_t column = 0; column + 1 < field->columns; column++) {
            uint32_t first = (uint32_t)(row * field->columns + column);
            uint32_t below = first + (uint32_t)field->columns, last = below + 1;
            if (isnan(field->heights[first]) || isnan(field->heights[last]))
                continue;
            if (!isnan(field->heights[below]))
                draft_add_triangle(draft, first, below, last, 0, turned);
            if (!isnan(field->heights[first + 1]))
                draft_add_triangle(draft, first, last, first + 1, 0, turned);
        }
    }
}

bool level_from_heightfield(const double *heights, size_t columns, size_t rows, double spacing,
                            enum coordinates coordinates, struct level *level, struct error *error)
{
    struct heightfield field = {heights, columns, rows, spacing, coordinates};
    struct draft draft = {0};
    bool good = check_heightfield(&field, error) && add_samples(&draft, &field, error);
    if (good)
        add_cells(&draft, &field);
    return finish(&draft, good, level, error);
}
