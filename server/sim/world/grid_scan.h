/* Answers a query of a grid, eight entries at a time. grid.c and grid_avx2.c each compile this, and
 * find the same entries in the same order. */
#pragma once

#include "sim/geometry/lanes.h"
#include "sim/world/grid.h"

/* Cells are long along z: a query pays for each row of them, and little for each entry. */
#define CELLS_PER_M ((quad){1 / 4.0F, 1 / 16.0F, 1 / 4.0F, 1 / 16.0F})
/* Covers the rounding of positions to floats, anywhere within the coordinate limit. */
#define MARGIN_M 0.05F
/* Covers the rounding of a distance from a cone's axis, as a share of the cone's length. */
#define ANGLE_MARGIN 0.001F

enum {
    ROW_COST = 6,  /* entries that can be tested in the time that it takes to start on a row */
    RUNS_AHEAD = 4 /* written for each row whether it needs them or not, to spare a branch */
};

struct query {
    float x, y, z, radius_m;
    float axis[3], cosine_squared, sine, cone_margin_m, close_m;
};

/* Stretches of up to eight entries that are yet to be tested. */
struct runs {
    size_t count;
    int32_t starts[64], ends[64];
};

/* For x, z, x and z. The offset makes truncation round down. */
static inline quad_mask cells_at(quad places)
{
    return __builtin_convertvector(places * CELLS_PER_M + (float)(1 << 20), quad_mask);
}

LANES_INLINE lanes lanes_dot(lanes x, lanes y, lanes z, lanes by_x, lanes by_y, lanes by_z)
{
    return lanes_add(lanes_add(lanes_mul(x, by_x), lanes_mul(y, by_y)), lanes_mul(z, by_z));
}

LANES_INLINE unsigned missed(const float *entries, size_t stride, const struct query *query,
                             bool is_cone)
{
    lanes x = lanes_sub(lanes_load(entries), lanes_all(query->x));
    lanes y = lanes_sub(lanes_load(entries + stride), lanes_all(query->y));
    lanes z = lanes_sub(lanes_load(entries + 2 * stride), lanes_all(query->z));
    lanes size = lanes_load(entries + 3 * stride), squared = lanes_dot(x, y, z, x, y, z);
    lanes reach = lanes_add(size, lanes_all(query->radius_m));
    unsigned far = lanes_below(lanes_mul(reach, reach), squared);
    if (!is_cone)
        return far;
    /* The sphere meets the cone if across × cosine <= along × sine + its radius. */
    lanes along = lanes_dot(x, y, z, lanes_all(query->axis[0]), lanes_all(query->axis[1]),
                            lanes_all(query->axis[2]));
    lanes room = lanes_add(lanes_mul(along, lanes_all(query->sine)),
                           lanes_add(size, lanes_all(query->cone_margin_m)));
    lanes across_squared =
        lanes_mul(lanes_sub(squared, lanes_mul(along, along)), lanes_all(query->cosine_squared));
    lanes close = lanes_add(size, lanes_all(query->close_m));
    return far | (lanes_below(lanes_mul(room, lanes_abs(room)), across_squared) &
                  lanes_below(lanes_mul(close, close), squared));
}

LANES_INLINE void test_runs(const struct grid *grid, const struct query *query, bool is_cone,
                            struct runs *runs, slot_array *slots)
{
    size_t count = slots->count, stride = grid->count + LANES, run_count = runs->count;
    uint32_t *found = array_reserve(slots, count + (run_count + 1) * LANES);
    const float *entries = grid->sorted.items;
    const uint32_t *sorted_slots = grid->sorted_slots.items;
    for (size_t i = 0; i < run_count; i++) {
        int32_t start = runs->starts[i], length = runs->ends[i] - start;
        unsigned inside = (1U << (length < LANES ? length : LANES)) - 1;
        count += lanes_pick(found + count, sorted_slots + start,
                            inside & ~missed(entries + start, stride, query, is_cone));
    }
    slots->count = count;
    runs->count = 0;
}

LANES_INLINE void take_entries(const struct grid *grid, const struct query *query, bool is_cone,
                               int32_t start, int32_t end, struct runs *runs, slot_array *slots)
{
    do {
        if (__builtin_expect(runs->count + RUNS_AHEAD > COUNT_OF(runs->starts), 0))
            test_runs(grid, query, is_cone, runs, slots);
        quad_mask starts = start + (quad_mask){0, 1, 2, 3} * LANES, ends = {end, end, end, end};
        memcpy(runs->starts + runs->count, &starts, sizeof starts);
        memcpy(runs->ends + runs->count, &ends, sizeof ends);
        uint32_t needed = (uint32_t)(end - start + LANES - 1) / LANES;
        runs->count += needed < RUNS_AHEAD ? needed : RUNS_AHEAD;
        start += RUNS_AHEAD * LANES;
    } while (start < end);
}

/* `reach` is how far the query goes towards -x, -z, +x and +z. It takes each cell at most once. */
LANES_INLINE void take_cells(const struct grid *grid, const struct query *query, bool is_cone,
                             quad reach, slot_array *slots)
{
    quad_mask cells = cells_at((quad){query->x, query->z, query->x, query->z} +
                               (reach + grid->reach_m) * (quad){-1, -1, 1, 1});
    int32_t side = (int32_t)grid->side, count = (int32_t)grid->count;
    int32_t column = cells[0] & (side - 1), columns = cells[2] - cells[0] + 1;
    int32_t row = cells[1] & (side - 1), rows = cells[3] - cells[1] + 1;
    columns = columns < side ? columns : side;
    rows = rows < side ? rows : side;
    int32_t wrapped = column + columns > side ? column + columns - side : 0;
    const int32_t *starts = grid->cell_starts.items;
    int32_t rest = count <= rows * ROW_COST ? 0 : starts[side * side];
    struct runs runs;
    runs.count = 0;
    for (; rest > 0 && rows > 0; rows--, row = (row + 1) & (side - 1)) {
        const int32_t *line = starts + (ptrdiff_t)row * side;
        take_entries(grid, query, is_cone, line[column], line[column + columns - wrapped], &runs,
                     slots);
        if (wrapped > 0)
            take_entries(grid, query, is_cone, line[0], line[wrapped], &runs, slots);
    }
    if (rest < count)
        take_entries(grid, query, is_cone, rest, count, &runs, slots);
    test_runs(grid, query, is_cone, &runs, slots);
}

/* Gives its reach in the four ways: all of its radius if a way is inside it, else its rim's. */
LANES_INLINE quad narrow_to_cone(struct query *query, const struct sector *sector)
{
    float cosine = (float)sector->cosine, x = (float)sector->axis.x, z = (float)sector->axis.z;
    query->axis[0] = x;
    query->axis[1] = (float)sector->axis.y;
    query->axis[2] = z;
    query->cosine_squared = cosine * cosine;
    query->sine = sqrtf((float)greater(0, 1 - sector->cosine * sector->cosine));
    query->cone_margin_m = MARGIN_M + query->radius_m * ANGLE_MARGIN;
    query->close_m = (float)sector->close_m + MARGIN_M;

    quad towards = {-x, -z, x, z}, off = quad_max(1 - towards * towards, quad_all(0));
    for (int way = 0; way < 4; way++)
        off[way] = sqrtf(off[way]);
    quad share = quad_choose(towards >= cosine, quad_all(1), towards * cosine + off * query->sine);
    quad reach = quad_max(share * query->radius_m + query->cone_margin_m, quad_all(query->close_m));
    return quad_min(reach, quad_all(query->radius_m));
}

LANES_INLINE void scan(const struct grid *grid, const struct sector *sector, slot_array *slots)
{
    struct query query;
    query.x = (float)sector->center.x;
    query.y = (float)sector->center.y;
    query.z = (float)sector->center.z;
    query.radius_m = (float)lesser(sector->radius_m, 1e6) * 1.00001F + MARGIN_M;
    if (sector->cosine > 0)
        take_cells(grid, &query, true, narrow_to_cone(&query, sector), slots);
    else
        take_cells(grid, &query, false, quad_all(query.radius_m), slots);
}
