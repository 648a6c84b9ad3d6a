#include "engine/meshes.h"

#include "base/id_map.h"
#include "engine/upload.h"

#include <inttypes.h>

struct mesh_build {
    struct background_job job; /* first, so that a pointer to it is a pointer to this */
    struct mesh_build *next;
    const struct meshes_options *options;
    uint64_t id;
    size_t bytes;
    atomic_bool cancelled;
    /* These belong to the job until it is done. */
    struct upload upload;
    struct model *model;
    struct error error;
};

struct mesh_slot {
    uint64_t id;
    struct mesh_build *build; /* until its outcome is taken, when the model moves to the slot */
    struct model *model;
};

struct meshes {
    struct meshes_options options;
    ARRAY(struct mesh_slot) list;
    struct id_map by_id;
    struct upload arriving;
    /* The builds whose outcomes have not been taken, oldest first. */
    struct mesh_build *first, *last;
    size_t building, building_bytes;
};

static void run_build(struct background_job *job)
{
    struct mesh_build *build = (struct mesh_build *)job;
    if (!build->cancelled)
        build->model = upload_build(&build->upload, build->options->coordinates,
                                    &build->options->levels, &build->error);
}

static void wait_for(struct meshes *meshes, struct mesh_build *build)
{
    if (!build->job.done)
        meshes->options.background->wait(meshes->options.background, &build->job);
}

struct meshes *meshes_create(const struct meshes_options *options)
{
    struct meshes *meshes = memory_alloc(1, sizeof *meshes);
    meshes->options = *options;
    return meshes;
}

void meshes_destroy(struct meshes *meshes)
{
    for (struct mesh_build *build = meshes->first; build; build = build->next)
        build->cancelled = true;
    for (struct mesh_build *build = meshes->first, *next; build; build = next) {
        next = build->next;
        wait_for(meshes, build);
        upload_free(&build->upload);
        model_release(build->model);
        memory_free(build);
    }
    array_for(mesh, &meshes->list)
        model_release(mesh->model);
    array_free(&meshes->list);
    id_map_free(&meshes->by_id);
    upload_free(&meshes->arriving);
    memory_free(meshes);
}

static struct mesh_slot *find(struct meshes *meshes, uint64_t id)
{
    uint32_t index = id != 0 ? id_map_find(&meshes->by_id, id) : NO_INDEX;
    return index != NO_INDEX ? &meshes->list.items[index] : NULL;
}

static void release(struct meshes *meshes, struct mesh_slot *mesh)
{
    uint64_t id = mesh->id;
    model_release(mesh->model);
    *mesh = meshes->list.items[--meshes->list.count];
    id_map_put(&meshes->by_id, mesh->id, (uint32_t)(mesh - meshes->list.items));
    id_map_remove(&meshes->by_id, id);
}

static bool queue_build(struct meshes *meshes, uint64_t id)
{
    struct background *background = meshes->options.background;
    struct mesh_build *build = memory_alloc(1, sizeof *build);
    *build = (struct mesh_build){.job.run = run_build,
                                 .options = &meshes->options,
                                 .id = id,
                                 .bytes = meshes->arriving.bytes,
                                 .upload = meshes->arriving};
    if (!background) {
        run_build(&build->job);
        build->job.done = true;
    } else if (!background->start(background, &build->job)) {
        memory_free(build);
        return false;
    }
    meshes->arriving = (struct upload){0};
    *(meshes->first ? &meshes->last->next : &meshes->first) = build;
    meshes->last = build;
    meshes->building++;
    meshes->building_bytes += build->bytes;
    id_map_put(&meshes->by_id, id, (uint32_t)meshes->list.count);
    array_push(&meshes->list, (struct mesh_slot){.id = id, .build = build});
    return true;
}

static bool start_build(struct meshes *meshes, uint64_t id, struct error *error)
{
    const struct meshes_options *options = &meshes->options;
    if (id == 0)
        return error_set(error, "its id must not be 0");
    if (meshes->building_bytes + meshes->arriving.bytes > options->most_bytes)
        return error_set(error,
                         "its %zu bytes, with %zu that wait to be built, pass "
                         "limits.upload_bytes (%zu)",
                         meshes->arriving.bytes, meshes->building_bytes, options->most_bytes);
    if (meshes->list.count >= options->most_meshes || meshes->building >= options->most_meshes)
        return error_set(error, "the world is at limits.meshes (%zu)", options->most_meshes);
    return queue_build(meshes, id) ||
           error_set(error, "the system granted no thread to build it on");
}

bool meshes_take(struct meshes *meshes, const HostLink__MeshPart *part, struct error *error)
{
    upload_add(&meshes->arriving, part, meshes->options.most_bytes);
    if (part->more)
        return true;
    /* The old mesh goes even if this upload fails, so that no frame places it for the new one. */
    struct mesh_slot *old = find(meshes, part->mesh);
    if (old)
        release(meshes, old);
    bool taken = part->kind == HOST_LINK__MESH_KIND__MESH_KIND_RELEASE
                     ? old || error_set(error, "there is none with this id to release")
                     : start_build(meshes, part->mesh, error);
    meshes_abandon(meshes);
    return taken || error_prefix(error, "mesh %" PRIu64 ": ", part->mesh);
}

void meshes_abandon(struct meshes *meshes)
{
    upload_free(&meshes->arriving);
}

static struct model *await(struct meshes *meshes, const struct mesh_slot *mesh)
{
    if (!mesh->build)
        return mesh->model;
    wait_for(meshes, mesh->build);
    return mesh->build->model;
}

struct model *meshes_await(struct meshes *meshes, uint64_t id)
{
    const struct mesh_slot *mesh = find(meshes, id);
    return mesh ? await(meshes, mesh) : NULL;
}

void meshes_await_all(struct meshes *meshes, model_array *models)
{
    array_for(mesh, &meshes->list) {
        struct model *model = await(meshes, mesh);
        if (model)
            array_push(models, model);
    }
}

bool meshes_next_outcome(struct meshes *meshes, struct mesh_outcome *outcome)
{
    struct mesh_build *build = meshes->first;
    if (!build || !build->job.done)
        return false;
    meshes->first = build->next;
    meshes->building--;
    meshes->building_bytes -= build->bytes;
    *outcome = (struct mesh_outcome){build->id, build->model != NULL, build->error};
    if (!outcome->built)
        error_format_prefix(&outcome->error, "mesh %" PRIu64 ": ", build->id);

    struct mesh_slot *mesh = find(meshes, build->id);
    if (!mesh || mesh->build != build)
        model_release(build->model); /* released or replaced meanwhile */
    else if (build->model)
        *mesh = (struct mesh_slot){.id = build->id, .model = build->model};
    else
        release(meshes, mesh);
    memory_free(build);
    return true;
}

size_t meshes_building(const struct meshes *meshes)
{
    return meshes->building;
}
