/* Finds outlines greedily. One grows from a single triangle, and takes a neighbour whenever its
 * rim stays flat and convex. Triangles are neighbours only if they share an edge exactly and are
 * wound the same way. The result need not be the fewest polygons.
 *
 * An edge is named by its triangle × 3, plus the corner where it starts. */
#include "sim/geometry/outline.h"

#include "base/id_map.h"

enum {
    RIM_LIMIT = 24 /* bounds the triangles that the exact test takes for one facet */
};

struct joiner {
    const struct level_mesh *mesh;
    double slack;
    uint32_t *edges; /* a hash table by the positions of the ends: not every exporter welds */
    size_t edge_capacity;
    bool *taken;
};

struct rim {
    struct plane plane;
    int count;
    struct rim_edge {
        struct vec3 start;
        uint32_t edge;
        uint32_t beyond; /* the neighbour's edge that runs the other way, or NO_INDEX */
    } edges[RIM_LIMIT];
};

static uint32_t edge_after(uint32_t edge)
{
    return edge % 3 == 2 ? edge - 2 : edge + 1;
}

static uint32_t edge_vertex(const struct level_mesh *mesh, uint32_t edge)
{
    return mesh->triangles.items[edge / 3].corners[edge % 3];
}

static struct vec3 edge_start(const struct level_mesh *mesh, uint32_t edge)
{
    return level_vertex_at(mesh, edge_vertex(mesh, edge));
}

static uint64_t hash_point(struct vec3 point)
{
    double numbers[3] = {point.x + 0.0, point.y + 0.0, point.z + 0.0}; /* -0 becomes 0 */
    uint64_t bits[3];
    memcpy(bits, numbers, sizeof bits);
    return id_mix(id_mix(id_mix(bits[0]) ^ bits[1]) ^ bits[2]);
}

/* Where that edge is in the table, or would go. */
static uint32_t *find_edge(const struct joiner *joiner, struct vec3 from, struct vec3 to)
{
    size_t index = (hash_point(from) * 3 + hash_point(to)) % joiner->edge_capacity;
    for (;; index = index + 1 < joiner->edge_capacity ? index + 1 : 0) {
        uint32_t edge = joiner->edges[index];
        if (edge == NO_INDEX || (vec3_equal(edge_start(joiner->mesh, edge), from) &&
                                 vec3_equal(edge_start(joiner->mesh, edge_after(edge)), to)))
            return &joiner->edges[index];
    }
}

static struct rim_edge rim_edge_of(const struct joiner *joiner, uint32_t edge)
{
    struct vec3 start = edge_start(joiner->mesh, edge);
    return (struct rim_edge){start, edge,
                             *find_edge(joiner, edge_start(joiner->mesh, edge_after(edge)), start)};
}

/* NaN if the normal is zero, which then fails every comparison. */
static struct plane plane_through(struct vec3 point, struct vec3 normal)
{
    normal = vec3_scale(normal, 1 / vec3_length(normal));
    return (struct plane){normal, -vec3_dot(normal, point)};
}

static struct plane triangle_plane(const struct level_mesh *mesh, uint32_t triangle)
{
    struct vec3 a = edge_start(mesh, triangle * 3);
    return plane_through(a, vec3_cross(vec3_sub(edge_start(mesh, triangle * 3 + 1), a),
                                       vec3_sub(edge_start(mesh, triangle * 3 + 2), a)));
}

static struct plane edge_plane(struct plane face, struct vec3 from, struct vec3 to)
{
    return plane_through(from, vec3_cross(face.normal, vec3_sub(to, from)));
}

static double height_above(struct plane plane, struct vec3 point)
{
    return vec3_dot(plane.normal, point) + plane.offset;
}

/* Whether the rim follows the line between two of its vertices, and stays inside it elsewhere. */
static bool is_side(const struct rim *rim, int from, int to, double slack)
{
    struct plane side = edge_plane(rim->plane, rim->edges[from].start, rim->edges[to].start);
    for (int i = 0; i < rim->count; i++) {
        double height = height_above(side, rim->edges[i].start);
        bool between = from < to ? from < i && i < to : from < i || i < to;
        if (!(height >= -slack) || (between && height > slack))
            return false;
    }
    return true;
}

/* Gives `outline` the rim's corners, unless the rim is not convex or has too many. */
static bool fit_corners(const struct joiner *joiner, const struct rim *rim, struct outline *outline)
{
    int corners[RIM_LIMIT], count = 0;
    for (int i = 0; i < rim->count; i++) {
        struct vec3 before = rim->edges[i > 0 ? i - 1 : rim->count - 1].start;
        struct vec3 after = rim->edges[i + 1 < rim->count ? i + 1 : 0].start;
        double bulge = -height_above(edge_plane(rim->plane, before, after), rim->edges[i].start);
        if (!(bulge >= -joiner->slack))
            return false;
        if (bulge > joiner->slack / 2 || rim->count == 3)
            corners[count++] = i;
    }
    if (count < 3 || count > OUTLINE_CORNERS)
        return false;
    for (int i = 0; i < count; i++)
        if (!is_side(rim, corners[i], corners[(i + 1) % count], joiner->slack))
            return false;
    for (int i = 0; i < count; i++)
        outline->corners[i] = edge_vertex(joiner->mesh, rim->edges[corners[i]].edge);
    outline->corner_count = (uint32_t)count;
    return true;
}

/* The earliest triangle comes first, so that a face as it was modelled is put back together before
 * anything is taken from the next. */
static int next_to_cross(const struct joiner *joiner, const struct rim *rim)
{
    int best = -1;
    for (int i = 0; i < rim->count; i++) {
        uint32_t beyond = rim->edges[i].beyond;
        if (beyond != NO_INDEX && !joiner->taken[beyond / 3] &&
            (best < 0 || beyond < rim->edges[best].beyond))
            best = i;
    }
    return best;
}

static bool take_neighbour(const struct joiner *joiner, struct rim *rim, int across,
                           struct outline *outline)
{
    const struct level_mesh *mesh = joiner->mesh;
    struct rim_edge shared = rim->edges[across];
    uint32_t first = edge_after(shared.beyond), second = edge_after(first);
    struct vec3 apex = edge_start(mesh, second);
    if (mesh->triangles.items[first / 3].part != mesh->triangles.items[shared.edge / 3].part ||
        !(fabs(height_above(rim->plane, apex)) <= joiner->slack))
        return false;

    struct rim grown = *rim;
    memmove(&grown.edges[across + 1], &grown.edges[across],
            (size_t)(grown.count++ - across) * sizeof *grown.edges);
    grown.edges[across].edge = first;
    grown.edges[across + 1] = (struct rim_edge){apex, second, NO_INDEX};
    if (!fit_corners(joiner, &grown, outline))
        return false;
    grown.edges[across] = rim_edge_of(joiner, first);
    grown.edges[across + 1] = rim_edge_of(joiner, second);
    *rim = grown;
    return true;
}

static struct outline grow_outline(const struct joiner *joiner, uint32_t seed, uint32_t *triangles,
                                   uint32_t first)
{
    struct outline outline = {.first = first, .count = 1};
    triangles[first] = seed;
    joiner->taken[seed] = true;

    struct rim rim = {.plane = triangle_plane(joiner->mesh, seed), .count = 3};
    for (uint32_t i = 0; i < 3; i++) {
        rim.edges[i] = rim_edge_of(joiner, seed * 3 + i);
        if (!(fabs(height_above(rim.plane, rim.edges[i].start)) <= joiner->slack))
            return outline;
    }
    if (!fit_corners(joiner, &rim, &outline))
        return outline;

    for (int across; rim.count < RIM_LIMIT && (across = next_to_cross(joiner, &rim)) >= 0;) {
        uint32_t neighbour = rim.edges[across].beyond / 3;
        if (take_neighbour(joiner, &rim, across, &outline)) {
            triangles[first + outline.count++] = neighbour;
            joiner->taken[neighbour] = true;
        } else {
            rim.edges[across].beyond = NO_INDEX;
        }
    }
    return outline;
}

struct outlines outlines_find(const struct level_mesh *mesh, double slack)
{
    size_t count = mesh->triangles.count;
    struct joiner joiner = {.mesh = mesh, .slack = slack, .edge_capacity = count * 7 + 1};
    joiner.taken = memory_alloc(count, sizeof *joiner.taken);
    joiner.edges = memory_resize(NULL, joiner.edge_capacity, sizeof *joiner.edges);
    memset(joiner.edges, 0xff, joiner.edge_capacity * sizeof *joiner.edges);
    for (uint32_t edge = 0; edge < count * 3; edge++)
        *find_edge(&joiner, edge_start(mesh, edge), edge_start(mesh, edge_after(edge))) = edge;

    struct outlines outlines = {.triangles = memory_alloc(count, sizeof *outlines.triangles)};
    for (uint32_t seed = 0, used = 0; seed < count; seed++)
        if (!joiner.taken[seed]) {
            struct outline outline = grow_outline(&joiner, seed, outlines.triangles, used);
            used += outline.count;
            array_push(&outlines.list, outline);
        }
    memory_free(joiner.edges);
    memory_free(joiner.taken);
    return outlines;
}

void outlines_free(struct outlines *outlines)
{
    array_free(&outlines->list);
    memory_free(outlines->triangles);
}

void outline_planes(const struct level_mesh *mesh, const struct outlines *outlines,
                    const struct outline *outline, struct plane planes[OUTLINE_CORNERS + 1])
{
    planes[0] = triangle_plane(mesh, outlines->triangles[outline->first]);
    for (uint32_t i = 0; i < outline->corner_count; i++)
        planes[i + 1] =
            edge_plane(planes[0], level_vertex_at(mesh, outline->corners[i]),
                       level_vertex_at(mesh, outline->corners[(i + 1) % outline->corner_count]));
}
