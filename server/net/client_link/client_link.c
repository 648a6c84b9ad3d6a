/* The link's life on the libuv loop, and the worlds that are attached to it. */
#include "net/client_link/state.h"

#include <sodium.h>
#include <stdio.h>

enum {
    TICK_MS = 20, /* for resends and deadlines; nothing else waits for it */
    MESSAGE = 1000
};

uint64_t link_now_ms(const struct client_link *link)
{
    return uv_now(link->loop) + 1;
}

bool link_allows(struct client_link *link, struct token_bucket *token_bucket)
{
    uint64_t now_ms = link_now_ms(link);
    int64_t per_s = link->limits.messages_per_s;
    int64_t earned = (int64_t)lesser((double)(now_ms - token_bucket->checked_ms), 1000) * per_s;
    token_bucket->checked_ms = now_ms;
    if (token_bucket->spent_thousandths > 0)
        token_bucket->spent_thousandths =
            (int64_t)greater(0, token_bucket->spent_thousandths - earned);
    if (token_bucket->spent_thousandths + MESSAGE > per_s * MESSAGE) {
        link->counters.over_rate++;
        return false;
    }
    token_bucket->spent_thousandths += MESSAGE;
    return true;
}

void link_count_packet(struct client_link *link, struct token_bucket *token_bucket, size_t size)
{
    link->counters.packets++;
    link->counters.packet_bytes += size;
    if (token_bucket->spent_thousandths > -PACKET_WINDOW * MESSAGE)
        token_bucket->spent_thousandths -= MESSAGE;
}

static void on_event(void *link, const ENetEvent *event)
{
    connection_take_event(link, event);
}

static void pump_worlds(struct client_link *link)
{
    for (size_t i = 0; i < link->worlds.count; i++)
        recipients_pump(link->worlds.items[i]);
}

static void on_tick(uv_timer_t *tick)
{
    struct client_link *link = tick->data;
    port_receive(&link->port, on_event, link);
    connections_sweep(link);
    pump_worlds(link);
    port_flush(&link->port);
    if (link->counters.connections == 0 && link->counters.clients == 0)
        uv_timer_stop(tick);
}

/* The timer runs only while there are clients, so that an idle daemon sleeps. */
static void finish_batch(struct client_link *link)
{
    port_flush(&link->port);
    if (!uv_is_active((uv_handle_t *)&link->tick))
        uv_timer_start(&link->tick, on_tick, TICK_MS, TICK_MS);
}

static void on_readable(uv_poll_t *readable, int status, int events)
{
    (void)events;
    struct client_link *link = readable->data;
    port_receive(&link->port, on_event, link);
    finish_batch(link);
    /* An error that one datagram left on the socket must not end the listening. */
    if (status < 0)
        uv_poll_start(readable, UV_READABLE, on_readable);
}

static void on_mail(uv_async_t *mail)
{
    struct client_link *link = mail->data;
    pump_worlds(link);
    finish_batch(link);
}

static void link_free(struct client_link *link)
{
    port_close(&link->port);
    array_free(&link->worlds);
    memory_free(link->connections);
    sodium_memzero(&link->keys, sizeof link->keys);
    memory_free(link);
}

struct client_link *client_link_start(uv_loop_t *loop, const struct client_link_options *options,
                                      struct error *error)
{
    struct client_link *link = memory_alloc(1, sizeof *link);
    link->loop = loop;
    link->keys = *options->keys;
    if (options->limits)
        link->limits = *options->limits;
    else
        settings_reset(&client_limits_table, &link->limits);
    link->port = (struct port){.limits = &link->limits, .counters = &link->counters};
    if (!port_open(&link->port, options->address, error)) {
        memory_free(link);
        return NULL;
    }
    int status = uv_poll_init_socket(loop, &link->readable, link->port.host->socket);
    if (status < 0) {
        error_format(error, "cannot listen for clients on %s: %s", options->address,
                     uv_strerror(status));
        link_free(link);
        return NULL;
    }
    link->connections = memory_alloc(link->port.host->peerCount, sizeof *link->connections);
    uv_timer_init(loop, &link->tick);
    uv_async_init(loop, &link->mail, on_mail);
    link->readable.data = link->tick.data = link->mail.data = link;
    link->open_handles = 3;
    uv_poll_start(&link->readable, UV_READABLE, on_readable);
    return link;
}

static void on_closed(uv_handle_t *handle)
{
    struct client_link *link = handle->data;
    if (--link->open_handles == 0)
        link_free(link);
}

void client_link_stop(struct client_link *link)
{
    port_flush(&link->port);
    uv_close((uv_handle_t *)&link->readable, on_closed);
    uv_close((uv_handle_t *)&link->tick, on_closed);
    uv_close((uv_handle_t *)&link->mail, on_closed);
}

const char *client_link_address(const struct client_link *link)
{
    return link->port.address;
}

const struct client_counters *client_link_counters(const struct client_link *link)
{
    return &link->counters;
}

void client_link_set_limits(struct client_link *link, const struct client_limits *limits)
{
    link->limits = *limits;
    array_for(world, &link->worlds) {
        uv_mutex_lock(&(*world)->lock);
        (*world)->limits = *limits;
        uv_mutex_unlock(&(*world)->lock);
    }
}

struct client_world *client_world_attach(struct client_link *link,
                                         const struct client_world_options *options)
{
    struct client_world *world = memory_alloc(1, sizeof *world);
    world->link = link;
    (void)snprintf(world->name, sizeof world->name, "%s", options->name);
    memcpy(world->match, options->match, sizeof world->match);
    world->options = *options;
    world->options.name = world->name;
    world->options.match = world->match;
    world->limits = world->clients.limits = link->limits;
    world->stamp = (struct delivery_world){.epoch = options->epoch, .units_per_m = 1};
    if (uv_mutex_init(&world->lock) != 0)
        abort();
    array_push(&link->worlds, world);
    return world;
}

size_t client_world_client_count(const struct client_world *world)
{
    return world->recipients.count;
}

void client_world_detach(struct client_world *world)
{
    struct client_link *link = world->link;
    array_keep(&link->worlds, other, *other != world);
    for (size_t i = 0; i < link->port.host->peerCount; i++)
        if (link->connections[i].world == world)
            connection_refuse(link, &link->connections[i], REFUSAL_NO_WORLD);
    port_flush(&link->port);
    recipients_free(world);
    client_set_free(&world->clients);
    array_free(&world->requests);
    array_free(&world->inbox);
    id_map_free(&world->spectate_requests);
    bulletin_free(&world->outbox);
    bulletin_free(&world->bulletin);
    uv_mutex_destroy(&world->lock);
    memory_free(world);
}
