#include "engine/inspect/triangles.h"

#include "sim/geometry/affine.h"

void triangles_write_point(struct vec3 point, byte_array *bytes)
{
    const float values[] = {(float)point.x, (float)point.y, (float)point.z};
    for (size_t axis = 0; axis < 3; axis++) {
        uint32_t bits;
        memcpy(&bits, &values[axis], sizeof bits);
        unsigned char ordered[] = {bits, bits >> 8, bits >> 16, bits >> 24};
        array_append(bytes, ordered, sizeof ordered);
    }
}

static void append_corner(byte_array *bytes, const double matrix[3][4], struct level_vertex vertex)
{
    struct affine placement = affine_from(matrix);
    triangles_write_point(affine_point(&placement, (struct vec3){vertex.x, vertex.y, vertex.z}),
                          bytes);
}

static bool mirrors(const double matrix[3][4])
{
    struct vec3 normal = vec3_cross(vec3_from(matrix[0]), vec3_from(matrix[1]));
    return vec3_dot(normal, vec3_from(matrix[2])) < 0;
}

void triangles_write(const struct level *level, uint64_t from, byte_array *bytes)
{
    size_t room = TRIANGLES_PER_PAGE;
    for (size_t i = 0; i < level->instances.count && room > 0; i++) {
        const struct level_instance *instance = &level->instances.items[i];
        const struct level_mesh *mesh = &level->meshes.items[instance->mesh];
        if (from >= mesh->triangles.count) {
            from -= mesh->triangles.count;
            continue;
        }
        bool mirrored = mirrors(instance->matrix);
        for (; from < mesh->triangles.count && room > 0; from++, room--) {
            const uint32_t *corners = mesh->triangles.items[from].corners;
            for (size_t corner = 0; corner < 3; corner++)
                append_corner(bytes, instance->matrix,
                              mesh->vertices.items[corners[mirrored ? 2 - corner : corner]]);
        }
        from = 0;
    }
}
