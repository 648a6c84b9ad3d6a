/* What verbs use to read their items and find what those name. Each explains its own failure. */
#include "sim/world/world.h"

#include <inttypes.h>

bool world_read(const struct world *world, const struct schema *schema, const struct item *item,
                void *settings, struct error *error)
{
    return settings_read(schema, item->fields, item->field_count, world->coordinates, settings,
                         error);
}

bool world_find(const struct world *world, const char *field, uint64_t id, struct entity **entity,
                struct error *error)
{
    uint32_t slot = id_map_find(&world->entity_slots, id);
    if (slot == NO_INDEX)
        return error_set(error, "%s is %" PRIu64 ", but there is no such entity", field, id);
    *entity = world_entity(world, slot);
    return true;
}

bool world_find_observer(const struct world *world, const char *field, uint64_t id,
                         struct entity **observer, struct error *error)
{
    if (!world_find(world, field, id, observer, error))
        return false;
    if (!entity_observes(*observer))
        return error_set(error, "%s is %" PRIu64 ", which has no profile and so senses nothing",
                         field, id);
    return true;
}

bool world_has_built_in_sense(const struct world *world, const char *name)
{
    for (const char *const *sense = world->built_in_senses; *sense; sense++)
        if (strcmp(*sense, name) == 0)
            return true;
    return false;
}

bool within_limit(size_t count, uint32_t limit, const char *name, struct error *error)
{
    return count < limit ||
           error_set(error, "the world is at its limit of %" PRIu32 " (limits.%s)", limit, name);
}

void explain_undefined(const char *what, const struct nearest *nearest, struct error *error)
{
    error_format(error, "the %s \"%s\" is not defined", what, nearest->wanted);
    if (nearest->best[0])
        error_format(error, "%s; did you mean \"%s\"?", error->message, nearest->best);
}
