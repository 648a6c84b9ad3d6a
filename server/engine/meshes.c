#include "engine/meshes.h"

#include "base/id_map.h"
#include "engine/upload.h"

#include <inttypes.h>
#include <uv.h>

struct build {
    struct build *next;
    uint64_t id;
    size_t bytes;
    /* The builder's until `done`. */
    struct upload upload;
    struct model *model;
    struct error error;
    bool done;
};

struct mesh {
    uint64_t id;
    struct build *build; /* until its outcome is taken; the model is then the mesh's */
    struct model *model;
};

struct meshes {
    struct meshes_options options;
    ARRAY(struct mesh) list;
    struct id_map by_id;
    struct upload arriving;
    size_t building, building_bytes;

    uv_thread_t builder;
    bool has_builder;
    /* The lock guards what follows, and each build's `next` and `done`. */
    uv_mutex_t lock;
    uv_cond_t changed;
    struct build *first, *last, *unstarted;
    bool stopping;
};

static void run_builder(void *argument)
{
    struct meshes *meshes = argument;
    const struct meshes_options *options = &meshes->options;
    uv_mutex_lock(&meshes->lock);
    while (!meshes->stopping) {
        struct build *build = meshes->unstarted;
        if (!build) {
            uv_cond_wait(&meshes->changed, &meshes->lock);
            continue;
        }
        meshes->unstarted = build->next;
        uv_mutex_unlock(&meshes->lock);
        build->model =
            upload_build(&build->upload, options->coordinates, options->folder, &build->error);
        uv_mutex_lock(&meshes->lock);
        build->done = true;
        uv_cond_broadcast(&meshes->changed);
        options->wake(options->context);
    }
    uv_mutex_unlock(&meshes->lock);
}

struct meshes *meshes_create(const struct meshes_options *options)
{
    struct meshes *meshes = memory_alloc(1, sizeof *meshes);
    meshes->options = *options;
    if (uv_mutex_init(&meshes->lock) || uv_cond_init(&meshes->changed))
        abort();
    return meshes;
}

void meshes_destroy(struct meshes *meshes)
{
    uv_mutex_lock(&meshes->lock);
    meshes->stopping = true;
    uv_cond_broadcast(&meshes->changed);
    uv_mutex_unlock(&meshes->lock);
    if (meshes->has_builder)
        uv_thread_join(&meshes->builder);

    for (struct build *build = meshes->first, *next; build; build = next) {
        next = build->next;
        upload_free(&build->upload);
        model_release(build->model);
        memory_free(build);
    }
    array_for(mesh, &meshes->list)
        model_release(mesh->model);
    array_free(&meshes->list);
    id_map_free(&meshes->by_id);
    upload_free(&meshes->arriving);
    uv_cond_destroy(&meshes->changed);
    uv_mutex_destroy(&meshes->lock);
    memory_free(meshes);
}

static struct mesh *find(struct meshes *meshes, uint64_t id)
{
    uint32_t index = id != 0 ? id_map_find(&meshes->by_id, id) : NO_INDEX;
    return index != NO_INDEX ? &meshes->list.items[index] : NULL;
}

static void release(struct meshes *meshes, struct mesh *mesh)
{
    uint64_t id = mesh->id;
    model_release(mesh->model);
    *mesh = meshes->list.items[--meshes->list.count];
    id_map_put(&meshes->by_id, mesh->id, (uint32_t)(mesh - meshes->list.items));
    id_map_remove(&meshes->by_id, id);
}

static void queue_build(struct meshes *meshes, uint64_t id)
{
    struct build *build = memory_alloc(1, sizeof *build);
    *build = (struct build){.id = id, .bytes = meshes->arriving.bytes, .upload = meshes->arriving};
    meshes->arriving = (struct upload){0};
    meshes->building++;
    meshes->building_bytes += build->bytes;
    id_map_put(&meshes->by_id, id, (uint32_t)meshes->list.count);
    array_push(&meshes->list, (struct mesh){.id = id, .build = build});

    uv_mutex_lock(&meshes->lock);
    *(meshes->first ? &meshes->last->next : &meshes->first) = build;
    meshes->last = build;
    if (!meshes->unstarted)
        meshes->unstarted = build;
    uv_cond_broadcast(&meshes->changed);
    uv_mutex_unlock(&meshes->lock);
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
    if (!meshes->has_builder && uv_thread_create(&meshes->builder, run_builder, meshes) != 0)
        return error_set(error, "the system granted no thread to build it on");
    meshes->has_builder = true;
    queue_build(meshes, id);
    return true;
}

bool meshes_take(struct meshes *meshes, const HostLink__MeshPart *part, struct error *error)
{
    upload_add(&meshes->arriving, part, meshes->options.most_bytes);
    if (part->more)
        return true;
    /* Also before an upload that fails, so that no frame places the old mesh for the new. */
    struct mesh *old = find(meshes, part->mesh);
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

static struct model *await(struct meshes *meshes, const struct mesh *mesh)
{
    if (!mesh->build)
        return mesh->model;
    uv_mutex_lock(&meshes->lock);
    while (!mesh->build->done)
        uv_cond_wait(&meshes->changed, &meshes->lock);
    uv_mutex_unlock(&meshes->lock);
    return mesh->build->model;
}

struct model *meshes_await(struct meshes *meshes, uint64_t id)
{
    const struct mesh *mesh = find(meshes, id);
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

static struct build *take_done(struct meshes *meshes)
{
    uv_mutex_lock(&meshes->lock);
    struct build *build = meshes->first && meshes->first->done ? meshes->first : NULL;
    if (build)
        meshes->first = build->next;
    uv_mutex_unlock(&meshes->lock);
    return build;
}

bool meshes_next_outcome(struct meshes *meshes, struct mesh_outcome *outcome)
{
    struct build *build = take_done(meshes);
    if (!build)
        return false;
    meshes->building--;
    meshes->building_bytes -= build->bytes;
    *outcome = (struct mesh_outcome){build->id, build->model != NULL, build->error};
    if (!outcome->built)
        error_format_prefix(&outcome->error, "mesh %" PRIu64 ": ", build->id);

    struct mesh *mesh = find(meshes, build->id);
    if (!mesh || mesh->build != build)
        model_release(build->model); /* released or replaced meanwhile */
    else if (build->model)
        *mesh = (struct mesh){.id = build->id, .model = build->model};
    else
        release(meshes, mesh);
    memory_free(build);
    return true;
}

size_t meshes_building(const struct meshes *meshes)
{
    return meshes->building;
}
