#include "daemon/daemon.h"

#include "daemon/dispatch.h"
#include "daemon/hosted.h"
#include "daemon/log.h"
#include "daemon/peer.h"
#include "net/http/monitor.h"

#include <sodium.h>
#include <stdlib.h>

enum {
    TICK_MS = 100,
    /* By now every world has been abandoned, so one that is left is stuck on the disk or in a
     * build. */
    STOP_DEADLINE_MS = 1700,
    /* Each tick allows one more line about a refused peer, up to this many. */
    LOG_BURST = 20
};

static void on_tick(uv_timer_t *timer)
{
    struct daemon *daemon = timer->data;
    if (daemon->stopping && uv_now(daemon->loop) - daemon->stopping_since_ms >= STOP_DEADLINE_MS) {
        log_warning(NULL, "stopping without waiting for %zu worlds", daemon->worlds.count);
        _Exit(EXIT_SUCCESS);
    }
    daemon->log_tokens += daemon->log_tokens < LOG_BURST;
    /* Backwards, since a peer's tick may remove it. */
    for (size_t i = daemon->peers.count; i-- > 0;)
        dispatch_tick(daemon->peers.items[i]);
    array_for(world, &daemon->worlds)
        hosted_tick(*world);
}

static void on_connection(uv_stream_t *listener, int status)
{
    struct daemon *daemon = listener->data;
    if (status == 0)
        dispatch_accept(daemon);
    else if (peer_may_log(daemon))
        log_warning(NULL, "cannot accept a connection: %s", uv_strerror(status));
}

static struct world_metrics measure_world(struct hosted_world *world)
{
    struct runner_status status = runner_status(world->runner);
    return (struct world_metrics){.name = world->name,
                                  .has_host = world->host != NULL,
                                  .last = status.engine.last,
                                  .queued_frames = status.requests,
                                  .clients = world->clients->collected.client_count,
                                  .steps = status.engine.steps,
                                  .rays = status.engine.rays,
                                  .events = status.engine.events,
                                  .refused_items = status.engine.refused_items};
}

static void collect_metrics(void *context, struct metrics *metrics)
{
    struct daemon *daemon = context;
    array_for(world, &daemon->worlds)
        if (!(*world)->ending)
            array_push(&metrics->worlds, measure_world(*world));
    metrics->host_link = daemon->counters;
    metrics->client_link = *client_link_counters(daemon->clients);
}

struct daemon *daemon_create(uv_loop_t *loop, struct daemon_config *config,
                             const struct link_keys *keys)
{
    struct daemon *daemon = memory_alloc(1, sizeof *daemon);
    *daemon = (struct daemon){.loop = loop,
                              .config = shared_config_create(config),
                              .keys = *keys,
                              .log_tokens = LOG_BURST};
    daemon->first_config = shared_config_retain(daemon->config);
    daemon->levels = level_cache_create();
    uv_timer_init(loop, &daemon->tick);
    daemon->tick.data = daemon;
    uv_timer_start(&daemon->tick, on_tick, TICK_MS, TICK_MS);
    return daemon;
}

bool daemon_listen(struct daemon *daemon, struct daemon_addresses *addresses, struct error *error)
{
    const struct daemon_config *config = &daemon->config->values;
    const struct daemon_settings *settings = &config->settings;
    if (!socket_listen(daemon->loop, settings->host_listen, on_connection, &daemon->listener,
                       daemon->address, error))
        return error_prefix(error, "host_listen: ");
    daemon->listener.handle.data = daemon;
    struct client_link_options clients = {.address = settings->client_listen,
                                          .keys = &daemon->keys,
                                          .limits = &config->client_limits};
    daemon->clients = client_link_start(daemon->loop, &clients, error);
    if (!daemon->clients)
        return error_prefix(error, "client_listen: ");
    daemon->monitor =
        monitor_start(daemon->loop, settings->http_listen, collect_metrics, daemon, error);
    if (!daemon->monitor)
        return error_prefix(error, "http_listen: ");
    *addresses = (struct daemon_addresses){daemon->address, client_link_address(daemon->clients),
                                           monitor_address(daemon->monitor)};
    return true;
}

static bool differ(const char *a, const char *b)
{
    return strcmp(a ? a : "", b ? b : "") != 0;
}

static void warn_of_fixed(const struct daemon_settings *first, const struct daemon_settings *now)
{
    const struct {
        const char *key;
        bool changed;
    } fixed[] = {
        {"host_listen", differ(first->host_listen, now->host_listen)},
        {"client_listen", differ(first->client_listen, now->client_listen)},
        {"http_listen", differ(first->http_listen, now->http_listen)},
        {"secret_file", differ(first->secret_file, now->secret_file)},
        {"log_format", first->log_format != now->log_format},
    };
    for (size_t i = 0; i < COUNT_OF(fixed); i++)
        if (fixed[i].changed)
            log_warning(NULL, "%s changes only when the daemon restarts", fixed[i].key);
}

void daemon_reload(struct daemon *daemon, struct daemon_config *config)
{
    warn_of_fixed(&daemon->first_config->values.settings, &config->settings);
    shared_config_release(daemon->config);
    daemon->config = shared_config_create(config);
    client_link_set_limits(daemon->clients, &daemon->config->values.client_limits);
}

void daemon_stop(struct daemon *daemon)
{
    daemon->stopping = true;
    daemon->stopping_since_ms = uv_now(daemon->loop);
    socket_stop(&daemon->listener);
    monitor_stop(daemon->monitor);
    while (daemon->peers.count > 0)
        peer_say_goodbye(daemon->peers.items[daemon->peers.count - 1], CAUSE(UNAVAILABLE),
                         "the daemon is stopping");
    array_for(world, &daemon->worlds)
        hosted_end(*world, (*world)->ending, "the daemon is stopping");
    hosted_finish_stopping(daemon);
}

void daemon_free(struct daemon *daemon)
{
    shared_config_release(daemon->config);
    shared_config_release(daemon->first_config);
    level_cache_destroy(daemon->levels);
    array_free(&daemon->peers);
    array_free(&daemon->worlds);
    link_arena_free(&daemon->arena);
    sodium_memzero(&daemon->keys, sizeof daemon->keys);
    memory_free(daemon);
}
