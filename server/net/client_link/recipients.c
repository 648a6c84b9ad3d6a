/* A world's clients, as the loop thread sees them: each one's delivery, over either link. */
#include "net/client_link/state.h"

enum {
    FAREWELL_MS = 10000
};

static struct recipient *find(const struct client_world *world, uint64_t client)
{
    uint32_t index = client ? id_map_find(&world->by_client, client) : NO_INDEX;
    return index == NO_INDEX ? NULL : &world->recipients.items[index];
}

/* The last recipient takes its place. */
static void discard(struct client_world *world, struct recipient *recipient)
{
    delivery_clear(&recipient->delivery);
    id_map_remove(&world->by_client, recipient->client);
    const struct recipient *last = &world->recipients.items[--world->recipients.count];
    if (recipient != last) {
        *recipient = *last;
        id_map_put(&world->by_client, recipient->client,
                   (uint32_t)(recipient - world->recipients.items));
    }
    world->link->counters.clients--;
}

/* A relayed stream must outrank an earlier daemon's, whose packets the game may still be carrying.
 * A connection's keys see to that for ENet. */
static void start_afresh(struct recipient *recipient)
{
    delivery_clear(&recipient->delivery);
    delivery_restart(&recipient->delivery, recipient->relay ? token_stamp(0) / 1000 : 0);
}

void recipients_release(struct connection *connection)
{
    struct client_world *world = connection->world;
    if (!world)
        return;
    connection->world = NULL;
    struct recipient *recipient = find(world, connection->claims.client);
    if (recipient && recipient->connection == connection)
        recipient->connection = NULL;
    mailbox_post(world,
                 &(struct request){REQUEST_LEAVE, connection->claims.client, connection->session});
}

static void open_recipient(struct client_world *world, const struct notice *notice)
{
    struct client_link *link = world->link;
    struct recipient *recipient = find(world, notice->client);
    if (!recipient) {
        id_map_put(&world->by_client, notice->client, (uint32_t)world->recipients.count);
        recipient = array_add(&world->recipients);
        *recipient = (struct recipient){.client = notice->client};
        link->counters.clients++;
    }
    if (recipient->connection)
        connection_refuse(link, recipient->connection, REFUSAL_REPLACED);
    recipient->relay = notice->relay;
    recipient->leaves_ms = 0;
    recipient->delivery.replica = 0;
    recipient->delivery.spectate_revision = 0;
    start_afresh(recipient);

    struct connection *connection = connection_find(link, notice->session);
    if (connection && connection->state == CONNECTION_JOINING) {
        connection->state = CONNECTION_LIVE;
        connection->since_ms = link_now_ms(link);
        recipient->connection = connection;
        recipient->delivery.spectate_revision = connection->spectate_revision;
        link->counters.logins++;
    }
}

static void close_recipient(struct client_world *world, struct recipient *recipient,
                            enum refusal refusal)
{
    if (recipient->connection)
        connection_refuse(world->link, recipient->connection, refusal);
    if (recipient->relay) {
        /* It has no connection to lose, so it is sent an empty stream. */
        start_afresh(recipient);
        recipient->leaves_ms = link_now_ms(world->link) + FAREWELL_MS;
    } else {
        discard(world, recipient);
    }
}

static void send_due(struct client_world *world, struct recipient *recipient)
{
    struct client_link *link = world->link;
    struct client_packet message;
    while ((recipient->relay || recipient->connection) &&
           delivery_next_packet(&recipient->delivery, &world->stamp, link_now_ms(link), &message)) {
        if (recipient->relay) {
            unsigned char *copy = arena_copy(&world->relayed_bytes, message.bytes, message.size, 1);
            array_push(&world->relayed,
                       (struct client_relayed){recipient->client, copy, message.size});
            link_count_packet(link, &recipient->token_bucket, message.size);
        } else {
            link_count_packet(link, &recipient->connection->token_bucket,
                              message.size + PACKET_SEAL_BYTES);
            connection_send(link, recipient->connection, &message);
        }
    }
}

static void send_and_report(struct client_world *world, uint64_t mark)
{
    for (size_t i = world->recipients.count; i-- > 0;) {
        struct recipient *recipient = &world->recipients.items[i];
        send_due(world, recipient);
        if (recipient->leaves_ms && (delivery_is_settled(&recipient->delivery) ||
                                     link_now_ms(world->link) >= recipient->leaves_ms))
            discard(world, recipient);
    }
    const struct client_report report = {
        .time_us = world->time_us,
        .mark = mark,
        .relayed = world->relayed.items,
        .relayed_count = world->relayed.count,
        .progress = world->progress.items,
        .progress_count = world->progress.count,
    };
    if (mark != 0 || report.relayed_count > 0 || report.progress_count > 0)
        world->options.report(world->options.context, &report);
    world->relayed.count = world->progress.count = 0;
    arena_reset(&world->relayed_bytes);
}

static void take_notice(struct client_world *world, const struct notice *notice,
                        const unsigned char *body)
{
    struct recipient *recipient = find(world, notice->client);
    if (notice->kind == NOTICE_OPEN) {
        open_recipient(world, notice);
    } else if (notice->kind == NOTICE_REFUSE) {
        struct connection *connection = connection_find(world->link, notice->session);
        if (connection)
            connection_refuse(world->link, connection, notice->refusal);
    } else if (notice->kind == NOTICE_FRAME) {
        /* Frame by frame, so that what a client is sent does not depend on how mail was batched. */
        world->time_us = notice->time_us;
        send_and_report(world, notice->mark);
    } else if (notice->kind == NOTICE_EPOCH) {
        world->stamp.epoch = notice->epoch;
        array_for(each, &world->recipients)
            start_afresh(each);
    } else if (recipient && notice->kind == NOTICE_CLOSE) {
        close_recipient(world, recipient, notice->refusal);
    } else if (recipient && notice->kind == NOTICE_RECORD) {
        delivery_put(&recipient->delivery,
                     &(struct delivery_record){notice->observer, notice->time_us, notice->blank,
                                               body, notice->size});
    } else if (recipient && notice->kind == NOTICE_PROGRESS) {
        array_push(&world->progress,
                   (struct client_progress){recipient->client, recipient->delivery.sequence});
    }
}

void recipients_pump(struct client_world *world)
{
    mailbox_collect(world);
    struct bulletin *bulletin = &world->bulletin;
    struct client_counters *counters = &world->link->counters;
    counters->target_states += bulletin->target_states;
    counters->forbidden += bulletin->forbidden;
    counters->over_clients += bulletin->over_clients;
    counters->replication_us += bulletin->replication_us;
    if (bulletin->units_per_m)
        world->stamp.units_per_m = bulletin->units_per_m;
    size_t used = 0;
    array_for(notice, &bulletin->notices) {
        take_notice(world, notice, notice->size ? bulletin->bytes.items + used : NULL);
        used += notice->size;
    }
    bulletin_clear(bulletin);
    send_and_report(world, 0);
}

static void take_ack(struct client_world *world, struct recipient *recipient, uint64_t session,
                     const Percept__Link__Ack *ack, const struct spectate_request *asked)
{
    if (delivery_take_ack(&recipient->delivery, ack, link_now_ms(world->link)))
        mailbox_post(world,
                     &(struct request){REQUEST_SPECTATE, recipient->client, session, *asked});
}

void recipients_take_ack(struct connection *connection, const Percept__Link__Ack *ack,
                         const struct spectate_request *asked)
{
    struct client_world *world = connection->world;
    struct recipient *recipient = find(world, connection->claims.client);
    take_ack(world, recipient, connection->session, ack, asked);
    send_due(world, recipient);
    if (ack->ping && recipient->connection)
        connection_send(world->link, connection, &(struct client_packet){0});
}

void client_world_relay(struct client_world *world, uint64_t client, const void *bytes, size_t size)
{
    struct client_link *link = world->link;
    struct recipient *recipient = find(world, client);
    if (!recipient || !recipient->relay || !link_allows(link, &recipient->token_bucket))
        return;
    struct spectate_request asked;
    Percept__Link__Ack *ack =
        size <= PACKET_MAX ? percept__link__ack__unpack(NULL, size, bytes) : NULL;
    if (ack && spectate_request_read(ack->spectate, &asked))
        take_ack(world, recipient, 0, ack, &asked);
    else
        link->counters.malformed++;
    if (ack)
        percept__link__ack__free_unpacked(ack, NULL);
    /* Not at once: the caller is in the middle of reading from the host. */
    if (recipient->delivery.waiting > 0 || recipient->delivery.owes_packet)
        uv_async_send(&link->mail);
}

void recipients_free(struct client_world *world)
{
    while (world->recipients.count > 0)
        discard(world, &world->recipients.items[world->recipients.count - 1]);
    array_free(&world->recipients);
    array_free(&world->relayed);
    array_free(&world->progress);
    arena_free(&world->relayed_bytes);
    id_map_free(&world->by_client);
}
