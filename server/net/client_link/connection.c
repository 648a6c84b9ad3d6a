#include "net/client_link/connection.h"

#include <sodium.h>
#include <stdio.h>

enum {

    FAREWELL_MS = 2000
};

static uint64_t now_ms(const struct connection_table *table)
{
    return uv_now(table->loop);
}

/* NULL if that session has ended. */
static struct connection *find(struct connection_table *table, uint64_t session)
{
    struct connection *connection = &table->connections[session % (1 << SESSION_INDEX_BITS)];
    return session != 0 && connection->session == session ? connection : NULL;
}

/* Tells its world, if it has one, that the session is over. */
static void leave_world(struct connection *connection)
{
    if (connection->world)
        mailbox_post(
            connection->world,
            (struct client_message){CLIENT_LEAVE, connection->claims.client, connection->session});
    connection->world = NULL;
}

static void forget(struct connection_table *table, struct connection *connection)
{
    leave_world(connection);
    senders_close(&table->senders, connection->session);
    sodium_memzero(connection, sizeof *connection);
}

static void drop(struct connection_table *table, struct connection *connection)
{
    enet_peer_disconnect_now(connection->peer, 0);
    forget(table, connection);
}

static bool transmit(struct connection_table *table, struct connection *connection,
                     const struct client_packet *packet)
{
    if (port_send(&table->port, connection->peer, packet))
        return true;
    table->counters.over_queue++;
    drop(table, connection);
    return false;
}

/* Nothing is sent after this. */
static bool transmit_last(struct connection_table *table, struct connection *connection,
                          const struct client_packet *message)
{
    struct client_packet sealed;
    bool is_sealed = senders_seal(&table->senders, connection->session, message, &sealed);
    senders_close(&table->senders, connection->session);
    if (is_sealed)
        return transmit(table, connection, &sealed);
    drop(table, connection);
    return false;
}

static void refuse_with(struct connection_table *table, struct connection *connection,
                        enum refusal code, const char *text)
{
    Percept__Link__Refusal refusal = packet_refusal(code);
    refusal.text = (char *)text;
    Percept__Link__Update update = PERCEPT__LINK__UPDATE__INIT;
    update.refusal = &refusal;

    struct client_packet packet;
    bool proven = connection->state >= CONNECTION_JOINING;
    table->counters.refused_logins += connection->state != CONNECTION_LIVE;
    leave_world(connection);
    connection->state = CONNECTION_CLOSING;
    connection->since_ms = now_ms(table);
    if (proven)
        packet_pack(&packet, &update.base);
    else
        packet_pack_as(&packet, PACKET_REFUSAL, &refusal.base);
    if ((proven ? transmit_last : transmit)(table, connection, &packet))
        enet_peer_disconnect_later(connection->peer, 0);
}

static void refuse(struct connection_table *table, struct connection *connection,
                   enum refusal refusal)
{
    if (connection->state != CONNECTION_CLOSING)
        refuse_with(table, connection, refusal, refusal_text(refusal));
}

static void refuse_malformed(struct connection_table *table, struct connection *connection)
{
    table->counters.malformed++;
    refuse(table, connection, REFUSAL_MALFORMED);
}

static void challenge(struct connection_table *table, struct connection *connection,
                      const ENetPacket *hello, uint32_t version, const unsigned char *key)
{
    unsigned char nonce[PACKET_NONCE_BYTES];
    randombytes_buf(nonce, sizeof nonce);
    Percept__Link__Challenge message = PERCEPT__LINK__CHALLENGE__INIT;
    message.version = version;
    message.nonce = (ProtobufCBinaryData){sizeof nonce, nonce};
    struct client_packet asked = {.size = hello->dataLength};
    struct client_packet answer;
    memcpy(asked.bytes, hello->data, asked.size);
    packet_pack_as(&answer, PACKET_CHALLENGE, &message.base);
    seal_init(&connection->seal, SEAL_DAEMON, key, &asked, &answer);
    connection->state = CONNECTION_PROVING;
    transmit(table, connection, &answer);
}

static void take_hello(struct connection_table *table, struct connection *connection,
                       const ENetPacket *packet)
{
    Percept__Link__Hello *hello =
        packet->data[0] == PACKET_HELLO
            ? percept__link__hello__unpack(NULL, packet->dataLength - 1, packet->data + 1)
            : NULL;
    if (!hello) {
        refuse_malformed(table, connection);
        return;
    }
    unsigned char key[TOKEN_KEY_BYTES];
    uint32_t version = (uint32_t)lesser(hello->newest_version, CLIENT_VERSION_NEWEST);
    if (version < hello->oldest_version || version < CLIENT_VERSION_OLDEST) {
        char text[128];
        (void)snprintf(text, sizeof text,
                       "the client speaks protocol versions %u to %u, and the daemon %d to %d",
                       hello->oldest_version, hello->newest_version, CLIENT_VERSION_OLDEST,
                       CLIENT_VERSION_NEWEST);
        refuse_with(table, connection, REFUSAL_VERSION, text);
    } else if (hello->nonce.len != PACKET_NONCE_BYTES) {
        refuse_malformed(table, connection);
    } else if (token_open(table->keys.token, hello->token.data, hello->token.len,
                          &connection->claims, key)) {
        challenge(table, connection, packet, version, key);
    } else {
        refuse(table, connection, REFUSAL_BAD_TOKEN);
    }
    sodium_memzero(key, sizeof key);
    percept__link__hello__free_unpacked(hello, NULL);
}

/* A world that is ending may share its name with a new one. */
static enum refusal find_world(const struct connection_table *table,
                               const struct token_claims *claims, struct mailbox **found)
{
    enum refusal refusal = REFUSAL_NO_WORLD;
    array_for(world, &table->worlds) {
        if (strcmp((*world)->name, claims->world) != 0)
            continue;
        refusal = REFUSAL_OTHER_MATCH;
        if (memcmp((*world)->match, claims->match, LINK_MATCH_BYTES) == 0)
            *found = *world;
    }
    return *found ? REFUSAL_NONE : refusal;
}

static void join(struct connection_table *table, struct connection *connection,
                 const struct client_ack *ack)
{
    const struct token_claims *claims = &connection->claims;
    struct mailbox *world = NULL;
    enum refusal refusal =
        token_stamp(0) >= claims->expires_us ? REFUSAL_EXPIRED : find_world(table, claims, &world);
    const struct client_message message = {CLIENT_JOIN, claims->client, connection->session,
                                           .ack = *ack, .claims = *claims};
    if (refusal == REFUSAL_NONE && !mailbox_post(world, message))
        refusal = REFUSAL_FULL;
    if (refusal != REFUSAL_NONE) {
        refuse(table, connection, refusal);
        return;
    }
    connection->world = world;
}

/* Unlike a packet of summaries, an answer earns the client no further message. */
static void answer(struct connection_table *table, struct connection *connection,
                   const struct client_packet *message)
{
    connection->credited += senders_send(
        &table->senders,
        &(struct message_burst){connection->session, message->bytes, {message->size}, 1});
}

/* A token is renewed once a quarter of its life has gone, so that most of it is left for an outage.
 * The client says what it has, so a renewal that is lost is simply made again. */
static void renew_if_due(struct connection_table *table, struct connection *connection,
                         uint64_t renewed_until_us)
{
    const struct token_claims *claims = &connection->claims;
    uint64_t now_us = token_stamp(0);
    uint64_t due_us = now_us + claims->life_us - claims->life_us / 4;
    if (claims->expires_us > due_us || renewed_until_us > due_us)
        return;
    char token[TOKEN_TEXT_MAX];
    Percept__Link__Renewal renewal = PERCEPT__LINK__RENEWAL__INIT;
    renewal.expires_us = token_renew(table->keys.token, claims, now_us, token);
    renewal.token = token;
    Percept__Link__Update update = PERCEPT__LINK__UPDATE__INIT;
    update.renewal = &renewal;
    struct client_packet message;
    packet_pack(&message, &update.base);
    answer(table, connection, &message);
}

static void take_ack(struct connection_table *table, struct connection *connection,
                     const struct client_ack *ack)
{
    /* A world sends its first packets before this thread has read that it accepted the session. */
    bool is_live = connection->state == CONNECTION_LIVE;
    if (is_live)
        connection->since_ms = now_ms(table);
    mailbox_post(connection->world, (struct client_message){CLIENT_ACK, connection->claims.client,
                                                            connection->session, .ack = *ack});
    if (is_live && ack->renews)
        renew_if_due(table, connection, ack->renewed_until_us);
    /* A ping is answered here, so that a client stays connected while its world is busy. */
    if (is_live && ack->ping)
        answer(table, connection, &(struct client_packet){0});
}

static void take_sealed(struct connection_table *table, struct connection *connection,
                        const ENetPacket *packet)
{
    struct client_packet message;
    bool is_proof = connection->state == CONNECTION_PROVING;
    if (!seal_open(&connection->seal, packet->data, packet->dataLength, &message)) {
        /* Once it is live, anyone may have sent this: the client is not to blame. */
        table->counters.replayed++;
        if (is_proof)
            refuse(table, connection, REFUSAL_BAD_PROOF);
        return;
    }
    if (is_proof) {
        connection->state = CONNECTION_JOINING;
        senders_open(&table->senders, connection->session, connection->peer, &connection->seal);
    }
    struct client_ack ack;
    if (!client_ack_read(message.bytes, message.size, &ack))
        refuse_malformed(table, connection);
    else if (is_proof)
        join(table, connection, &ack);
    else
        take_ack(table, connection, &ack);
}

static bool is_within_rate(struct connection_table *table, struct connection *connection)
{
    uint32_t sent = senders_count(&table->senders, connection->session);
    token_bucket_credit(&connection->rate, sent - connection->credited);
    connection->credited = sent;
    return token_bucket_take(&connection->rate, table->limits.messages_per_s, now_ms(table));
}

static void take_packet(struct connection_table *table, struct connection *connection,
                        const ENetPacket *packet)
{
    if (connection->state < CONNECTION_GREETING || connection->state == CONNECTION_CLOSING)
        return;
    if (!is_within_rate(table, connection))
        table->counters.over_rate++;
    else if (connection->state == CONNECTION_GREETING)
        take_hello(table, connection, packet);
    else
        take_sealed(table, connection, packet);
}

void connections_take_event(struct connection_table *table, const ENetEvent *event)
{
    size_t index = event->peer->incomingPeerID;
    struct connection *connection = &table->connections[index];
    if (event->type == ENET_EVENT_TYPE_RECEIVE) {
        take_packet(table, connection, event->packet);
        enet_packet_destroy(event->packet);
        return;
    }
    forget(table, connection);
    if (event->type == ENET_EVENT_TYPE_CONNECT) {
        connection->state = CONNECTION_GREETING;
        connection->peer = event->peer;
        connection->session = ++table->sessions << SESSION_INDEX_BITS | index;
        connection->since_ms = now_ms(table);
    }
}

void connections_take_message(struct connection_table *table, const struct session_message *message)
{
    struct connection *connection = find(table, message->session);
    if (!connection)
        return;
    if (message->kind == SESSION_REFUSE) {
        refuse(table, connection, message->refusal);
    } else if (message->kind == SESSION_ACCEPT && connection->state == CONNECTION_JOINING) {
        connection->state = CONNECTION_LIVE;
        connection->since_ms = now_ms(table);
        table->counters.logins++;
    }
}

void connections_end_world(struct connection_table *table, const struct mailbox *world)
{
    for (size_t i = 0; i < table->port.host->peerCount; i++)
        if (table->connections[i].world == world)
            refuse(table, &table->connections[i], REFUSAL_NO_WORLD);
}

static void apply_deadline(struct connection_table *table, struct connection *connection)
{
    int64_t waited_us = (int64_t)(now_ms(table) - connection->since_ms) * 1000;
    if (connection->state == CONNECTION_CLOSING) {
        if (waited_us < FAREWELL_MS * 1000)
            return;
    } else if (connection->state == CONNECTION_LIVE) {
        if (senders_count(&table->senders, connection->session) > UINT32_MAX - SEGMENTS_MAX) {
            drop(table, connection); /* it logs in again, for new keys */
            return;
        }
        if (waited_us < table->limits.timeout_us)
            return;
        table->counters.timeouts++;
    } else {
        if (waited_us < table->limits.login_us)
            return;
        table->counters.login_timeouts++;
    }
    drop(table, connection);
}

void connections_sweep(struct connection_table *table)
{
    ENetHost *host = table->port.host;
    table->counters.connections = 0;
    for (size_t i = 0; i < host->peerCount; i++) {
        struct connection *connection = &table->connections[i];
        if (host->peers[i].state == ENET_PEER_STATE_DISCONNECTED) {
            if (connection->state != CONNECTION_FREE)
                forget(table, connection);
            continue;
        }
        /* ENet tells of no peer until its handshake is done, which a forged address never does. */
        if (connection->state == CONNECTION_FREE)
            *connection = (struct connection){
                .state = CONNECTION_OPENING, .peer = &host->peers[i], .since_ms = now_ms(table)};
        apply_deadline(table, connection);
        table->counters.connections += connection->state != CONNECTION_FREE;
    }
}
