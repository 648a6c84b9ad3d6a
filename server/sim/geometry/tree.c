/* Builds from the top: a node's items are split by the binned surface area heuristic, the widest
 * group first, until it has eight groups. */
#include "sim/geometry/tree.h"

enum {
    BINS = 16,
    /* Below this depth groups are halved, which bounds the depth whatever the input. */
    HEURISTIC_DEPTH = TREE_DEPTH_LIMIT - 12
};

struct group {
    struct tree_item *items;
    size_t count;
    struct box box;
};

struct bin {
    struct box box;
    size_t count;
};

struct cut {
    int axis, bin; /* items in lower bins go left */
    double cost;
};

static struct group group_of(struct tree_item *items, size_t count)
{
    struct group group = {items, count, BOX_EMPTY};
    for (size_t i = 0; i < count; i++)
        group.box = box_join(group.box, items[i].box);
    return group;
}

static void improve_cut(struct cut *best, const struct bin *bins, int bin_count, int axis)
{
    double right_costs[BINS];
    struct bin side = {BOX_EMPTY, 0};
    for (int i = bin_count - 1; i > 0; i--) {
        side = (struct bin){box_join(side.box, bins[i].box), side.count + bins[i].count};
        right_costs[i] = side.count ? box_area(side.box) * (double)side.count : INFINITY;
    }
    side = (struct bin){BOX_EMPTY, 0};
    for (int i = 1; i < bin_count; i++) {
        side = (struct bin){box_join(side.box, bins[i - 1].box), side.count + bins[i - 1].count};
        double cost =
            side.count ? box_area(side.box) * (double)side.count + right_costs[i] : INFINITY;
        if (cost < best->cost)
            *best = (struct cut){axis, i, cost};
    }
}

/* Moves the left side's items to the front and counts them: 0 if no cut parts them. */
static size_t partition(struct group group)
{
    struct box centers = BOX_EMPTY;
    for (size_t i = 0; i < group.count; i++)
        centers = box_with(centers, box_center(group.items[i].box));
    int bin_count = group.count < BINS ? BINS / 2 : BINS;
    quad scale =
        ((float)bin_count - 0.01F) / quad_max(centers.most - centers.least, quad_all(1e-30F));

    struct bin bins[3][BINS];
    for (int axis = 0; axis < 3; axis++)
        for (int i = 0; i < bin_count; i++)
            bins[axis][i] = (struct bin){BOX_EMPTY, 0};
    for (size_t i = 0; i < group.count; i++) {
        quad place = (box_center(group.items[i].box) - centers.least) * scale;
        for (int axis = 0; axis < 3; axis++) {
            struct bin *bin = &bins[axis][(int)place[axis]];
            *bin = (struct bin){box_join(bin->box, group.items[i].box), bin->count + 1};
        }
    }
    struct cut cut = {.cost = INFINITY};
    for (int axis = 0; axis < 3; axis++)
        improve_cut(&cut, bins[axis], bin_count, axis);

    size_t left = 0;
    for (size_t i = 0; i < group.count; i++) {
        struct tree_item item = group.items[i];
        if ((int)((box_center(item.box) - centers.least) * scale)[cut.axis] < cut.bin) {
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
        double size = by_area ? box_area(groups[i].box) : (double)groups[i].count;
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
    if (whole.count <= TREE_WIDTH) {
        for (; (size_t)count < whole.count; count++)
            groups[count] = group_of(whole.items + count, 1);
        return count;
    }
    groups[count++] = whole;
    while (count < TREE_WIDTH) {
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

/* Large things first: they are the likeliest to block a ray, and to block it next time too. */
static void sort_by_area(struct group *groups, int count)
{
    for (int i = 1; i < count; i++) {
        struct group group = groups[i];
        int place = i;
        for (; place > 0 && box_area(groups[place - 1].box) < box_area(group.box); place--)
            groups[place] = groups[place - 1];
        groups[place] = group;
    }
}

static void set_lane_box(struct tree_node *node, unsigned lane, struct box box)
{
    for (int axis = 0; axis < 3; axis++) {
        node->planes[axis][lane] = box.least[axis];
        node->planes[axis + 3][lane] = box.most[axis];
    }
}

static uint32_t build_node(struct tree *tree, struct group whole, uint32_t parent, int depth)
{
    struct group groups[TREE_WIDTH];
    int count = split_into_lanes(whole, depth, groups);
    sort_by_area(groups, count);

    uint32_t index = (uint32_t)tree->nodes.count++;
    aligned_array_reserve(&tree->nodes, tree->nodes.count);
    struct tree_node node = {.parent = parent};
    for (int lane = 0; lane < TREE_WIDTH; lane++) {
        set_lane_box(&node, lane, lane < count ? groups[lane].box : BOX_EMPTY);
        if (lane >= count)
            continue;
        if (groups[lane].count == 1) {
            node.leaves |= 1U << lane;
            node.children[lane] = groups[lane].items->id;
        } else {
            node.children[lane] =
                build_node(tree, groups[lane], index * TREE_WIDTH + lane, depth + 1);
        }
    }
    tree->nodes.items[index] = node;
    return index;
}

void tree_build(struct tree *tree, struct tree_item *items, size_t count)
{
    tree->nodes.count = 0;
    if (count > 0)
        build_node(tree, group_of(items, count), 0, 0);
}

void tree_free(struct tree *tree)
{
    aligned_array_free(&tree->nodes);
}

struct box tree_lane_box(const struct tree_node *node, unsigned lane)
{
    const float(*planes)[TREE_WIDTH] = node->planes;
    return (struct box){{planes[0][lane], planes[1][lane], planes[2][lane]},
                        {planes[3][lane], planes[4][lane], planes[5][lane]}};
}

void tree_refit(struct tree *tree, uint32_t place, struct box box)
{
    for (;;) {
        struct tree_node *node = &tree->nodes.items[place / TREE_WIDTH];
        set_lane_box(node, place % TREE_WIDTH, box);
        if (place < TREE_WIDTH)
            return;
        for (unsigned lane = 0; lane < TREE_WIDTH; lane++)
            box = box_join(box, tree_lane_box(node, lane));
        place = node->parent;
    }
}
