#include "engine/inspect/surface.h"

#include "base/json_writer.h"
#include "engine/inspect/triangles.h"
#include "sim/walkable/tiles.h"

enum {
    LINKS_SHOWN = 4096
};

/* It does not depend on the order of the tiles, which a checkpoint may change. */
static uint64_t hash_tiles(const struct walkable_tiles *tiles)
{
    uint64_t sum = 0;
    array_for(tile, &tiles->all) {
        uint64_t words[1 + (2 * sizeof tile->at + sizeof tile->rotation) / sizeof(uint64_t)] = {0};
        if (tile->model)
            memcpy(words, model_hash(tile->model), sizeof *words);
        memcpy(words + 1, &tile->at, sizeof tile->at);
        memcpy(words + 4, &tile->scale, sizeof tile->scale);
        memcpy(words + 7, &tile->rotation, sizeof tile->rotation);
        uint64_t mixed = 0;
        for (size_t i = 0; i < COUNT_OF(words); i++)
            mixed = id_mix(mixed + words[i] + 1);
        sum += mixed;
    }
    return sum;
}

void surface_write(const struct world_view *world_view, byte_array *json)
{
    const struct walkable_tiles *tiles = world_view_tiles(world_view);
    if (tiles->all.count == 0)
        return;
    write_id(json, "surface", hash_tiles(tiles));
    write_open(json, "links", '[');
    for (size_t i = 0; i < tiles->links.count && i < LINKS_SHOWN; i++) {
        write_open(json, NULL, '[');
        write_vector(json, NULL, tiles->links.items[i].from);
        write_vector(json, NULL, tiles->links.items[i].to);
        write_close(json, ']');
    }
    write_close(json, ']');
}

struct surface_page {
    uint64_t to_skip;
    size_t room;
    byte_array *bytes;
};

static void add_to_page(void *context, const struct vec3 corners[3])
{
    struct surface_page *page = context;
    if (page->to_skip > 0 || page->room == 0) {
        page->to_skip -= page->to_skip > 0;
        return;
    }
    page->room--;
    bool faces_up =
        vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0])).y > 0;
    for (int i = 0; i < 3; i++)
        triangles_write_point(corners[faces_up ? i : 2 - i], page->bytes);
}

void surface_write_triangles(const struct world_view *world_view, uint64_t from, byte_array *bytes)
{
    const struct walkable_tiles *tiles = world_view_tiles(world_view);
    struct surface_page page = {from, TRIANGLES_PER_PAGE, bytes};
    for (size_t i = 0; i < tiles->all.count && page.room > 0; i++)
        tile_visit(&tiles->all.items[i], add_to_page, &page);
}
