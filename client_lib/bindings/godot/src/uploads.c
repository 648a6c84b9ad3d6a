#include "uploads.h"

#include "variant.h"

#include <percept/host.h>

/* Triangles that share no vertices, which is how Godot's collision shapes hold them. */
struct triangle_soup {
    double *vertices;
    uint32_t *indices;
    size_t vertex_count, triangle_count;
};

static struct triangle_soup soup_of(const void *faces)
{
    size_t count = container_size(VARIANT_TYPE(PACKED_VECTOR3_ARRAY), faces);
    struct triangle_soup soup = {godot_allocate(count, 3 * sizeof(double)),
                                 godot_allocate(count, sizeof(uint32_t)), count, count / 3};
    for (size_t i = 0; i < count; i++) {
        vector_widen(godot.packed_vector3_array_operator_index_const(faces, (GDExtensionInt)i),
                     &soup.vertices[3 * i]);
        soup.indices[i] = (uint32_t)i;
    }
    return soup;
}

static void soup_free(struct triangle_soup soup)
{
    godot_free(soup.vertices);
    godot_free(soup.indices);
}

void host_upload_triangles(void *self, const void *const *arguments, void *result)
{
    uint64_t mesh = (uint64_t)int_argument(arguments[0]);
    struct triangle_soup soup = soup_of(arguments[1]);
    return_int(result, percept_host_upload_triangles(self, mesh, soup.vertices, soup.vertex_count,
                                                     soup.indices, soup.triangle_count));
    soup_free(soup);
}

void host_upload_heightfield(void *self, const void *const *arguments, void *result)
{
    size_t count = container_size(VARIANT_TYPE(PACKED_FLOAT32_ARRAY), arguments[1]);
    size_t columns = (size_t)int_argument(arguments[2]);
    double *heights = godot_allocate(count, sizeof *heights);
    for (size_t i = 0; i < count; i++)
        heights[i] =
            *godot.packed_float32_array_operator_index_const(arguments[1], (GDExtensionInt)i);
    return_int(result,
               percept_host_upload_heightfield(self, (uint64_t)int_argument(arguments[0]), heights,
                                               columns, columns > 0 ? count / columns : 0, 1));
    godot_free(heights);
}

void host_release_mesh(void *self, const void *const *arguments, void *result)
{
    return_int(result, percept_host_release_mesh(self, (uint64_t)int_argument(arguments[0])));
}
