/* Builds a mesh's facets and their BVH. The source must have passed level_check. */
#include "sim/geometry/mesh.h"

#include "sim/geometry/outline.h"

/* Exporters round to a tenth of a millimetre, so their flat faces are no flatter than this. */
#define FLATNESS 2e-4
/* The same for a mesh whose units are much larger than metres, as a fraction of its reach. */
#define RELATIVE_FLATNESS 0x1p-16
/* Two triangles become twins if their joint box has at most this fraction of the area of their
 * own two boxes. Nearly every ray that meets one box would then meet the other anyway. */
#define TWINS_AREA_FRACTION 0.8

static int compare_parts(const void *a, const void *b)
{
    return ORDER(*(const uint32_t *)a, *(const uint32_t *)b);
}

static void find_bounds_and_parts(struct facet_mesh *mesh)
{
    mesh->bounds = BOUNDS_EMPTY;
    array_for(triangle, &mesh->source->triangles) {
        for (int i = 0; i < 3; i++)
            mesh->bounds =
                bounds_with(mesh->bounds, level_vertex_at(mesh->source, triangle->corners[i]));
        if (mesh->parts.count == 0 || mesh->parts.items[mesh->parts.count - 1] != triangle->part)
            array_push(&mesh->parts, triangle->part);
    }
    array_sort(&mesh->parts, compare_parts);
    size_t distinct = 0;
    array_for(part, &mesh->parts)
        if (distinct == 0 || mesh->parts.items[distinct - 1] != *part)
            mesh->parts.items[distinct++] = *part;
    mesh->parts.count = distinct;
}

static struct aabb box_of(const struct level_mesh *source, const struct outlines *outlines,
                          const struct outline *outline)
{
    struct aabb box = AABB_EMPTY;
    for (uint32_t i = outline->first; i < outline->first + outline->count; i++)
        for (int corner = 0; corner < 3; corner++) {
            uint32_t vertex = source->triangles.items[outlines->triangles[i]].corners[corner];
            box = aabb_with(box, f32x4_from(level_vertex_at(source, vertex)));
        }
    return box;
}

static uint32_t part_of(const struct level_mesh *source, const struct outlines *outlines,
                        const struct outline *outline)
{
    return source->triangles.items[outlines->triangles[outline->first]].part;
}

/* Exporters write the halves of a bent quad one after the other, so only the next outline is tried.
 * `boxes` has this outline's box and then the next one's. */
static bool has_twin(const struct level_mesh *source, const struct outlines *outlines,
                     const struct outline *outline, const struct bvh_item *boxes)
{
    const struct outline *next = outline + 1;
    if (next == outlines->list.items + outlines->list.count || outline->corner_count != 3 ||
        next->corner_count != 3 ||
        part_of(source, outlines, outline) != part_of(source, outlines, next))
        return false;
    struct aabb own = boxes[0].box, other = boxes[1].box;
    return aabb_area(aabb_join(own, other)) <=
           TWINS_AREA_FRACTION * (aabb_area(own) + aabb_area(other));
}

/* Each leaf is an outline's index × FACET_KINDS, plus the facet's kind. */
static void build_bvh(struct facet_mesh *mesh, const struct outlines *outlines)
{
    const struct outline *list = outlines->list.items;
    struct bvh_item *items = memory_alloc(outlines->list.count, sizeof *items);
    for (uint32_t i = 0; i < outlines->list.count; i++)
        items[i] = (struct bvh_item){box_of(mesh->source, outlines, &list[i]), i * FACET_KINDS};
    for (uint32_t i = 0; i < outlines->list.count; i++) {
        struct bvh_item item = items[i];
        if (has_twin(mesh->source, outlines, &list[i], &items[i])) {
            item.box = aabb_join(item.box, items[++i].box);
            item.id += FACET_TWINS;
        } else if (list[i].corner_count > 3) {
            item.id += FACET_POLYGON;
        }
        items[mesh->facet_count++] = item;
    }
    bvh_build(&mesh->bvh, items, mesh->facet_count);
    memory_free(items);
}

static uint32_t blocks_of(const struct outline *outline)
{
    return outline->corner_count > 3 ? 2 : 1;
}

static void store_planes(struct facet_block *blocks, const struct level_mesh *source,
                         const struct outlines *outlines, const struct outline *outline)
{
    if (outline->corner_count == 0)
        return;
    struct plane planes[OUTLINE_CORNERS + 1];
    outline_planes(source, outlines, outline, planes);
    for (uint32_t lane = 0; lane < blocks_of(outline) * 4; lane++) {
        uint32_t edge = lane - lane / 4;
        struct plane plane = planes[lane % 4 == 0 ? 0 : edge <= outline->corner_count ? edge : 1];
        struct facet_block *block = &blocks[lane / 4];
        block->x[lane % 4] = (float)plane.normal.x;
        block->y[lane % 4] = (float)plane.normal.y;
        block->z[lane % 4] = (float)plane.normal.z;
        block->offset[lane % 4] = (float)plane.offset;
    }
}

/* Gives the block after its own. */
static uint32_t store_outline(struct facet_mesh *mesh, const struct outlines *outlines,
                              const struct outline *outline, uint32_t block)
{
    uint32_t triangle = mesh->block_triangles[block], next = block + blocks_of(outline);
    store_planes(&mesh->blocks[block], mesh->source, outlines, outline);
    memcpy(mesh->triangles + triangle, outlines->triangles + outline->first,
           outline->count * sizeof *mesh->triangles);
    mesh->block_parts[block] = part_of(mesh->source, outlines, outline);
    mesh->block_triangles[next] = triangle + outline->count;
    return next;
}

/* Facets are stored in the BVH's order, so that neighbours in space are neighbours in memory. */
static void store_facets(struct facet_mesh *mesh, const struct outlines *outlines)
{
    size_t total = 0, alignment = _Alignof(struct facet_block);
    array_for(outline, &outlines->list)
        total += blocks_of(outline);
    char *memory = mesh->block_memory = memory_alloc(total + 1, sizeof *mesh->blocks);
    mesh->blocks = (struct facet_block *)(memory + (-(uintptr_t)memory & (alignment - 1)));
    mesh->block_triangles = memory_alloc(total + 1, sizeof *mesh->block_triangles);
    mesh->block_count = (uint32_t)total;
    mesh->block_parts = memory_alloc(total, sizeof *mesh->block_parts);
    mesh->triangles = memory_alloc(mesh->source->triangles.count, sizeof *mesh->triangles);

    uint32_t block = 0;
    array_for(node, &mesh->bvh.nodes)
        for (unsigned lane = 0; lane < BVH_WIDTH; lane++) {
            if (!(node->leaves >> lane & 1))
                continue;
            uint32_t leaf = node->children[lane];
            const struct outline *outline = &outlines->list.items[leaf / FACET_KINDS];
            node->children[lane] = block * FACET_KINDS + leaf % FACET_KINDS;
            block = store_outline(mesh, outlines, outline, block);
            if (facet_is_twins(leaf))
                block = store_outline(mesh, outlines, outline + 1, block);
        }
    ASSERT(block == mesh->block_count);
    ASSERT(mesh->block_triangles[block] == mesh->source->triangles.count);
}

void mesh_build(struct facet_mesh *mesh, const struct level_mesh *source)
{
    *mesh = (struct facet_mesh){.source = source};
    if (source->triangles.count == 0) {
        mesh->bounds = BOUNDS_EMPTY;
        return;
    }
    find_bounds_and_parts(mesh);
    double reach = bounds_reach(mesh->bounds);
    double flatness = lesser(FLATNESS, reach * RELATIVE_FLATNESS) + reach * FLOAT_ROUNDING;
    mesh->reach = (float)reach;
    /* Storing a plane in floats moves it by up to 2√3 roundings of the reach. */
    mesh->slack = (float)(flatness + 4 * FLOAT_ROUNDING * reach);

    struct outlines outlines = outlines_find(source, flatness);
    build_bvh(mesh, &outlines);
    store_facets(mesh, &outlines);
    outlines_free(&outlines);
}

void mesh_free(struct facet_mesh *mesh)
{
    bvh_free(&mesh->bvh);
    array_free(&mesh->parts);
    memory_free(mesh->block_memory);
    memory_free(mesh->triangles);
    memory_free(mesh->block_triangles);
    memory_free(mesh->block_parts);
}
