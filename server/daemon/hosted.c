#include "daemon/hosted.h"

#include "daemon/log.h"
#include "daemon/pace.h"
#include "daemon/peer.h"
#include "daemon/services.h"

#include <sodium.h>

struct hosted_world *hosted_find(const struct daemon *daemon, const char *name)
{
    array_for(world, &daemon->worlds)
        if (!(*world)->ending && strcmp((*world)->name, name) == 0)
            return *world;
    return NULL;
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
    if (world->host) {
        stream_send(world->host->stream, output->packet);
        pace_update(world);
    }
}

static void send_relayed(struct stream *stream, const struct client_report *report,
                         struct arena *arena)
{
    HostLink__Relay relay = HOST_LINK__RELAY__INIT;
    relay.n_clients = relay.n_packets = report->relayed_count;
    relay.clients = arena_alloc(arena, relay.n_clients, sizeof *relay.clients);
    relay.packets = arena_alloc(arena, relay.n_packets, sizeof *relay.packets);
    for (size_t i = 0; i < report->relayed_count; i++) {
        relay.clients[i] = report->relayed[i].client;
        relay.packets[i] = binary(report->relayed[i].bytes, report->relayed[i].size);
    }
    stream_respond(stream, RESPONSE(RELAY, relay, &relay));
}

static void send_progress(struct stream *stream, const struct client_report *report,
                          struct arena *arena)
{
    HostLink__Progress progress = HOST_LINK__PROGRESS__INIT;
    progress.sequence = report->mark;
    progress.time_us = report->time_us;
    progress.n_clients = progress.n_reached = report->progress_count;
    progress.clients = arena_alloc(arena, progress.n_clients, sizeof *progress.clients);
    progress.reached = arena_alloc(arena, progress.n_reached, sizeof *progress.reached);
    for (size_t i = 0; i < report->progress_count; i++) {
        progress.clients[i] = report->progress[i].client;
        progress.reached[i] = report->progress[i].sequence;
    }
    stream_respond(stream, RESPONSE(PROGRESS, progress, &progress));
}

static void on_report(void *context, const struct client_report *report)
{
    struct hosted_world *world = context;
    /* The frame's result was made first, but its wake-up may be the later one. */
    runner_deliver(world->runner);
    if (!world->host)
        return;
    struct arena arena = {0};
    if (report->relayed_count > 0 && world->pace != HOST_BEHIND)
        send_relayed(world->host->stream, report, &arena);
    if (report->mark != 0)
        send_progress(world->host->stream, report, &arena);
    arena_free(&arena);
}

static void on_clients_waiting(void *context)
{
    struct hosted_world *world = context;
    runner_wake(world->runner);
}

static void hosted_free(struct hosted_world *world)
{
    client_world_detach(world->clients);
    resend_buffer_free(&world->resend_buffer);
    shared_config_release(world->config);
    memory_free(world);
}

static void on_ended(void *context)
{
    struct hosted_world *world = context;
    struct daemon *daemon = world->daemon;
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

    struct client_world_options clients = {.name = world->name,
                                           .match = world->match,
                                           .epoch = wall_clock_us(),
                                           .report = on_report,
                                           .wake = on_clients_waiting,
                                           .context = world};
    world->clients = client_world_attach(daemon->clients, &clients);
    const struct daemon_config *config = &world->config->values;
    struct engine_setup setup = {.name = world->name,
                                 .options = *options,
                                 .limits = {config->limits.message_bytes, config->limits.meshes,
                                            config->limits.upload_bytes},
                                 .world_limits = &config->world_limits,
                                 .definitions = config->definitions,
                                 .definition_count = config->definition_count,
                                 .clients = world->clients,
                                 .epoch = clients.epoch};
    world->runner = runner_start(daemon->loop, &setup, &config->settings,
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
    world->ending = true;
    runner_finish(world->runner, do_requests);
}

void hosted_tick(struct hosted_world *world)
{
    struct daemon *daemon = world->daemon;
    int64_t hostless_us = (int64_t)(uv_now(daemon->loop) - world->hostless_since_ms) * 1000;
    if (world->host || world->ending || hostless_us < daemon_limits(daemon)->hostless_us)
        return;
    daemon->counters.expired_worlds++;
    hosted_end(world, false, "its host did not return within limits.hostless_s");
}

void hosted_finish_stopping(struct daemon *daemon)
{
    if (!daemon->stopping || daemon->worlds.count > 0 || !daemon->clients)
        return;
    client_link_stop(daemon->clients);
    daemon->clients = NULL;
}
