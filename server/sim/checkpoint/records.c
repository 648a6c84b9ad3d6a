#include "sim/checkpoint/records.h"

bool loaded_entity(const struct checkpoint_loader *loader, uint32_t slot)
{
    const struct world *world = &loader->sim->world;
    return (slot < world->entities.count && entity_lives(world_entity(world, slot))) ||
           inconsistent(loader, "a record about an entity that is not there");
}

bool load_item(struct checkpoint_loader *loader, const struct world_verb *verb,
               struct field_list fields)
{
    if (fields.count > ITEM_FIELDS_MAX)
        return inconsistent(loader, "too many fields in one item");
    struct item item = {verb->schema.name, fields.fields, fields.count};
    return verb->apply(&loader->sim->world, &item, loader->error);
}
