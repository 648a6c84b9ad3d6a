/* An ENet connection, from its Hello to its end. */
#include "net/client_link/state.h"

#include <sodium.h>
#include <stdio.h>

enum {
    INDEX_BITS = 12,
    FAREWELL_MS = 2000
};

_Static_assert(ENET_PROTOCOL_MAXIMUM_PEER_ID < 1 << INDEX_BITS, "a session holds a peer's index");

static const struct {
    bool retry;
    const char *text;
} refusals[] = {
#define REFUSAL_ROW(name, code, retry, text) [code] = {retry, text},
    REFUSALS(REFUSAL_ROW)
#undef REFUSAL_ROW
};

struct connection *connection_find(struct client_link *link, uint64_t session)
{
    struct connection *connection = &link->connections[session % (1 << INDEX_BITS)];
    return session != 0 && connection->session == session ? connection : NULL;
}

static void forget(struct connection *connection)
{
    recipients_release(connection);
    sodium_memzero(connection, sizeof *connection);
}

static void drop(struct connection *connection)
{
    enet_peer_disconnect_now(connection->peer, 0);
    forget(connection);
}

static bool transmit(struct client_link *link, struct connection *connection,
                     const struct client_packet *packet, bool reliable)
{
    if (port_send(&link->port, connection->peer, packet, reliable))
        return true;
    link->counters.over_queue++;
    drop(connection);
    return false;
}

static bool transmit_sealed(struct client_link *link, struct connection *connection,
                            const struct client_packet *message, bool reliable)
{
    struct client_packet sealed;
    if (seal_close(&connection->seal, message, &sealed))
        return transmit(link, connection, &sealed, reliable);
    drop(connection);
    return false;
}

bool connection_send(struct client_link *link, struct connection *connection,
                     const struct client_packet *message)
{
    return transmit_sealed(link, connection, message, false);
}

static void refuse_with(struct client_link *link, struct connection *connection, enum refusal code,
                        const char *text)
{
    Percept__Link__Refusal refusal = PERCEPT__LINK__REFUSAL__INIT;
    refusal.code = code;
    refusal.retry = refusals[code].retry;
    refusal.text = (char *)text;
    Percept__Link__Update update = PERCEPT__LINK__UPDATE__INIT;
    update.refusal = &refusal;

    struct client_packet packet;
    bool proven = connection->state >= CONNECTION_JOINING;
    link->counters.refused_logins += connection->state != CONNECTION_LIVE;
    recipients_release(connection);
    connection->state = CONNECTION_CLOSING;
    connection->since_ms = link_now_ms(link);
    if (proven)
        packet_pack(&packet, &update.base);
    else
        packet_pack_as(&packet, PACKET_REFUSAL, &refusal.base);
    if ((proven ? transmit_sealed : transmit)(link, connection, &packet, true))
        enet_peer_disconnect_later(connection->peer, 0);
}

void connection_refuse(struct client_link *link, struct connection *connection,
                       enum refusal refusal)
{
    if (connection->state != CONNECTION_CLOSING)
        refuse_with(link, connection, refusal, refusals[refusal].text);
}

static void refuse_malformed(struct client_link *link, struct connection *connection)
{
    link->counters.malformed++;
    connection_refuse(link, connection, REFUSAL_MALFORMED);
}

static void challenge(struct client_link *link, struct connection *connection,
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
    transmit(link, connection, &answer, true);
}

static void take_hello(struct client_link *link, struct connection *connection,
                       const ENetPacket *packet)
{
    Percept__Link__Hello *hello =
        packet->data[0] == PACKET_HELLO
            ? percept__link__hello__unpack(NULL, packet->dataLength - 1, packet->data + 1)
            : NULL;
    if (!hello) {
        refuse_malformed(link, connection);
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
        refuse_with(link, connection, REFUSAL_VERSION, text);
    } else if (hello->nonce.len != PACKET_NONCE_BYTES) {
        refuse_malformed(link, connection);
    } else if (token_open(link->keys.token, hello->token.data, hello->token.len,
                          &connection->claims, key)) {
        challenge(link, connection, packet, version, key);
    } else {
        connection_refuse(link, connection, REFUSAL_BAD_TOKEN);
    }
    sodium_memzero(key, sizeof key);
    percept__link__hello__free_unpacked(hello, NULL);
}

/* A world that is ending may share its name with a new one. */
static enum refusal find_world(const struct client_link *link, const struct token_claims *claims,
                               struct client_world **found)
{
    enum refusal refusal = REFUSAL_NO_WORLD;
    array_for(world, &link->worlds) {
        if (strcmp((*world)->name, claims->world) != 0)
            continue;
        refusal = REFUSAL_OTHER_MATCH;
        if (memcmp((*world)->match, claims->match, LINK_MATCH_BYTES) == 0)
            *found = *world;
    }
    return *found ? REFUSAL_NONE : refusal;
}

static void join(struct client_link *link, struct connection *connection,
                 const Percept__Link__Ack *ack, const struct spectate_request *asked)
{
    const struct token_claims *claims = &connection->claims;
    struct client_world *world = NULL;
    enum refusal refusal =
        token_stamp(0) >= claims->expires_us ? REFUSAL_EXPIRED : find_world(link, claims, &world);
    const struct request request = {REQUEST_JOIN, claims->client, connection->session, *asked,
                                    *claims};
    if (refusal == REFUSAL_NONE && !mailbox_post(world, &request))
        refusal = REFUSAL_FULL;
    if (refusal != REFUSAL_NONE) {
        connection_refuse(link, connection, refusal);
        return;
    }
    connection->world = world;
    connection->spectate_revision = ack->spectate ? ack->spectate->revision : 0;
}

static void take_sealed(struct client_link *link, struct connection *connection,
                        const ENetPacket *packet)
{
    struct client_packet message;
    bool is_proof = connection->state == CONNECTION_PROVING;
    if (!seal_open(&connection->seal, packet->data, packet->dataLength, &message)) {
        /* Once it is live, anyone may have sent this: the client is not to blame. */
        link->counters.replayed++;
        if (is_proof)
            connection_refuse(link, connection, REFUSAL_BAD_PROOF);
        return;
    }
    if (is_proof)
        connection->state = CONNECTION_JOINING;
    struct spectate_request asked;
    Percept__Link__Ack *ack = percept__link__ack__unpack(NULL, message.size, message.bytes);
    if (!ack || !spectate_request_read(ack->spectate, &asked)) {
        refuse_malformed(link, connection);
    } else if (is_proof) {
        join(link, connection, ack, &asked);
    } else if (connection->state == CONNECTION_LIVE) {
        connection->since_ms = link_now_ms(link);
        recipients_take_ack(connection, ack, &asked);
    }
    if (ack)
        percept__link__ack__free_unpacked(ack, NULL);
}

static void take_packet(struct client_link *link, struct connection *connection,
                        const ENetPacket *packet)
{
    if (connection->state < CONNECTION_GREETING || connection->state == CONNECTION_CLOSING ||
        !link_allows(link, &connection->token_bucket))
        return;
    if (connection->state == CONNECTION_GREETING)
        take_hello(link, connection, packet);
    else
        take_sealed(link, connection, packet);
}

void connection_take_event(struct client_link *link, const ENetEvent *event)
{
    size_t index = event->peer->incomingPeerID;
    struct connection *connection = &link->connections[index];
    if (event->type == ENET_EVENT_TYPE_RECEIVE) {
        take_packet(link, connection, event->packet);
        enet_packet_destroy(event->packet);
        return;
    }
    forget(connection);
    if (event->type == ENET_EVENT_TYPE_CONNECT) {
        connection->state = CONNECTION_GREETING;
        connection->peer = event->peer;
        connection->session = ++link->sessions << INDEX_BITS | index;
        connection->since_ms = link_now_ms(link);
    }
}

static void apply_deadline(struct client_link *link, struct connection *connection)
{
    int64_t waited_us = (int64_t)(link_now_ms(link) - connection->since_ms) * 1000;
    if (connection->state == CONNECTION_CLOSING) {
        if (waited_us < FAREWELL_MS * 1000)
            return;
    } else if (connection->state == CONNECTION_LIVE) {
        if (waited_us < link->limits.timeout_us)
            return;
        link->counters.timeouts++;
    } else {
        if (waited_us < link->limits.login_us)
            return;
        link->counters.login_timeouts++;
    }
    drop(connection);
}

void connections_sweep(struct client_link *link)
{
    ENetHost *host = link->port.host;
    link->counters.connections = 0;
    for (size_t i = 0; i < host->peerCount; i++) {
        struct connection *connection = &link->connections[i];
        if (host->peers[i].state == ENET_PEER_STATE_DISCONNECTED) {
            if (connection->state != CONNECTION_FREE)
                forget(connection);
            continue;
        }
        /* ENet tells of no peer until its handshake is done, which a forged address never does. */
        if (connection->state == CONNECTION_FREE)
            *connection = (struct connection){.state = CONNECTION_OPENING,
                                              .peer = &host->peers[i],
                                              .since_ms = link_now_ms(link)};
        apply_deadline(link, connection);
        link->counters.connections += connection->state != CONNECTION_FREE;
    }
}
