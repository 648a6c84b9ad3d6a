#include "engine/inspect/search_maps.h"

#include "base/json_writer.h"
#include "sim/search/searches.h"
#include "sim/summaries/world_view_parts.h"

enum {
    SNAPSHOT_PLACES_MAX = SEARCH_PLACES_MAX
};

/* Four numbers for each place: where it is, and its heat from 0 for cleared to 1 for likeliest. */
static void write_places(const struct search_map *map, byte_array *json)
{
    double greatest = 0;
    array_for(place, &map->places)
        greatest = greater(greatest, place_density(place));
    write_open(json, "places", '[');
    array_for(place, &map->places) {
        if (place->state == PLACE_AHEAD)
            continue;
        write_number(json, NULL, place->at.x, 2);
        write_number(json, NULL, place->at.y, 2);
        write_number(json, NULL, place->at.z, 2);
        write_number(json, NULL, greatest > 0 ? place_density(place) / greatest : 0, 3);
    }
    write_close(json, ']');
}

void search_maps_write(const struct world_view *world_view, uint64_t focus, byte_array *json)
{
    const struct world *world = world_view->world;
    uint32_t slot = focus != 0 ? id_map_find(&world->entity_slots, focus) : NO_INDEX;
    size_t room = SNAPSHOT_PLACES_MAX;
    write_open(json, "searches", '[');
    array_for(search, &world_view->searches->all) {
        if (search->phase != SEARCH_RUNNING || search->map.places.count > room ||
            (slot != NO_INDEX && searches_find(world_view->searches, world_entity(world, slot),
                                               search->target) != search))
            continue;
        room -= search->map.places.count;
        write_open(json, NULL, '{');
        write_id(json, "target", search->target);
        write_vector(json, "origin", search->origin.at);
        write_places(&search->map, json);
        write_close(json, '}');
    }
    write_close(json, ']');
}
