/* Tries a look's lines against facets: in floats, and where those leave a doubt, exactly. */
#pragma once

#include "sim/geometry/ray_packet.h"

enum {
    PREFETCH_AHEAD = 12 /* facets */
};

#define NO_BLOCKERS ((f32x4_mask){-1, -1, -1, -1})

SIMD_INLINE void trial_start(struct trial *trial, const struct view *view, struct look *look)
{
    trial->ray_packet = ray_packet_of(view, look->target->body, look->part);
    trial->blocks = view->blocks;
    trial->look = look;
    trial->mesh = view->name;
    trial->open = ALL_SEGMENTS;
    trial->examined = view->all_opaque ? 0 : ALL_SEGMENTS;
    trial->blockers = NO_BLOCKERS;
}

/* Gives those of the lines that it blocks. */
static inline unsigned cross_material(const struct scene *scene, struct look *look, uint32_t index,
                                      unsigned segments)
{
    const struct material *material = &scene->materials.items[index];
    if (!(material->layers & look->eye->filter.layers))
        return 0;
    if (material->sight > 0 && material->sight < 1)
        look->translucent |= segments;
    return material->sight > 0 ? 0 : segments;
}

/* Gives the lines that it blocks. */
__attribute__((noinline)) static unsigned examine_facet(const struct scene *scene,
                                                        const struct trial *trial, uint32_t facet,
                                                        unsigned hits, unsigned doubts)
{
    const struct slot *slot = &scene->slots.items[trial->mesh.slot];
    struct look *look = trial->look;
    for (unsigned segment = 0; segment < RAY_PACKET_WIDTH; segment++)
        if (doubts >> segment & 1 &&
            trace_hits_facet(slot, trial->mesh.instance, facet, look->eye->at,
                             *segment_end(look->target->body, look->part, segment)))
            hits |= 1U << segment;
    return cross_material(scene, look, slot_facet_material(slot, trial->mesh.instance, facet),
                          hits);
}

SIMD_INLINE void try_facet(const struct scene *scene, struct trial *trial, uint32_t facet)
{
    static const f32x4_mask blocker_places[ALL_SEGMENTS + 1] = {
        {0, 0, 0, 0},  {-1, 0, 0, 0},  {0, -1, 0, 0},  {-1, -1, 0, 0},
        {0, 0, -1, 0}, {-1, 0, -1, 0}, {0, -1, -1, 0}, {-1, -1, -1, -1}};
    struct facet_planes planes = facet_load(trial->blocks, facet);
    struct verdict verdict = ray_packet_against(&trial->ray_packet, &planes);
    unsigned hits = verdict.hits, doubts = trial->open & ~(verdict.hits | verdict.misses);
    if (__builtin_expect((doubts | (hits & trial->examined)) != 0, 0))
        hits = examine_facet(scene, trial, facet, hits, doubts);
    trial->open &= ~hits;
    trial->blockers ^= (trial->blockers ^ (int32_t)facet) & blocker_places[hits];
}

SIMD_FUNCTION static void try_facets(const struct scene *scene, struct trial *trials,
                                     const struct queue *facets)
{
    const uint32_t *owners = facets->owners.items, *items = facets->items.items;
    size_t count = facets->count;
    for (size_t i = 0; i < count; i++) {
        if (i + PREFETCH_AHEAD < count)
            facet_prefetch(trials[owners[i + PREFETCH_AHEAD]].blocks, items[i + PREFETCH_AHEAD]);
        try_facet(scene, &trials[owners[i]], items[i]);
    }
}

static inline bool trial_has_sole_blocker(const struct trial *trial)
{
    return trial->blockers[RAY_PACKET_WIDTH] != -1;
}

/* For a trial that has no line left open. */
static inline void entry_set_blockers(struct cache_entry *entry, const struct trial *trial)
{
    memcpy(entry->facets, &trial->blockers, RAY_PACKET_WIDTH * sizeof *entry->facets);
    entry->state = CACHED_BLOCKED;
    entry->count = trial_has_sole_blocker(trial) ? 1 : RAY_PACKET_WIDTH;
    if (trial_has_sole_blocker(trial))
        entry->facets[0] = (uint32_t)trial->blockers[RAY_PACKET_WIDTH];
}
