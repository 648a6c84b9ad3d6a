#include "daemon/hosted.h"

#include "daemon/log.h"
#include "daemon/pace.h"
#include "daemon/peer.h"

#include <sodium.h>

enum {
    /* How long an ending world may work on before its step is abandoned. A host that has left may
     * still want its last frames recorded. */
    FINISHING_MS = 10000,
    STOPPING_MS = 1000
};

struct hosted_world *hosted_find(const struct daemon *daemon, const char *name)
{
    array_for(world, &daemon->worlds)
        if (!(*world)->ending && strcmp((*world)->name, name) == 0)
            return *world;
    return NULL;
}

static bool host_takes(const struct hosted_world *world, enum output_kind kind)
{
    if (kind == OUTPUT_CHECKPOINT)
        return world->host_has_parts;
    return world->host && !(kind == OUTPUT_RELAY && world->pace == HOST_BEHIND);
}

static void on_output(void *context, const struct output *output)
{
    struct hosted_world *world = context;
    if (output->kind == OUTPUT_ANSWER) {
        peer_deliver_answer(world->daemon, output->number, output->packet);
        return;
    }
    if (output->kind == OUTPUT_RESULT)
        resend_buffer_add(&world->resend_buffer, output->packet, output->number);
    if (output->kind == OUTPUT_CHECKPOINT && output->number == 1)
        world->host_has_parts = world->host != NULL;
    if (host_takes(world, output->kind)) {
        stream_send(world->host->stream, output->packet);
        pace_update(world);
    }
}

static void on_clients_waiting(void *context)
{
    struct hosted_world *world = context;
    runner_wake(world->runner);
}

static void hosted_free(struct hosted_world *world)
{
    client_link_detach(world->daemon->clients, world->clients);
    resend_buffer_free(&world->resend_buffer);
    shared_config_release(world->config);
    memory_free(world);
}

static void report_failure(struct hosted_world *world)
{
    char why[128];
    snprintf(why, sizeof why,
             "the world ran out of memory (limits.memory_mib is %u), and has ended",
             world->config->values.limits.memory_mib);
    log_error(world->name, "%s", why);
    world->daemon->counters.failed_worlds++;
    world->ending = true;
    if (world->host)
        peer_say_goodbye(world->host, CAUSE(UNAVAILABLE), why);
}

static void on_ended(void *context, bool failed)
{
    struct hosted_world *world = context;
    struct daemon *daemon = world->daemon;
    if (failed && !world->ending)
        report_failure(world);
    else if (failed)
        log_warning(world->name, "ended in the middle of its work");
    if (world->host)
        peer_close(world->host);
    array_keep(&daemon->worlds, other, *other != world);
    hosted_free(world);
    hosted_finish_stopping(daemon);
}

struct hosted_world *hosted_create(struct daemon *daemon, const HostLink__Login *login,
                                   const struct world_options *options)
{
    struct hosted_world *world = memory_alloc(1, sizeof *world);
    *world = (struct hosted_world){
        .daemon = daemon, .options = *options, .config = shared_config_retain(daemon->config)};
    snprintf(world->name, sizeof world->name, "%s", login->world);
    memcpy(world->match, login->match.data, sizeof world->match);
    memcpy(world->resume_key, login->resume_key.data, sizeof world->resume_key);
    randombytes_buf(&world->instance, sizeof world->instance);
    world->instance |= 1;

    world->clients =
        client_link_attach(daemon->clients, &(struct mailbox_options){world->name, world->match,
                                                                      on_clients_waiting, world});
    const struct daemon_config *config = &world->config->values;
    struct engine_setup setup = {.name = world->name,
                                 .options = *options,
                                 .limits = {config->limits.message_bytes, config->limits.meshes,
                                            config->limits.upload_bytes, config->limits.memory_mib},
                                 .world_limits = &config->world_limits,
                                 .definitions = config->definitions,
                                 .definition_count = config->definition_count,
                                 .match = world->match,
                                 .client_limits = &config->client_limits,
                                 .services.clients = &world->clients->transport};
    world->runner = runner_start(daemon->loop, &setup,
                                 (struct shared_services){&config->settings, daemon->levels},
                                 &(struct runner_handler){on_output, on_ended, world});
    if (!world->runner) {
        hosted_free(world);
        return NULL;
    }
    array_push(&daemon->worlds, world);
    log_info(world->name, "created, in %s coordinates", coordinates_names[options->coordinates]);
    return world;
}

void hosted_end(struct hosted_world *world, bool do_requests, const char *why)
{
    if (!world->ending)
        log_info(world->name, "ending: %s", why);
    bool may_linger = do_requests && !world->daemon->stopping;
    world->abandon_ms = uv_now(world->daemon->loop) + (may_linger ? FINISHING_MS : STOPPING_MS);
    world->ending = true;
    runner_finish(world->runner, do_requests);
}

void hosted_tick(struct hosted_world *world)
{
    struct daemon *daemon = world->daemon;
    if (world->ending && uv_now(daemon->loop) >= world->abandon_ms)
        runner_abandon(world->runner);
    int64_t hostless_us = (int64_t)(uv_now(daemon->loop) - world->hostless_since_ms) * 1000;
    if (world->host || world->ending || hostless_us < daemon_limits(daemon)->hostless_us)
        return;
    daemon->counters.expired_worlds++;
    hosted_end(world, false, "its host did not return within limits.hostless_s");
}

void hosted_finish_stopping(struct daemon *daemon)
{
    if (!daemon->stopping || daemon->worlds.count > 0)
        return;
    uv_close((uv_handle_t *)&daemon->tick, NULL);
    if (daemon->clients)
        client_link_stop(daemon->clients);
    daemon->clients = NULL;
}
