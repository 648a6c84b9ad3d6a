#include "sim/world/frame.h"

#include <string.h>

uint64_t item_mesh_id(const struct item *item)
{
    if (strcmp(item->verb, "occluder") != 0)
        return 0;
    const struct field *field = field_find(item->fields, item->field_count, "mesh.id");
    uint64_t id;
    return field && field_id(field, 0, &id) ? id : 0;
}
