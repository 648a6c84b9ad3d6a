#include "bench/baseline.h"

#define CELL_M 15.0

static const double point_heights_m[] = {POINT_HEIGHTS_M};

struct baseline_target {
    struct vec3 at;
    uint32_t agent;
};

/* One observer's rays, on their way to the ray caster. */
struct batch {
    struct baseline *baseline;
    enum method method;
    uint64_t observer;
    struct vec3 eye, facing;
    size_t count;
    struct vec3 points[EMBREE_STREAM_MAX];
    uint32_t targets[EMBREE_STREAM_MAX];
};

size_t points_in_view(struct vec3 eye, struct vec3 facing, struct vec3 target, struct vec3 *points)
{
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(point_heights_m); i++) {
        points[count] = (struct vec3){target.x, target.y + point_heights_m[i], target.z};
        struct vec3 offset = vec3_sub(points[count], eye);
        double squared = vec3_dot(offset, offset), ahead = vec3_dot(offset, facing);
        count += (squared <= RANGE_M * RANGE_M) & (ahead >= 0) &
                 (ahead * ahead >= COS_HALF_ANGLE * COS_HALF_ANGLE * squared);
    }
    return count;
}

static int cell_along(double position, double least, int cells)
{
    return (int)clamp((position - least) / CELL_M, 0, cells - 1);
}

static size_t cell_of(const struct baseline_grid *grid, struct vec3 at)
{
    return (size_t)cell_along(at.z, grid->least_z, grid->rows) * grid->columns +
           cell_along(at.x, grid->least_x, grid->columns);
}

static void build_grid(struct baseline_grid *grid, const struct vec3 *at, size_t first, size_t end)
{
    double most_x = grid->least_x = at[first].x, most_z = grid->least_z = at[first].z;
    for (size_t i = first; i < end; i++) {
        grid->least_x = lesser(grid->least_x, at[i].x);
        grid->least_z = lesser(grid->least_z, at[i].z);
        most_x = greater(most_x, at[i].x);
        most_z = greater(most_z, at[i].z);
    }
    grid->columns = (int)((most_x - grid->least_x) / CELL_M) + 1;
    grid->rows = (int)((most_z - grid->least_z) / CELL_M) + 1;
    grid->starts.count = 0;
    array_extend(&grid->starts, (size_t)grid->columns * grid->rows + 2);
    array_extend(&grid->targets, end - first);
    uint32_t *starts = grid->starts.items;
    for (size_t i = first; i < end; i++)
        starts[cell_of(grid, at[i]) + 2]++;
    for (size_t cell = 2; cell < grid->starts.count; cell++)
        starts[cell] += starts[cell - 1];
    for (size_t i = first; i < end; i++)
        grid->targets.items[starts[cell_of(grid, at[i]) + 1]++] =
            (struct baseline_target){at[i], (uint32_t)i};
}

static bool blocks(const struct batch *batch, struct vec3 to)
{
    struct vec3 from = batch->eye;
    if (batch->method == METHOD_EMBREE)
        return embree_blocks(batch->baseline->embree, from, to);
    return bullet_blocks(batch->baseline->bullet,
                         (float[]){(float)from.x, (float)from.y, (float)from.z},
                         (float[]){(float)to.x, (float)to.y, (float)to.z});
}

static void cast(struct batch *batch)
{
    struct baseline *baseline = batch->baseline;
    bool blocked[EMBREE_STREAM_MAX];
    if (batch->method == METHOD_EMBREE_STREAM)
        embree_blocks_stream(baseline->embree, batch->eye, batch->points, batch->count, blocked);
    else
        for (size_t i = 0; i < batch->count; i++)
            blocked[i] = blocks(batch, batch->points[i]);

    uint32_t last_seen = UINT32_MAX;
    for (size_t i = 0; i < batch->count; i++) {
        baseline->blocked += blocked[i];
        if (!blocked[i] && batch->targets[i] != last_seen) {
            last_seen = batch->targets[i];
            array_push(&baseline->visible, batch->observer << 32 | last_seen);
        }
    }
    baseline->rays += batch->count;
    batch->count = 0;
}

static void consider(struct batch *batch, const struct baseline_target *target,
                     const struct baseline_target *end)
{
    for (; target < end; target++) {
        double x = target->at.x - batch->eye.x, z = target->at.z - batch->eye.z;
        if ((x * x + z * z > RANGE_M * RANGE_M) | (x * batch->facing.x + z * batch->facing.z < 0))
            continue;
        size_t count =
            points_in_view(batch->eye, batch->facing, target->at, batch->points + batch->count);
        for (size_t i = 0; i < COUNT_OF(point_heights_m); i++)
            batch->targets[batch->count + i] = target->agent;
        batch->count += count;
        batch->baseline->candidates += count > 0;
        if (batch->count + COUNT_OF(point_heights_m) > EMBREE_STREAM_MAX)
            cast(batch);
    }
}

static void observe(struct batch *batch, const struct baseline_grid *grid)
{
    const struct baseline_target *targets = grid->targets.items;
    if (batch->method == METHOD_BULLET) {
        consider(batch, targets, targets + grid->targets.count);
        return;
    }
    int left = cell_along(batch->eye.x - RANGE_M, grid->least_x, grid->columns);
    int right = cell_along(batch->eye.x + RANGE_M, grid->least_x, grid->columns);
    int last_row = cell_along(batch->eye.z + RANGE_M, grid->least_z, grid->rows);
    for (int row = cell_along(batch->eye.z - RANGE_M, grid->least_z, grid->rows); row <= last_row;
         row++) {
        const uint32_t *starts = grid->starts.items + (size_t)row * grid->columns;
        consider(batch, targets + starts[left], targets + starts[right + 1]);
    }
}

void baseline_step(struct baseline *baseline, enum method method, int frame)
{
    const struct workload *workload = baseline->workload;
    const struct vec3 *at = workload_at(workload, frame);
    size_t first_team = workload->recipe.team_sizes[0];
    build_grid(&baseline->grids[1], at, first_team, workload->agents);
    if (workload->recipe.both_ways)
        build_grid(&baseline->grids[0], at, 0, first_team);

    baseline->visible.count = 0;
    struct batch batch = {.baseline = baseline, .method = method};
    size_t stride = 1 + baseline->resting_frames;
    for (size_t i = (size_t)frame % stride; i < workload->observers; i += stride) {
        /* Where the grid holds the observers too, its order keeps the caches warm. */
        int team = workload_team(workload, i);
        batch.observer = workload->recipe.both_ways
                             ? baseline->grids[team].targets.items[i - team * first_team].agent
                             : i;
        batch.eye = vec3_add(at[batch.observer], (struct vec3){0, EYE_HEIGHT_M, 0});
        batch.facing = workload_facing(workload, frame)[batch.observer];
        observe(&batch, &baseline->grids[!team]);
        cast(&batch);
    }
}

void baseline_free(struct baseline *baseline)
{
    array_free(&baseline->visible);
    for (size_t i = 0; i < COUNT_OF(baseline->grids); i++) {
        array_free(&baseline->grids[i].starts);
        array_free(&baseline->grids[i].targets);
    }
}
