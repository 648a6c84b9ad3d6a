/* A breadth-first search over the surface's cells, which are all about a metre wide, and then
 * string pulling: each corner that a straight line can cut without leaving the surface is dropped.
 */
#include "scenario/ways.h"

/* How finely a straight line is checked against the surface. */
#define PROBE_M 0.2
/* A straight line may lie this far above or below the floor, as it does over a few stairs. */
#define STEP_M 0.6

void ways_take_surface(struct ways *ways, struct model *model)
{
    struct walkable_tile tile = {.id = 1,
                                 .origin = TILE_PLACED,
                                 .model = model,
                                 .scale = {1, 1, 1},
                                 .rotation = {0, 0, 0, 1}};
    tile_measure(&tile);
    tiles_put(&ways->tiles, &tile);
    tiles_commit(&ways->tiles, &ways->walkable);
}

static bool is_on_surface(const struct walkable *walkable, struct vec3 point)
{
    int32_t x = square_coordinate(point.x), z = square_coordinate(point.z);
    int column = (int)((point.x - x) * SQUARE_SAMPLES), row = (int)((point.z - z) * SQUARE_SAMPLES);
    uint64_t sample =
        UINT64_C(1) << (SQUARE_SAMPLES * (row % SQUARE_SAMPLES) + column % SQUARE_SAMPLES);
    walkable_for_square(index, walkable, square_at(x, z)) {
        const struct walkable_cell *cell = &walkable->cells.items[index];
        if (cell->samples & sample && fabs(cell->at.y - point.y) < STEP_M)
            return true;
    }
    return false;
}

static bool is_straight(const struct walkable *walkable, struct vec3 from, struct vec3 to)
{
    int probes = (int)(vec3_distance(from, to) / PROBE_M);
    for (int i = 1; i < probes; i++)
        if (!is_on_surface(walkable, vec3_along(from, vec3_sub(to, from), (double)i / probes)))
            return false;
    return true;
}

/* Fills `came_from`, each a cell's index plus 1, and gives the cell reached that is nearest `to`.
 */
static uint32_t search(const struct walkable *walkable, uint32_t start, struct vec3 to,
                       uint32_t *came_from)
{
    const struct walkable_cell *cells = walkable->cells.items;
    uint32_t goal = walkable_find(walkable, to), nearest = start;
    ARRAY(uint32_t) queue = {0};
    array_push(&queue, start);
    came_from[start] = start + 1;
    for (size_t i = 0; i < queue.count && nearest != goal; i++) {
        uint32_t cell = queue.items[i];
        if (cell == goal ||
            vec3_distance(cells[cell].at, to) < vec3_distance(cells[nearest].at, to))
            nearest = cell;
        array_for(edge, &cells[cell].edges) {
            if (came_from[edge->to] || edge->kind == WALKABLE_LINK_AGAINST)
                continue;
            came_from[edge->to] = cell + 1;
            array_push(&queue, edge->to);
        }
    }
    array_free(&queue);
    return nearest;
}

bool ways_find(const struct ways *ways, struct vec3 from, struct vec3 to, way_array *corners)
{
    const struct walkable *walkable = &ways->walkable;
    uint32_t start = walkable->cell_count > 0 ? walkable_find(walkable, from) : NO_INDEX;
    if (start == NO_INDEX)
        return false;
    uint32_t *came_from = memory_alloc(walkable->cells.count, sizeof *came_from);
    way_array backwards = {0};
    uint32_t cell = search(walkable, start, to, came_from);
    struct vec3 end = {to.x, walkable->cells.items[cell].at.y, to.z};
    if (is_on_surface(walkable, end) && is_straight(walkable, walkable->cells.items[cell].at, end))
        array_push(&backwards, end);
    for (; cell != start; cell = came_from[cell] - 1)
        array_push(&backwards, walkable->cells.items[cell].at);
    array_push(&backwards, walkable->cells.items[start].at);
    corners->count = 0;
    for (size_t i = backwards.count; i-- > 0;) {
        if (i > 0 && is_straight(walkable, from, backwards.items[i - 1]))
            continue;
        from = backwards.items[i];
        array_push(corners, from);
    }
    array_free(&backwards);
    memory_free(came_from);
    return true;
}

void ways_free(struct ways *ways)
{
    tiles_free(&ways->tiles);
    walkable_free(&ways->walkable);
}
