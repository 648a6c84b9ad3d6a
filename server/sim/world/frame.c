#include "sim/world/frame.h"

#include <string.h>

static uint64_t id_in(const struct item *item, const char *name)
{
    const struct field *field = field_find(item->fields, item->field_count, name);
    uint64_t id;
    return field && field_id(field, 0, &id) ? id : 0;
}

uint64_t item_id(const struct item *item)
{
    return id_in(item, "id");
}

uint64_t item_mesh_id(const struct item *item)
{
    bool places = strcmp(item->verb, "occluder") == 0 || strcmp(item->verb, "walkable") == 0;
    return places ? id_in(item, "mesh.id") : 0;
}
