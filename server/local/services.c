#include "local/services.h"

#include "client_lib/src/host/platform.h"
#include "engine/level/cooked.h"
#include "proto/client_link/token.h"
#include "system/file_reading.h"
#include "system/job_thread.h"
#include "system/pool.h"

static uint64_t read_steady_ns(void *context)
{
    (void)context;
    return (uint64_t)percept_clock_us() * 1000;
}

static uint64_t read_wall_us(void *context)
{
    (void)context;
    return token_stamp(0);
}

static struct model *load_level(void *context, const char *name, struct error *error)
{
    const struct local_services *services = context;
    if (!services->levels || !services->levels[0]) {
        error_format(error, "the world has no folder of levels; set the option `levels`");
        return NULL;
    }
    struct arena arena = {0};
    const char *path = arena_format(&arena, "%s/%s" COOKED_EXTENSION, services->levels, name);
    byte_array bytes = {0};
    struct level level = {0};
    uint8_t hash[MODEL_HASH_BYTES];
    bool read = file_read(path, COOKED_MAX_BYTES, &bytes, error) &&
                (cooked_decode(bytes.items, bytes.count, &level, hash, error) ||
                 error_prefix(error, "%s: ", path));
    array_free(&bytes);
    arena_free(&arena);
    return read ? model_build(&level, hash) : NULL;
}

void local_services_start(struct local_services *services, const struct process_options *options,
                          const percept_jobs *jobs)
{
    services->levels = options->levels;
    services->lent = (struct engine_services){
        .levels = {load_level, services}, .steady_ns = read_steady_ns, .wall_us = read_wall_us};
    if (jobs->run)
        services->lent.workers = lent_jobs_init(&services->jobs, jobs);
    else if (options->threads > 1)
        services->lent.workers = services->pool = pool_create(options->threads);
    /* Every poll serves the engine, so nothing needs waking when a mesh is done. */
    if (options->threads > 1)
        services->lent.background = job_thread_create(NULL, NULL);
}

void local_services_stop(struct local_services *services)
{
    job_thread_destroy(services->lent.background);
    pool_destroy(services->pool);
}
