#include "local/players.h"

#include "client_lib/src/client/local_link.h"
#include "proto/heap.h"
#include "system/thread.h"

#include <sodium.h>
#include <stdio.h>

/* Each direction holds this many messages for a side that is not polled. More are lost, as on a
 * network, and the delivery sends them again. */
enum {
    QUEUE_MAX = 2 * PACKET_WINDOW
};

struct queued_packet {
    struct queued_packet *next;
    struct client_packet packet;
};

struct packet_queue {
    struct queued_packet *first, *last;
    size_t count;
};

/* The client and the world each hold it, and whichever lets go last frees it. */
struct local_session {
    struct local_session *next; /* of the same world */
    uint64_t number;
    struct token_claims claims;
    struct packet_queue acks, updates; /* the first ack is the login */
    enum refusal refusal;
    bool has_joined, client_left, world_left;
};

struct players {
    struct players *next;
    char name[TOKEN_WORLD_MAX + 1];
    uint8_t match[LINK_MATCH_BYTES];
    struct link_keys keys;
    struct client_transport transport;
    struct local_session *sessions; /* the oldest first, so that the latest login wins */
    uint64_t session_count;
};

/* The lock guards the list of worlds, their lists of sessions and all that a session shares.
 * Nothing of a world's is allocated under it. */
static struct mutex lock = MUTEX_INIT;
static struct players *worlds;

static bool queue_put(struct packet_queue *queue, const unsigned char *bytes, size_t size)
{
    struct queued_packet *queued = heap_allocate_zeroed(1, sizeof *queued);
    if (!queued)
        return false;
    queued->packet.size = size;
    memcpy(queued->packet.bytes, bytes, size);
    mutex_lock(&lock);
    bool fits = queue->count < QUEUE_MAX;
    if (fits) {
        *(queue->count++ ? &queue->last->next : &queue->first) = queued;
        queue->last = queued;
    }
    mutex_unlock(&lock);
    if (!fits)
        heap_free(queued);
    return fits;
}

static bool queue_take(struct packet_queue *queue, struct client_packet *packet)
{
    mutex_lock(&lock);
    struct queued_packet *queued = queue->first;
    if (queued) {
        queue->first = queued->next;
        queue->count--;
    }
    mutex_unlock(&lock);
    if (!queued)
        return false;
    *packet = queued->packet;
    heap_free(queued);
    return true;
}

static void session_free(struct local_session *session)
{
    struct client_packet packet;
    while (queue_take(&session->acks, &packet) || queue_take(&session->updates, &packet))
        continue;
    heap_free(session);
}

/* --- The client's side --- */

static enum refusal check_token(const struct players *world, const struct token *token,
                                struct token_claims *claims)
{
    unsigned char key[TOKEN_KEY_BYTES];
    bool genuine = token_open(world->keys.token, token->sealed, token->sealed_size, claims, key) &&
                   sodium_memcmp(key, token->key, sizeof key) == 0;
    sodium_memzero(key, sizeof key);
    if (!genuine)
        return REFUSAL_BAD_TOKEN;
    if (strcmp(claims->world, world->name) != 0)
        return REFUSAL_NO_WORLD;
    if (memcmp(claims->match, world->match, LINK_MATCH_BYTES) != 0)
        return REFUSAL_OTHER_MATCH;
    return token_stamp(0) >= claims->expires_us ? REFUSAL_EXPIRED : REFUSAL_NONE;
}

static enum refusal join_world(struct local_session *session, const struct token *token)
{
    enum refusal refusal = worlds ? REFUSAL_BAD_TOKEN : REFUSAL_NO_WORLD;
    for (struct players *world = worlds; world; world = world->next) {
        enum refusal found = check_token(world, token, &session->claims);
        if (found == REFUSAL_NONE) {
            struct local_session **end = &world->sessions;
            while (*end)
                end = &(*end)->next;
            *end = session;
            session->number = ++world->session_count;
            return found;
        }
        /* Of several worlds' refusals, the one that came closest says the most. */
        if (refusal == REFUSAL_BAD_TOKEN || found == REFUSAL_EXPIRED ||
            (refusal == REFUSAL_NO_WORLD && found == REFUSAL_OTHER_MATCH))
            refusal = found;
    }
    return refusal;
}

static struct local_session *session_open(const struct token *token,
                                          const struct client_packet *ack, enum refusal *refusal)
{
    *refusal = REFUSAL_FULL;
    struct local_session *session = heap_allocate_zeroed(1, sizeof *session);
    if (!session)
        return NULL;
    if (queue_put(&session->acks, ack->bytes, ack->size)) {
        mutex_lock(&lock);
        *refusal = join_world(session, token);
        mutex_unlock(&lock);
    }
    if (*refusal == REFUSAL_NONE)
        return session;
    session_free(session);
    return NULL;
}

static void session_send(struct local_session *session, const struct client_packet *ack)
{
    queue_put(&session->acks, ack->bytes, ack->size);
}

static bool session_receive(struct local_session *session, struct client_packet *update,
                            enum refusal *refusal)
{
    mutex_lock(&lock);
    *refusal = session->refusal;
    mutex_unlock(&lock);
    return *refusal == REFUSAL_NONE && queue_take(&session->updates, update);
}

static void session_close(struct local_session *session)
{
    mutex_lock(&lock);
    session->client_left = true;
    bool is_last = session->world_left;
    mutex_unlock(&lock);
    if (is_last)
        session_free(session);
}

const struct local_sessions *percept_local_sessions(void)
{
    static const struct local_sessions sessions = {session_open, session_send, session_receive,
                                                   session_close};
    return &sessions;
}

/* --- The world's side --- */

/* Clients add to the list at any time, but only the world takes from it. */
static struct local_session *follow(struct local_session *const *link)
{
    mutex_lock(&lock);
    struct local_session *session = *link;
    mutex_unlock(&lock);
    return session;
}

/* Takes the session at `link` out of its list. */
static void let_go(struct local_session **link)
{
    mutex_lock(&lock);
    struct local_session *session = *link;
    *link = session->next;
    if (session->refusal == REFUSAL_NONE)
        session->refusal = REFUSAL_NO_WORLD;
    session->world_left = true;
    bool is_last = session->client_left;
    mutex_unlock(&lock);
    if (is_last)
        session_free(session);
}

/* Gives whether the session goes on. */
static bool read_session(struct local_session *session, struct client_inbox *inbox)
{
    struct client_message message = {
        .client = session->claims.client, .session = session->number, .claims = session->claims};
    for (struct client_packet packet; queue_take(&session->acks, &packet);) {
        if (!client_ack_read(packet.bytes, packet.size, &message.ack))
            continue;
        message.kind = session->has_joined ? CLIENT_ACK : CLIENT_JOIN;
        session->has_joined = true;
        array_push(&inbox->messages, message);
    }
    mutex_lock(&lock);
    bool is_over = session->client_left || session->refusal != REFUSAL_NONE;
    mutex_unlock(&lock);
    message.kind = CLIENT_LEAVE;
    if (is_over)
        array_push(&inbox->messages, message);
    return !is_over;
}

static void world_receive(void *context, struct client_inbox *inbox)
{
    struct players *players = context;
    struct local_session **link = &players->sessions;
    for (struct local_session *session; (session = follow(link));) {
        if (read_session(session, inbox))
            link = &session->next;
        else
            let_go(link);
    }
}

static void world_send(void *context, struct client_outbox *outbox)
{
    struct players *players = context;
    size_t used = 0;
    array_for(message, &outbox->messages) {
        struct local_session *session = follow(&players->sessions);
        while (session && session->number != message->session)
            session = follow(&session->next);
        if (session && message->kind == SESSION_PACKET) {
            queue_put(&session->updates, outbox->bytes.items + used, message->size);
        } else if (session && message->kind == SESSION_REFUSE) {
            mutex_lock(&lock);
            session->refusal = message->refusal;
            mutex_unlock(&lock);
        }
        used += message->size;
    }
}

struct players *players_open(const char *name, const uint8_t match[LINK_MATCH_BYTES],
                             const struct link_keys *keys)
{
    struct players *players = heap_allocate_zeroed(1, sizeof *players);
    if (!players)
        return NULL;
    (void)snprintf(players->name, sizeof players->name, "%s", name);
    memcpy(players->match, match, LINK_MATCH_BYTES);
    players->keys = *keys;
    players->transport = (struct client_transport){world_receive, world_send, players};
    mutex_lock(&lock);
    players->next = worlds;
    worlds = players;
    mutex_unlock(&lock);
    return players;
}

const struct client_transport *players_transport(const struct players *players)
{
    return &players->transport;
}

void players_close(struct players *players)
{
    if (!players)
        return;
    mutex_lock(&lock);
    struct players **link = &worlds;
    while (*link != players)
        link = &(*link)->next;
    *link = players->next;
    mutex_unlock(&lock);
    while (players->sessions)
        let_go(&players->sessions);
    sodium_memzero(&players->keys, sizeof players->keys);
    heap_free(players);
}
