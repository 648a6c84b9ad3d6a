#include "engine/placements.h"

#include "engine/results.h"
#include "sim/world/mesh_updates.h"

#include <inttypes.h>

enum {
    NOTED_RELEASE = 1,
    NOTED_UPLOAD = 2
};

void placements_note(struct engine *engine, uint64_t id, bool released)
{
    uint32_t old = id_map_find(&engine->noted_meshes, id);
    uint32_t earlier_release = old != NO_INDEX ? old & NOTED_RELEASE : 0;
    id_map_put(&engine->noted_meshes, id,
               released ? NOTED_RELEASE : earlier_release | NOTED_UPLOAD);
}

/* `model` is NULL for a release. */
static void add_update(struct engine *engine, uint64_t id, struct model *model)
{
    struct field field = {"id", FIELD_IDS, 1, .ids = arena_copy(&engine->arena, &id, 1, sizeof id)};
    array_push(&engine->items,
               (struct item){MESH_UPDATE_VERB, arena_copy(&engine->arena, &field, 1, sizeof field),
                             1, .model = model});
}

/* Fills `placed` with the ids that occluders follow. True if one of them waits for its mesh. */
static bool list_placed_ids(const struct sim *sim, struct id_map *placed)
{
    placement_array placements = {0};
    sim_placements(sim, &placements);
    bool waiting = false;
    array_for(placement, &placements) {
        waiting |= !placement->model;
        if (placement->mesh_id != 0)
            id_map_put(placed, placement->mesh_id, 0);
    }
    array_free(&placements);
    return waiting;
}

void placements_add_updates(struct engine *engine)
{
    struct id_map *noted = &engine->noted_meshes, placed = {0};
    if (noted->count == 0)
        return;
    /* A missing mesh is also known by its hash, so it may come under any id. */
    bool wants_all = list_placed_ids(engine->sim, &placed);
    for (size_t i = 0; i < noted->capacity; i++) {
        uint64_t id = noted->entries[i].id;
        uint32_t what = id != 0 ? noted->entries[i].index : 0;
        bool is_placed = id_map_find(&placed, id) != NO_INDEX;
        if (what & NOTED_RELEASE && is_placed)
            add_update(engine, id, NULL);
        bool wanted = what & NOTED_UPLOAD && (wants_all || (is_placed && !(what & NOTED_RELEASE)));
        struct model *model = wanted ? meshes_await(engine->meshes, id) : NULL;
        if (model)
            add_update(engine, id, model);
    }
    id_map_free(&placed);
    id_map_free(noted);
}

/* A game may number its meshes afresh in each run. That is taken to be so if every saved mesh is
 * here, and none of the saved ids holds anything new. */
static bool is_renumbered(struct engine *engine, const placement_array *placements)
{
    struct model_index saved = {0};
    bool renumbered = true;
    array_for(placement, placements) {
        renumbered = renumbered && placement->model;
        if (placement->model)
            model_index_add(&saved, placement->model);
    }
    array_for(placement, placements) {
        const struct model *present = meshes_await(engine->meshes, placement->mesh_id);
        renumbered = renumbered && (!present || model_index_find(&saved, model_hash(present)));
    }
    model_index_free(&saved);
    return renumbered;
}

/* The occluders that differ from the checkpoint in one way. */
struct differing {
    size_t count;
    struct mesh_placement first;
};

static void count_differing(struct differing *differing, const struct mesh_placement *placement)
{
    if (differing->count++ == 0)
        differing->first = *placement;
}

static void warn_of(struct engine *engine, const struct differing *differing, const char *what)
{
    if (differing->count == 0)
        return;
    struct arena *arena = &engine->arena;
    uint64_t id = differing->first.mesh_id;
    const char *mesh = id != 0 ? arena_format(arena, "mesh %" PRIu64, id) : "the mesh";
    const char *others =
        differing->count > 1 ? arena_format(arena, "; so for %zu more", differing->count - 1) : "";
    results_warn(engine, "restore",
                 arena_format(arena, "%s of %s %" PRIu64 " %s%s", mesh,
                              differing->first.is_tile ? "tile" : "occluder",
                              differing->first.occluder, what, others));
}

static bool same_mesh(const struct model *a, const struct model *b)
{
    return a && b && memcmp(model_hash(a), model_hash(b), MODEL_HASH_BYTES) == 0;
}

void placements_reconcile(struct engine *engine, bool from_this_match)
{
    placement_array placements = {0};
    sim_placements(engine->sim, &placements);
    bool renumbered = !from_this_match && is_renumbered(engine, &placements);
    struct differing changed = {0}, missing = {0};
    engine->items.count = 0;
    array_for(placement, &placements) {
        struct model *present = meshes_await(engine->meshes, placement->mesh_id);
        if (same_mesh(present, placement->model))
            continue;
        if (present && !renumbered)
            count_differing(&changed, placement);
        else if (!placement->model)
            count_differing(&missing, placement);
        /* A mesh that was found only by its hash no longer follows its old id. */
        if (present || placement->model)
            add_update(engine, placement->mesh_id, renumbered ? NULL : present);
    }
    sim_update_meshes(engine->sim, &(struct frame){0, engine->items.items, engine->items.count});
    warn_of(engine, &changed, "has changed since the checkpoint, and is taken as it is now");
    warn_of(engine, &missing, "has not been uploaded, and blocks nothing until it is");
    array_free(&placements);
    id_map_free(&engine->noted_meshes);
}
