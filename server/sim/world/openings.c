/* The verbs for doorways and windows. */
#include "sim/world/world.h"

#include <inttypes.h>

static const struct setting rows[] = {
    REQUIRED_ID(struct opening, id, "The game's own id for it."),
    OPTIONAL_AT(struct opening, "The point that sound passes through, clear of the walls."),
    SETTING(struct opening, door, ID, 0, 0, 0,
            "The occluder that closes it, whose loss it adds while that is enabled."),
};

const struct settings_table opening_table = SETTINGS_TABLE("", struct opening, rows);

static size_t place_of(const struct occluders *occluders, uint64_t id, bool *exists)
{
    size_t at = occluders->openings.count;
    while (at > 0 && occluders->openings.items[at - 1].id >= id)
        at--;
    *exists = at < occluders->openings.count && occluders->openings.items[at].id == id;
    return at;
}

static bool apply_opening(struct world *world, const struct item *item, struct error *error)
{
    struct occluders *occluders = &world->occluders;
    bool exists;
    size_t at = place_of(occluders, item_id(item), &exists);
    struct opening edited;
    settings_reset(&opening_table, &edited);
    if (exists)
        edited = occluders->openings.items[at];
    struct vec3 old_at = edited.at;
    if (!settings_apply(&opening_verb.schema, item->fields, item->field_count, world->coordinates,
                        &edited, error))
        return false;
    struct occluder *door = occluder_find(occluders, edited.door);
    if (edited.door != 0 && !door)
        return error_set(error, "door is %" PRIu64 ", but there is no such occluder", edited.door);
    if (!is_set(edited.at.x))
        return error_set(error, "it needs at");
    if (!exists &&
        !within_limit(occluders->openings.count, world->limits.openings, "openings", error))
        return false;
    *(exists ? &occluders->openings.items[at] : array_insert(&occluders->openings, at)) = edited;
    if (!exists || !vec3_equal(old_at, edited.at))
        array_push(&world->unchecked.openings, edited.id);
    if (door)
        door->is_door = true;
    occluders->openings_changed = true;
    return true;
}

const struct world_verb opening_verb = {{"opening",
                                         "Creates or edits a way for sound to get round a corner.",
                                         {&opening_table},
                                         VERB_DEFINES("id")},
                                        STAGE_CHANGE,
                                        apply_opening};

static const struct settings_table removal_table = {
    .prefix = "", .rows = rows, .count = 1, .size = sizeof(struct opening)};

static bool apply_remove(struct world *world, const struct item *item, struct error *error)
{
    struct opening removal;
    if (!world_read(world, &remove_opening_verb.schema, item, &removal, error))
        return false;
    bool exists;
    size_t at = place_of(&world->occluders, removal.id, &exists);
    if (!exists)
        return error_set(error, "there is no such opening");
    array_remove(&world->occluders.openings, at);
    world->occluders.openings_changed = true;
    return true;
}

const struct world_verb remove_opening_verb = {
    {"remove_opening", "Removes an opening.", {&removal_table}, VERB_REMOVES("opening")},
    STAGE_CHANGE,
    apply_remove};
