/* Uploads, cut into parts that any daemon's limit allows. The daemon checks the contents. */
#include "state.h"

#include <stdlib.h>
#include <string.h>

/* The lists of `whole` are spread over the parts. */
static percept_status queue_parts(percept_host *host, HostLink__MeshPart whole)
{
    HostLink__MeshPart part;
    HostLink__Request message = HOST_LINK__REQUEST__INIT;
    message.body_case = HOST_LINK__REQUEST__BODY_MESH;
    message.mesh = &part;
    do {
        part = whole;
        size_t room = LINK_PART_BYTES;
        if (part.n_numbers > room / sizeof *part.numbers)
            part.n_numbers = room / sizeof *part.numbers;
        room -= part.n_numbers * sizeof *part.numbers;
        if (part.n_indices > room / sizeof *part.indices)
            part.n_indices = room / sizeof *part.indices;
        room -= part.n_indices * sizeof *part.indices;
        if (part.n_materials > room / sizeof *part.materials)
            part.n_materials = room / sizeof *part.materials;
        room -= part.n_materials * sizeof *part.materials;
        if (part.data.len > room)
            part.data.len = room;

        whole.n_numbers -= part.n_numbers;
        whole.n_indices -= part.n_indices;
        whole.n_materials -= part.n_materials;
        whole.data.len -= part.data.len;
        whole.numbers = whole.n_numbers > 0 ? whole.numbers + part.n_numbers : NULL;
        whole.indices = whole.n_indices > 0 ? whole.indices + part.n_indices : NULL;
        whole.materials = whole.n_materials > 0 ? whole.materials + part.n_materials : NULL;
        whole.data.data = whole.data.len > 0 ? whole.data.data + part.data.len : NULL;
        part.more = whole.n_numbers + whole.n_indices + whole.n_materials + whole.data.len > 0;
        if (!percept_outbox_add(&host->outbox, &message,
                                (struct pending_request){.kind = REQUEST_PLAIN}))
            return fail_no_memory(&host->error);
    } while (part.more);
    return PERCEPT_OK;
}

static percept_status refuse(percept_host *host, uint64_t mesh, const char *complaint)
{
    return percept_fail(&host->error, PERCEPT_INVALID, "mesh %llu: %s", (unsigned long long)mesh,
                        complaint);
}

/* `bytes` is a double, so that no count that a caller gives can overflow it. */
static percept_status upload(percept_host *host, uint64_t mesh, HostLink__MeshKind kind,
                             HostLink__MeshPart whole, double bytes)
{
    percept_status status = percept_host_can_send(host);
    if (status != PERCEPT_OK)
        return status;
    if (mesh == 0)
        return refuse(host, mesh, "its id must not be 0");
    if (bytes > UNANSWERED_MAX_BYTES)
        return refuse(host, mesh, "it is larger than 1 GiB; split it into chunks");
    if ((whole.n_numbers > 0 && !whole.numbers) || (whole.n_indices > 0 && !whole.indices) ||
        (whole.n_materials > 0 && !whole.materials) || (whole.data.len > 0 && !whole.data.data))
        return refuse(host, mesh, "one of its arrays is NULL");

    whole.mesh = mesh;
    whole.kind = kind;
    int64_t before = outbox_last(&host->outbox);
    status = queue_parts(host, whole);
    if (status != PERCEPT_OK)
        percept_outbox_undo(&host->outbox, before);
    host->awaits_meshes = true;
    percept_outbox_send(&host->outbox, &host->link);
    return status;
}

/* Gives the bytes that it puts into `whole`. */
static double set_triangles(HostLink__MeshPart *whole, const double *vertices, size_t vertex_count,
                            const uint32_t *indices, size_t triangle_count)
{
    whole->numbers = (double *)vertices;
    whole->n_numbers = 3 * vertex_count;
    whole->indices = (uint32_t *)indices;
    whole->n_indices = 3 * triangle_count;
    return 3.0 * sizeof *vertices * (double)vertex_count +
           3.0 * sizeof *indices * (double)triangle_count;
}

percept_status percept_host_upload_triangles(percept_host *host, uint64_t mesh,
                                             const double *vertices, size_t vertex_count,
                                             const uint32_t *indices, size_t triangle_count)
{
    HostLink__MeshPart whole = HOST_LINK__MESH_PART__INIT;
    double bytes = set_triangles(&whole, vertices, vertex_count, indices, triangle_count);
    return upload(host, mesh, HOST_LINK__MESH_KIND__MESH_KIND_TRIANGLES, whole, bytes);
}

/* Writes the names one after another, if `joined` is not NULL, and gives their size. */
static size_t join_names(uint8_t *joined, const char *const *names, size_t count)
{
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        const char *name = names[i] ? names[i] : "";
        if (joined)
            memcpy(joined + size, name, strlen(name) + 1);
        size += strlen(name) + 1;
    }
    return size;
}

percept_status percept_host_upload_triangles_with_materials(
    percept_host *host, uint64_t mesh, const double *vertices, size_t vertex_count,
    const uint32_t *indices, size_t triangle_count, const uint32_t *materials,
    const char *const *material_names, size_t material_count)
{
    if (material_count > 0 && !material_names)
        return refuse(host, mesh, "one of its arrays is NULL");
    HostLink__MeshPart whole = HOST_LINK__MESH_PART__INIT;
    double bytes = set_triangles(&whole, vertices, vertex_count, indices, triangle_count);
    whole.materials = (uint32_t *)materials;
    whole.n_materials = triangle_count;
    whole.data.len = join_names(NULL, material_names, material_count);
    whole.data.data = malloc(whole.data.len + 1);
    if (!whole.data.data)
        return fail_no_memory(&host->error);
    join_names(whole.data.data, material_names, material_count);
    bytes += sizeof *materials * (double)triangle_count + (double)whole.data.len;
    percept_status status =
        upload(host, mesh, HOST_LINK__MESH_KIND__MESH_KIND_TRIANGLES_WITH_MATERIALS, whole, bytes);
    free(whole.data.data);
    return status;
}

percept_status percept_host_upload_heightfield_with_diagonal(percept_host *host, uint64_t mesh,
                                                             const double *heights, size_t columns,
                                                             size_t rows, double spacing,
                                                             percept_diagonal diagonal)
{
    if (diagonal != PERCEPT_DIAGONAL_MAIN && diagonal != PERCEPT_DIAGONAL_ANTI)
        return refuse(host, mesh,
                      "its diagonal must be PERCEPT_DIAGONAL_MAIN or PERCEPT_DIAGONAL_ANTI");
    HostLink__MeshPart whole = HOST_LINK__MESH_PART__INIT;
    whole.numbers = (double *)heights;
    whole.n_numbers = columns * rows;
    whole.columns = (uint32_t)columns;
    whole.rows = (uint32_t)rows;
    whole.spacing = spacing;
    double bytes = (double)columns * (double)rows * sizeof *heights;
    return upload(host, mesh,
                  diagonal == PERCEPT_DIAGONAL_MAIN
                      ? HOST_LINK__MESH_KIND__MESH_KIND_HEIGHTFIELD
                      : HOST_LINK__MESH_KIND__MESH_KIND_HEIGHTFIELD_ANTI_DIAGONAL,
                  whole, bytes);
}

percept_status percept_host_upload_heightfield(percept_host *host, uint64_t mesh,
                                               const double *heights, size_t columns, size_t rows,
                                               double spacing)
{
    return percept_host_upload_heightfield_with_diagonal(host, mesh, heights, columns, rows,
                                                         spacing, PERCEPT_DIAGONAL_MAIN);
}

percept_status percept_host_upload_level(percept_host *host, uint64_t mesh, const void *bytes,
                                         size_t size)
{
    HostLink__MeshPart whole = HOST_LINK__MESH_PART__INIT;
    whole.data = (ProtobufCBinaryData){size, (uint8_t *)bytes};
    return upload(host, mesh, HOST_LINK__MESH_KIND__MESH_KIND_COOKED, whole, (double)size);
}

percept_status percept_host_load_level(percept_host *host, uint64_t mesh, const char *name)
{
    if (!name || !link_name_is_valid(name))
        return refuse(host, mesh, "a level's name must be 1 to 64 letters, digits, _ or -");
    HostLink__MeshPart whole = HOST_LINK__MESH_PART__INIT;
    whole.name = (char *)name;
    return upload(host, mesh, HOST_LINK__MESH_KIND__MESH_KIND_NAMED, whole, 0);
}

percept_status percept_host_release_mesh(percept_host *host, uint64_t mesh)
{
    HostLink__MeshPart whole = HOST_LINK__MESH_PART__INIT;
    return upload(host, mesh, HOST_LINK__MESH_KIND__MESH_KIND_RELEASE, whole, 0);
}
