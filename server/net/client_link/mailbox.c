/* Where a world's thread and the loop thread meet. The lock is held only to move mail. */
#include "net/client_link/state.h"

enum {
    JOINS_WAITING_MAX = 16384,
    PATIENCE_MS = 100 /* a running game's next frame takes the requests well before this */
};

bool spectate_request_read(const Percept__Link__Spectate *spectate, struct spectate_request *asked)
{
    *asked = (struct spectate_request){.poses = spectate && spectate->poses};
    if (!spectate || spectate->n_viewpoint == 0)
        return true;
    if (spectate->n_viewpoint != 3 || !vec3_is_finite(vec3_from(spectate->viewpoint)))
        return false;
    asked->has_viewpoint = true;
    asked->viewpoint = vec3_from(spectate->viewpoint);
    return true;
}

static bool add_request(struct client_world *world, const struct request *request)
{
    if (request->kind == REQUEST_JOIN && world->inbox.count >= JOINS_WAITING_MAX)
        return false;
    uint32_t asked = id_map_find(&world->spectate_requests, request->client);
    if (request->kind != REQUEST_SPECTATE) {
        id_map_remove(&world->spectate_requests, request->client);
    } else if (asked != NO_INDEX) {
        world->inbox.items[asked] = *request;
        return true;
    } else {
        id_map_put(&world->spectate_requests, request->client, (uint32_t)world->inbox.count);
    }
    array_push(&world->inbox, *request);
    return true;
}

bool mailbox_post(struct client_world *world, const struct request *request)
{
    uv_mutex_lock(&world->lock);
    bool added = add_request(world, request);
    uv_mutex_unlock(&world->lock);
    if (added && request->kind == REQUEST_JOIN)
        world->options.wake(world->options.context);
    else if (world->asked_ms == 0)
        world->asked_ms = link_now_ms(world->link);
    return added;
}

void mailbox_collect(struct client_world *world)
{
    uv_mutex_lock(&world->lock);
    bulletin_move(&world->bulletin, &world->outbox);
    if (world->inbox.count == 0)
        world->asked_ms = 0;
    uv_mutex_unlock(&world->lock);
    if (world->asked_ms != 0 && link_now_ms(world->link) - world->asked_ms >= PATIENCE_MS) {
        world->asked_ms = 0;
        world->options.wake(world->options.context);
    }
}

/* --- On the world's thread --- */

static void take_requests(struct client_world *world)
{
    uv_mutex_lock(&world->lock);
    request_array taken = world->inbox;
    world->inbox = world->requests;
    world->inbox.count = 0;
    array_for(request, &taken)
        id_map_remove(&world->spectate_requests, request->client);
    world->clients.limits = world->limits;
    uv_mutex_unlock(&world->lock);
    world->requests = taken;
}

static void send_news(struct client_world *world, uint64_t started_ns)
{
    struct bulletin *news = &world->clients.news;
    if (news->notices.count == 0)
        return;
    news->replication_us += (uv_hrtime() - started_ns) / 1000;
    uv_mutex_lock(&world->lock);
    bulletin_move(&world->outbox, news);
    uv_mutex_unlock(&world->lock);
    uv_async_send(&world->link->mail);
}

bool client_world_apply(struct client_world *world, const struct item *item,
                        const struct world_view *world_view, struct error *error)
{
    return client_set_apply(&world->clients, item, world_view, token_stamp(0), error);
}

void client_world_publish(struct client_world *world, const struct world_view *world_view,
                          uint64_t mark)
{
    uint64_t started_ns = uv_hrtime();
    take_requests(world);
    client_set_publish(&world->clients, world_view, &world->requests, token_stamp(0));
    if (mark != 0 || world->clients.slots.count > 0)
        array_push(
            &world->clients.news.notices,
            (struct notice){NOTICE_FRAME, .mark = mark, .time_us = world_view_time_us(world_view)});
    send_news(world, started_ns);
}

void client_world_serve(struct client_world *world, const struct world_view *world_view)
{
    uint64_t started_ns = uv_hrtime();
    take_requests(world);
    client_set_serve(&world->clients, world_view, &world->requests);
    send_news(world, started_ns);
}

void client_world_save(const struct client_world *world, byte_array *bytes)
{
    grant_table_save(&world->clients.table, world->match, bytes);
}

bool client_world_restore(struct client_world *world, const void *bytes, size_t size,
                          uint64_t epoch, struct error *error)
{
    if (!grant_table_load(&world->clients.table, world->match, bytes, size, error))
        return false;
    client_set_start_epoch(&world->clients, epoch);
    return true;
}

void client_world_explain(struct client_world *world, const struct world_view *world_view,
                          uint64_t client, uint64_t observer, uint64_t target, struct fact *facts)
{
    if (facts)
        client_set_explain(&world->clients, world_view, client, observer, target,
                           facts_map(facts, "client"));
}
