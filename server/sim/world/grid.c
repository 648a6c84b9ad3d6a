#include "sim/world/grid.h"

#define CELL_M 8.0F
/* Covers the rounding of positions to floats, anywhere within the coordinate limit. */
#define MARGIN_M 0.05F

static int ascending(const void *a, const void *b)
{
    return ORDER(*(const uint32_t *)a, *(const uint32_t *)b);
}

void slots_sort(slot_array *slots)
{
    array_sort(slots, ascending);
}

static int32_t cell_along(float position)
{
    /* The offset makes truncation round down. */
    return (int32_t)((double)position * (1 / CELL_M) + (1 << 20));
}

static uint32_t cell_of(const struct grid *grid, const struct grid_entry *entry)
{
    uint32_t side = grid->side, mask = side - 1;
    if (entry->reach_m > CELL_M)
        return side * side;
    return ((uint32_t)cell_along(entry->z) & mask) * side + ((uint32_t)cell_along(entry->x) & mask);
}

void grid_clear(struct grid *grid)
{
    grid->added.count = 0;
}

void grid_add(struct grid *grid, uint32_t slot, struct vec3 at, double reach_m)
{
    array_push(&grid->added,
               (struct grid_entry){(float)at.x, (float)at.y, (float)at.z, (float)reach_m, slot});
}

void grid_build(struct grid *grid)
{
    size_t count = grid->added.count;
    array_reserve(&grid->sorted, count);
    grid->sorted.count = count;
    if (count == 0)
        return;
    for (grid->side = 1; (size_t)grid->side * grid->side < count;)
        grid->side *= 2;
    size_t cells = (size_t)grid->side * grid->side + 1;
    grid->cell_starts.count = 0;
    array_extend(&grid->cell_starts, cells + 2);
    uint32_t *starts = grid->cell_starts.items;
    grid->reach_m = 0;
    array_for(entry, &grid->added) {
        starts[cell_of(grid, entry) + 2]++;
        if (entry->reach_m <= CELL_M && entry->reach_m > grid->reach_m)
            grid->reach_m = entry->reach_m;
    }
    for (size_t cell = 2; cell < cells + 2; cell++)
        starts[cell] += starts[cell - 1];
    /* Filling moves each cell's cursor on to the next one's start. */
    array_for(entry, &grid->added)
        grid->sorted.items[starts[cell_of(grid, entry) + 1]++] = *entry;
}

static void take_cells(const struct grid *grid, uint32_t first, uint32_t end,
                       const struct grid_entry *sphere, slot_array *slots)
{
    uint32_t from = grid->cell_starts.items[first], to = grid->cell_starts.items[end];
    if (from == to)
        return;
    array_reserve(slots, slots->count + (to - from));
    size_t count = slots->count;
    for (uint32_t i = from; i < to; i++) {
        const struct grid_entry *entry = &grid->sorted.items[i];
        float x = entry->x - sphere->x, y = entry->y - sphere->y, z = entry->z - sphere->z;
        float reach = entry->reach_m + sphere->reach_m;
        slots->items[count] = entry->slot;
        count += x * x + y * y + z * z <= reach * reach;
    }
    slots->count = count;
}

/* The cells that an interval covers along one axis: at most all of them, once each. */
static uint32_t span_of(const struct grid *grid, float center, float reach, uint32_t *first)
{
    uint32_t low = (uint32_t)cell_along(center - reach);
    uint32_t count = (uint32_t)cell_along(center + reach) - low + 1;
    *first = count < grid->side ? low & (grid->side - 1) : 0;
    return count < grid->side ? count : grid->side;
}

void grid_near(const struct grid *grid, struct vec3 center, double radius_m, slot_array *slots)
{
    if (grid->sorted.count == 0)
        return;
    struct grid_entry sphere = {(float)center.x, (float)center.y, (float)center.z,
                                (float)lesser(radius_m, 1e6) * 1.00001F + MARGIN_M};
    uint32_t side = grid->side, column, row;
    uint32_t columns = span_of(grid, sphere.x, sphere.reach_m + grid->reach_m, &column);
    uint32_t rows = span_of(grid, sphere.z, sphere.reach_m + grid->reach_m, &row);
    uint32_t wrapped = column + columns > side ? column + columns - side : 0;
    for (; rows > 0; rows--, row = (row + 1) & (side - 1)) {
        uint32_t start = row * side;
        take_cells(grid, start + column, start + column + columns - wrapped, &sphere, slots);
        if (wrapped > 0)
            take_cells(grid, start, start + wrapped, &sphere, slots);
    }
    take_cells(grid, side * side, side * side + 1, &sphere, slots);
}

void grid_free(struct grid *grid)
{
    array_free(&grid->added);
    array_free(&grid->sorted);
    array_free(&grid->cell_starts);
}
