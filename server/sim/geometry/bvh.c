/* Builds a BVH from the top down, by the binned surface area heuristic (Wald, 2007). A node's
 * items are split again and again, the group with the largest area first, until there are eight
 * groups. Boxes must be finite. The tree's shape affects speed, never an answer. */
#include "sim/geometry/bvh.h"

enum {
    BINS = 16, /* the usual number: more give hardly better trees */
    /* Deeper than this, groups are simply halved. Twelve such levels hold 8^12 items, so no input
     * can pass the depth limit. */
    HEURISTIC_DEPTH = BVH_DEPTH_LIMIT - 12
};

struct group {
    struct bvh_item *items;
    size_t count;
    struct aabb box;
};

struct bin {
    struct aabb box;
    size_t count;
};

struct cut {
    int axis, bin; /* items in lower bins go left */
    double cost;
};

static struct group group_of(struct bvh_item *items, size_t count)
{
    struct group group = {items, count, AABB_EMPTY};
    for (size_t i = 0; i < count; i++)
        group.box = aabb_join(group.box, items[i].box);
    return group;
}

static void improve_cut(struct cut *best, const struct bin *bins, int bin_count, int axis)
{
    double right_costs[BINS];
    struct bin side = {AABB_EMPTY, 0};
    for (int i = bin_count - 1; i > 0; i--) {
        side = (struct bin){aabb_join(side.box, bins[i].box), side.count + bins[i].count};
        right_costs[i] = side.count ? aabb_area(side.box) * (double)side.count : INFINITY;
    }
    side = (struct bin){AABB_EMPTY, 0};
    for (int i = 1; i < bin_count; i++) {
        side = (struct bin){aabb_join(side.box, bins[i - 1].box), side.count + bins[i - 1].count};
        double cost =
            side.count ? aabb_area(side.box) * (double)side.count + right_costs[i] : INFINITY;
        if (cost < best->cost)
            *best = (struct cut){axis, i, cost};
    }
}

/* Moves the left side's items to the front and counts them: 0 if no cut parts them. */
static size_t partition(struct group group)
{
    struct aabb centers = AABB_EMPTY;
    for (size_t i = 0; i < group.count; i++)
        centers = aabb_with(centers, aabb_center(group.items[i].box));
    int bin_count = group.count < BINS ? BINS / 2 : BINS;
    f32x4 scale =
        ((float)bin_count - 0.01F) / f32x4_max(centers.max - centers.min, f32x4_all(1e-30F));

    struct bin bins[3][BINS];
    for (int axis = 0; axis < 3; axis++)
        for (int i = 0; i < bin_count; i++)
            bins[axis][i] = (struct bin){AABB_EMPTY, 0};
    for (size_t i = 0; i < group.count; i++) {
        f32x4 place = (aabb_center(group.items[i].box) - centers.min) * scale;
        for (int axis = 0; axis < 3; axis++) {
            struct bin *bin = &bins[axis][(int)place[axis]];
            *bin = (struct bin){aabb_join(bin->box, group.items[i].box), bin->count + 1};
        }
    }
    struct cut cut = {.cost = INFINITY};
    for (int axis = 0; axis < 3; axis++)
        improve_cut(&cut, bins[axis], bin_count, axis);

    size_t left = 0;
    for (size_t i = 0; i < group.count; i++) {
        struct bvh_item item = group.items[i];
        if ((int)((aabb_center(item.box) - centers.min) * scale)[cut.axis] < cut.bin) {
            group.items[i] = group.items[left];
            group.items[left++] = item;
        }
    }
    return left;
}

static int next_to_split(const struct group *groups, int count, bool by_area)
{
    int best = -1;
    double best_size = -1;
    for (int i = 0; i < count; i++) {
        double size = by_area ? aabb_area(groups[i].box) : (double)groups[i].count;
        if (groups[i].count > 1 && size > best_size) {
            best = i;
            best_size = size;
        }
    }
    return best;
}

static int split_into_lanes(struct group whole, int depth, struct group *groups)
{
    int count = 0;
    if (whole.count <= BVH_WIDTH) {
        for (; (size_t)count < whole.count; count++)
            groups[count] = group_of(whole.items + count, 1);
        return count;
    }
    groups[count++] = whole;
    while (count < BVH_WIDTH) {
        int chosen = next_to_split(groups, count, depth < HEURISTIC_DEPTH);
        struct group group = groups[chosen];
        size_t left = depth < HEURISTIC_DEPTH && group.count > 2 ? partition(group) : 0;
        if (left == 0)
            left = group.count / 2;
        groups[chosen] = group_of(group.items, left);
        groups[count++] = group_of(group.items + left, group.count - left);
    }
    return count;
}

/* Large children go first: they are the likeliest to block a ray, now and next time. */
static void sort_by_area(struct group *groups, int count)
{
    for (int i = 1; i < count; i++) {
        struct group group = groups[i];
        int place = i;
        for (; place > 0 && aabb_area(groups[place - 1].box) < aabb_area(group.box); place--)
            groups[place] = groups[place - 1];
        groups[place] = group;
    }
}

static void set_lane_aabb(struct bvh_node *node, unsigned lane, struct aabb box)
{
    for (int axis = 0; axis < 3; axis++) {
        node->planes[axis][lane] = box.min[axis];
        node->planes[axis + 3][lane] = box.max[axis];
    }
}

static uint32_t build_node(struct bvh *bvh, struct group whole, uint32_t parent, int depth)
{
    ASSERT(depth < BVH_DEPTH_LIMIT && whole.count > 0);
    struct group groups[BVH_WIDTH];
    int count = split_into_lanes(whole, depth, groups);
    sort_by_area(groups, count);

    uint32_t index = (uint32_t)bvh->nodes.count++;
    aligned_array_reserve(&bvh->nodes, bvh->nodes.count);
    struct bvh_node node = {.parent = parent};
    for (int lane = 0; lane < BVH_WIDTH; lane++) {
        set_lane_aabb(&node, lane, lane < count ? groups[lane].box : AABB_EMPTY);
        if (lane >= count)
            continue;
        if (groups[lane].count == 1) {
            node.leaves |= 1U << lane;
            node.children[lane] = groups[lane].items->id;
        } else {
            node.children[lane] =
                build_node(bvh, groups[lane], index * BVH_WIDTH + lane, depth + 1);
        }
    }
    bvh->nodes.items[index] = node;
    return index;
}

void bvh_build(struct bvh *bvh, struct bvh_item *items, size_t count)
{
    bvh->nodes.count = 0;
    if (count > 0)
        build_node(bvh, group_of(items, count), 0, 0);
}

void bvh_free(struct bvh *bvh)
{
    aligned_array_free(&bvh->nodes);
}

struct aabb bvh_lane_aabb(const struct bvh_node *node, unsigned lane)
{
    const float(*planes)[BVH_WIDTH] = node->planes;
    return (struct aabb){{planes[0][lane], planes[1][lane], planes[2][lane]},
                         {planes[3][lane], planes[4][lane], planes[5][lane]}};
}

void bvh_refit(struct bvh *bvh, uint32_t place, struct aabb box)
{
    ASSERT(place / BVH_WIDTH < bvh->nodes.count);
    for (;;) {
        struct bvh_node *node = &bvh->nodes.items[place / BVH_WIDTH];
        set_lane_aabb(node, place % BVH_WIDTH, box);
        if (place < BVH_WIDTH)
            return;
        for (unsigned lane = 0; lane < BVH_WIDTH; lane++)
            box = aabb_join(box, bvh_lane_aabb(node, lane));
        place = node->parent;
    }
}
