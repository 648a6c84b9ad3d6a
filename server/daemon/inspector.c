#include "daemon/inspector.h"

#include "base/text.h"
#include "daemon/peer.h"

enum {
    INSPECTOR_MESSAGE_BYTES = 4 << 20,
    /* Questions outlive their connections, so the limit on those does not bound them. */
    WAITING_INSPECTIONS = 64
};

void inspector_log_in(struct peer *peer, HostLink__Welcome *welcome)
{
    peer->daemon->counters.logins++;
    peer->role = PEER_INSPECTOR;
    stream_set_limit(peer->stream, INSPECTOR_MESSAGE_BYTES);
    welcome->message_bytes = INSPECTOR_MESSAGE_BYTES;
    welcome->window = 1;
    stream_respond(peer->stream, RESPONSE(WELCOME, welcome, welcome));
}

void inspector_wrote(struct peer *peer)
{
    peer->since_ms = uv_now(peer->daemon->loop);
    stream_pause(peer->stream, peer->ticket != 0 || stream_queued_bytes(peer->stream) > 0);
}

static bool find_world(const struct daemon *daemon, const char *name, struct hosted_world **found,
                       struct error *error)
{
    size_t count = 0;
    struct nearest nearest = {.wanted = name};
    array_for(world, &daemon->worlds) {
        if ((*world)->ending)
            continue;
        nearest_offer(&nearest, (*world)->name);
        if (!name[0] || strcmp((*world)->name, name) == 0) {
            *found = *world;
            count++;
        }
    }
    if (count == 1)
        return true;
    if (!name[0])
        return error_set(error, "the daemon has %zu worlds%s", count, count ? "; name one" : "");
    if (nearest.best[0])
        return error_set(error, "there is no world \"%s\"; did you mean \"%s\"?", name,
                         nearest.best);
    return error_set(error, "there is no world \"%s\"", name);
}

static HostLink__WorldInfo *describe(struct hosted_world *world, struct arena *arena)
{
    struct engine_status status = runner_status(world->runner).engine;
    HostLink__WorldInfo *info = arena_alloc(arena, 1, sizeof *info);
    *info = engine_status_describe(&status, &world->options);
    info->name = world->name;
    info->match = binary(world->match, sizeof world->match);
    info->has_host = world->host != NULL;
    return info;
}

static bool list_worlds(struct peer *peer, const HostLink__Inspect *asked, struct error *error)
{
    struct daemon *daemon = peer->daemon;
    struct hosted_world *named = NULL;
    if (asked->world[0] && !find_world(daemon, asked->world, &named, error))
        return false;
    struct arena arena = {0};
    HostLink__Answer answer = HOST_LINK__ANSWER__INIT;
    answer.request = asked->request;
    answer.client_address = (char *)client_link_address(daemon->clients);
    answer.worlds = arena_alloc(&arena, daemon->worlds.count, sizeof *answer.worlds);
    array_for(world, &daemon->worlds)
        if (!(*world)->ending && (!named || *world == named))
            answer.worlds[answer.n_worlds++] = describe(*world, &arena);
    stream_respond(peer->stream, RESPONSE(ANSWER, answer, &answer));
    arena_free(&arena);
    return true;
}

static bool ask_world(struct peer *peer, const HostLink__Inspect *asked, const uint8_t *bytes,
                      size_t size, struct error *error)
{
    struct daemon *daemon = peer->daemon;
    if (asked->topic == HOST_LINK__TOPIC__TOPIC_TUNE && peer->handshake.transcript.read_only) {
        daemon->counters.forbidden++;
        return error_set(error, "an inspector key may only read; tuning needs the secret");
    }
    struct hosted_world *world;
    if (!find_world(daemon, asked->world, &world, error))
        return false;
    if (runner_status(world->runner).inspections >= WAITING_INSPECTIONS)
        return error_set(error, "world \"%s\" has %d questions waiting; ask again", world->name,
                         WAITING_INSPECTIONS);
    peer->ticket = ++daemon->last_ticket;
    runner_post(world->runner, JOB_INSPECT, peer->ticket, bytes, size);
    return true;
}

static void take_question(struct peer *peer, const HostLink__Inspect *asked, const uint8_t *bytes,
                          size_t size)
{
    peer->since_ms = uv_now(peer->daemon->loop);
    stream_pause(peer->stream, true);
    struct error error;
    if (asked->topic == HOST_LINK__TOPIC__TOPIC_WORLDS
            ? list_worlds(peer, asked, &error)
            : ask_world(peer, asked, bytes, size, &error))
        return;
    text_make_printable(error.message);
    HostLink__Answer answer = HOST_LINK__ANSWER__INIT;
    answer.request = asked->request;
    answer.error = error.message;
    stream_respond(peer->stream, RESPONSE(ANSWER, answer, &answer));
}

void inspector_message(struct peer *peer, const uint8_t *bytes, size_t size)
{
    const HostLink__Request *request = peer_unpack(peer, bytes, size);
    if (!request)
        return;
    switch (request->body_case) {
    case HOST_LINK__REQUEST__BODY_INSPECT:
        take_question(peer, request->inspect, bytes, size);
        break;
    case HOST_LINK__REQUEST__BODY_HEARTBEAT:
        peer_heartbeat(peer, request->heartbeat->token);
        break;
    case HOST_LINK__REQUEST__BODY_GOODBYE:
        peer_close(peer);
        break;
    case HOST_LINK__REQUEST__BODY__NOT_SET:
        break;
    default:
        peer_refuse(peer, &peer->daemon->counters.forbidden, CAUSE(DENIED),
                    "an inspector cannot change a world");
    }
}
