/* One mesh as a host sends it, gathered from its parts. A zeroed one is empty. */
#pragma once

#include "base/coordinates.h"
#include "engine/services.h"
#include "proto/host_link/host_link.pb-c.h"
#include "sim/geometry/model.h"

struct upload {
    HostLink__MeshKind kind;
    ARRAY(double) numbers;
    ARRAY(uint32_t) indices, materials;
    byte_array data;
    size_t columns, rows;
    double spacing;
    char *name;
    size_t bytes; /* that were sent, even if they were too many to keep */
};

void upload_add(struct upload *upload, const HostLink__MeshPart *part, size_t most_bytes);
/* This is slow. It frees the upload, and gives NULL on failure. */
struct model *upload_build(struct upload *upload, enum coordinates coordinates,
                           const struct level_source *levels, struct error *error);
void upload_free(struct upload *upload);
