#include "daemon/services.h"

#include "daemon/log.h"
#include "daemon/platform.h"
#include "engine/level/cooked.h"
#include "files/recording/writer.h"
#include "system/job_thread.h"
#include "system/pool.h"

#include <sodium.h>
#include <uv.h>

uint64_t wall_clock_us(void)
{
    uv_timeval64_t now = {0};
    uv_gettimeofday(&now);
    return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_usec;
}

static uint64_t read_wall_us(void *context)
{
    (void)context;
    return wall_clock_us();
}

static uint64_t read_steady_ns(void *context)
{
    (void)context;
    return uv_hrtime();
}

static void write_log(void *context, enum engine_log_level level, const char *message)
{
    const struct world_services *services = context;
    log_write(level == ENGINE_LOG_INFO ? LOG_LEVEL_INFO : LOG_LEVEL_WARNING, services->world, "%s",
              message);
}

static struct model *load_level(void *context, const char *name, struct error *error)
{
    const struct world_services *services = context;
    if (!is_given(services->shared.settings->levels)) {
        error_format(error, "the daemon has no folder of levels; set `levels` in its config");
        return NULL;
    }
    struct arena arena = {0};
    const char *path =
        arena_format(&arena, "%s/%s" COOKED_EXTENSION, services->shared.settings->levels, name);
    struct model *model = level_cache_load(services->shared.levels, services, path, error);
    arena_free(&arena);
    return model;
}

static struct recording_sink *start_recording(const char *folder, const char *world,
                                              struct error *error)
{
    char stamp[32];
    struct tm calendar = platform_utc(time(NULL));
    strftime(stamp, sizeof stamp, "%Y%m%dT%H%M%SZ", &calendar);
    /* Another daemon may share the folder, and start a world of this name in this second. */
    struct arena arena = {0};
    const char *path = arena_format(&arena, "%s/%s-%s-%08x.prec", folder, world, stamp,
                                    (unsigned)randombytes_random());
    struct recording_sink *sink = writer_open(path, 0, error);
    if (sink)
        log_info(world, "recording to %s", path);
    arena_free(&arena);
    return sink;
}

void world_services_start(struct world_services *services, const char *world,
                          struct shared_services shared, void (*mesh_built)(void *context),
                          void *context)
{
    const struct daemon_settings *settings = shared.settings;
    *services = (struct world_services){.world = world, .shared = shared};
    services->lent = (struct engine_services){.levels = {load_level, services},
                                              .steady_ns = read_steady_ns,
                                              .wall_us = read_wall_us,
                                              .log = write_log,
                                              .context = services};
    services->lent.background = job_thread_create(mesh_built, context);
    if (settings->threads > 1)
        services->lent.workers = pool_create(settings->threads);
    if (is_given(settings->record))
        services->lent.recording =
            start_recording(settings->record, world, &services->recording_error);
}

void world_services_stop(struct world_services *services)
{
    struct error error;
    job_thread_destroy(services->lent.background);
    pool_destroy(services->lent.workers);
    if (!writer_close(services->lent.recording, &error))
        log_warning(services->world, "recording: %s", error.message);
    if (services->shared.levels)
        level_cache_leave(services->shared.levels, services);
}
