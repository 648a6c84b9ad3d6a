#include "sim/world/grid.h"

#include "sim/geometry/quad.h"

/* Cells are long along z: a query pays for each row of them, and little for each entry. */
#define CELL_X_M 4.0F
#define CELL_Z_M 16.0F
#define LARGE_M 8.0F
/* Covers the rounding of positions to floats, anywhere within the coordinate limit. */
#define MARGIN_M 0.05F
/* Covers the rounding of a distance from a cone's axis, as a share of the cone's length. */
#define ANGLE_MARGIN 0.001F

enum {
    BLOCK = 4,
    /* Entries that can be tested in the time that it takes to start on a row of cells. */
    ROW_COST = 6
};

struct grid_block {
    quad x, y, z, reach_m;
    uint32_t slots[BLOCK];
};

struct query {
    quad x, y, z, radius_m;
    bool is_cone;
    quad axis_x, axis_y, axis_z, cosine, sine, cone_margin_m, close_m;
    float least[2], most[2]; /* along x and z */
};

static int ascending(const void *a, const void *b)
{
    return ORDER(*(const uint32_t *)a, *(const uint32_t *)b);
}

void slots_sort(slot_array *slots)
{
    array_sort(slots, ascending);
}

static int32_t cell_along(float position, int axis)
{
    /* The offset makes truncation round down. */
    return (int32_t)((double)position * (axis ? 1 / CELL_Z_M : 1 / CELL_X_M) + (1 << 20));
}

static uint32_t cell_of(const struct grid *grid, const struct grid_entry *entry)
{
    uint32_t side = grid->side, mask = side - 1;
    if (entry->reach_m > LARGE_M)
        return side * side;
    return ((uint32_t)cell_along(entry->z, 1) & mask) * side +
           ((uint32_t)cell_along(entry->x, 0) & mask);
}

void grid_clear(struct grid *grid)
{
    grid->added.count = 0;
}

void grid_build(struct grid *grid)
{
    size_t count = grid->count = grid->added.count;
    if (count == 0)
        return;
    array_extend(&grid->sorted, (count + BLOCK - 1) / BLOCK);
    for (grid->side = 1; (size_t)grid->side * grid->side < 4 * count;)
        grid->side *= 2;
    size_t cells = (size_t)grid->side * grid->side + 1;
    grid->cell_starts.count = 0;
    array_extend(&grid->cell_starts, cells + 2);
    uint32_t *starts = grid->cell_starts.items;
    grid->reach_m = 0;
    array_for(entry, &grid->added) {
        entry->cell = cell_of(grid, entry);
        starts[entry->cell + 2]++;
        if (entry->reach_m <= LARGE_M && entry->reach_m > grid->reach_m)
            grid->reach_m = entry->reach_m;
    }
    for (size_t cell = 2; cell < cells + 2; cell++)
        starts[cell] += starts[cell - 1];
    /* Filling moves each cell's cursor on to the next one's start. */
    array_for(entry, &grid->added) {
        uint32_t place = starts[entry->cell + 1]++, lane = place % BLOCK;
        struct grid_block *block = &grid->sorted.items[place / BLOCK];
        block->x[lane] = entry->x;
        block->y[lane] = entry->y;
        block->z[lane] = entry->z;
        block->reach_m[lane] = entry->reach_m;
        block->slots[lane] = entry->slot;
    }
}

static inline unsigned reaching(const struct grid_block *block, const struct query *query)
{
    quad x = block->x - query->x, y = block->y - query->y, z = block->z - query->z;
    quad squared = x * x + y * y + z * z, reach = block->reach_m + query->radius_m;
    if (!query->is_cone)
        return quad_bits(squared <= reach * reach);
    /* The sphere meets the cone if across × cosine <= along × sine + its radius. */
    quad along = x * query->axis_x + y * query->axis_y + z * query->axis_z;
    quad room = along * query->sine + block->reach_m + query->cone_margin_m;
    quad across_squared = (squared - along * along) * (query->cosine * query->cosine);
    quad close = block->reach_m + query->close_m;
    return quad_bits((squared <= reach * reach) & (((room >= 0) & (across_squared <= room * room)) |
                                                   (squared <= close * close)));
}

/* Answers go into a word first, since branching on each would mostly be mispredicted. */
__attribute__((always_inline)) static inline void take_entries(const struct grid *grid,
                                                               uint32_t from, uint32_t to,
                                                               const struct query *query,
                                                               slot_array *slots)
{
    if (from == to)
        return;
    array_reserve(slots, slots->count + (to - from));
    for (uint32_t start = from - from % BLOCK; start < to; start += 64) {
        const struct grid_block *blocks = &grid->sorted.items[start / BLOCK];
        uint32_t count = to - start < 64 ? to - start : 64;
        uint64_t bits = 0;
        for (uint32_t i = 0; i < count; i += BLOCK)
            bits |= (uint64_t)reaching(&blocks[i / BLOCK], query) << i;
        bits &= count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
        bits &= UINT64_MAX << (start < from ? from - start : 0);
        for (; bits; bits &= bits - 1) {
            unsigned i = (unsigned)__builtin_ctzll(bits);
            slots->items[slots->count++] = blocks[i / BLOCK].slots[i % BLOCK];
        }
    }
}

/* The cells that the query covers along one axis: at most all of them, once each. */
static uint32_t span_of(const struct grid *grid, const struct query *query, int axis,
                        uint32_t *first)
{
    uint32_t low = (uint32_t)cell_along(query->least[axis] - grid->reach_m, axis);
    uint32_t count = (uint32_t)cell_along(query->most[axis] + grid->reach_m, axis) - low + 1;
    *first = count < grid->side ? low & (grid->side - 1) : 0;
    return count < grid->side ? count : grid->side;
}

__attribute__((always_inline)) static inline void take(const struct grid *grid,
                                                       const struct query *query, slot_array *slots)
{
    uint32_t side = grid->side, column, row;
    uint32_t columns = span_of(grid, query, 0, &column), rows = span_of(grid, query, 1, &row);
    if (grid->count <= (size_t)rows * ROW_COST) {
        take_entries(grid, 0, (uint32_t)grid->count, query, slots);
        return;
    }
    const uint32_t *starts = grid->cell_starts.items;
    uint32_t wrapped = column + columns > side ? column + columns - side : 0;
    for (; rows > 0; rows--, row = (row + 1) & (side - 1)) {
        const uint32_t *cells = starts + row * side;
        take_entries(grid, cells[column], cells[column + columns - wrapped], query, slots);
        if (wrapped > 0)
            take_entries(grid, cells[0], cells[wrapped], query, slots);
    }
    take_entries(grid, starts[side * side], (uint32_t)grid->count, query, slots);
}

static void aim_at_sphere(struct query *query, struct vec3 center, double radius_m)
{
    float x = (float)center.x, z = (float)center.z;
    float radius = (float)lesser(radius_m, 1e6) * 1.00001F + MARGIN_M;
    query->x = quad_all(x);
    query->y = quad_all((float)center.y);
    query->z = quad_all(z);
    query->radius_m = quad_all(radius);
    query->is_cone = false;
    query->least[0] = x - radius;
    query->least[1] = z - radius;
    query->most[0] = x + radius;
    query->most[1] = z + radius;
}

void grid_near(const struct grid *grid, struct vec3 center, double radius_m, slot_array *slots)
{
    if (grid->count == 0)
        return;
    struct query query;
    aim_at_sphere(&query, center, radius_m);
    take(grid, &query, slots);
}

static void narrow_to_cone(struct query *query, const struct sector *sector)
{
    float radius = query->radius_m[0], cosine = (float)sector->cosine;
    float sine = (float)sqrt(greater(0, 1 - sector->cosine * sector->cosine));
    float margin = MARGIN_M + radius * ANGLE_MARGIN, close = (float)sector->close_m + MARGIN_M;
    query->is_cone = true;
    query->axis_x = quad_all((float)sector->axis.x);
    query->axis_y = quad_all((float)sector->axis.y);
    query->axis_z = quad_all((float)sector->axis.z);
    query->cosine = quad_all(cosine);
    query->sine = quad_all(sine);
    query->cone_margin_m = quad_all(margin);
    query->close_m = quad_all(close);

    /* How far it reaches towards -x, -z, +x and +z: fully if that way is inside it, else as far as
     * its rim does. */
    float x = query->axis_x[0], z = query->axis_z[0];
    quad towards = {-x, -z, x, z};
    float off_x = sqrtf(x * x < 1 ? 1 - x * x : 0), off_z = sqrtf(z * z < 1 ? 1 - z * z : 0);
    quad rim = towards * cosine + (quad){off_x, off_z, off_x, off_z} * sine;
    quad reach = quad_choose(towards >= cosine, quad_all(1), rim) * radius + margin;
    reach = quad_min(quad_max(reach, query->close_m), query->radius_m);
    query->least[0] = query->x[0] - reach[0];
    query->least[1] = query->z[0] - reach[1];
    query->most[0] = query->x[0] + reach[2];
    query->most[1] = query->z[0] + reach[3];
}

void grid_within(const struct grid *grid, const struct sector *sector, slot_array *slots)
{
    if (grid->count == 0 || sector->cosine <= 0) {
        grid_near(grid, sector->center, sector->radius_m, slots);
        return;
    }
    struct query query;
    aim_at_sphere(&query, sector->center, sector->radius_m);
    narrow_to_cone(&query, sector);
    take(grid, &query, slots);
}

void grid_free(struct grid *grid)
{
    array_free(&grid->added);
    array_free(&grid->sorted);
    array_free(&grid->cell_starts);
}
