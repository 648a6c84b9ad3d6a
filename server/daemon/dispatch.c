#include "daemon/dispatch.h"

#include "daemon/host.h"
#include "daemon/inspector.h"
#include "daemon/log.h"
#include "daemon/peer.h"

static void refuse_login(struct peer *peer, const struct error *error)
{
    peer_refuse(peer, &peer->daemon->counters.refused_logins, CAUSE(DENIED), "%s", error->message);
}

static void greet(struct peer *peer, const HostLink__Hello *hello)
{
    HostLink__Challenge challenge;
    struct error error;
    if (handshake_challenge(&peer->handshake, &peer->daemon->keys, hello, &challenge, &error))
        stream_respond(peer->stream, RESPONSE(CHALLENGE, challenge, &challenge));
    else
        refuse_login(peer, &error);
}

static void log_in(struct peer *peer, const HostLink__Login *login)
{
    uint8_t proof[LINK_PROOF_BYTES];
    struct error error;
    if (!handshake_finish(&peer->handshake, &peer->daemon->keys, login, proof, &error)) {
        refuse_login(peer, &error);
        return;
    }
    HostLink__Welcome welcome = HOST_LINK__WELCOME__INIT;
    welcome.proof = binary(proof, sizeof proof);
    welcome.release = PERCEPT_RELEASE;
    welcome.client_address = (char *)client_link_address(peer->daemon->clients);
    if (peer->handshake.transcript.role == HOST_LINK__ROLE__ROLE_HOST)
        host_log_in(peer, login, &welcome);
    else
        inspector_log_in(peer, &welcome);
}

static void stranger_message(struct peer *peer, const uint8_t *bytes, size_t size)
{
    const HostLink__Request *request = peer_unpack(peer, bytes, size);
    if (!request)
        return;
    bool challenged = peer->handshake.challenged;
    if (!challenged && request->body_case == HOST_LINK__REQUEST__BODY_HELLO)
        greet(peer, request->hello);
    else if (challenged && request->body_case == HOST_LINK__REQUEST__BODY_LOGIN)
        log_in(peer, request->login);
    else
        peer_refuse(peer, &peer->daemon->counters.malformed, CAUSE(PROTOCOL),
                    "the next message must be a %s", challenged ? "Login" : "Hello");
}

static void on_message(void *context, const uint8_t *bytes, size_t size)
{
    struct peer *peer = context;
    if (peer->role == PEER_HOST)
        host_message(peer, bytes, size);
    else if (peer->role == PEER_INSPECTOR)
        inspector_message(peer, bytes, size);
    else
        stranger_message(peer, bytes, size);
}

static void on_wrote(void *context)
{
    struct peer *peer = context;
    if (peer->role == PEER_HOST)
        host_regulate(peer);
    else if (peer->role == PEER_INSPECTOR)
        inspector_wrote(peer);
}

static void on_lost(void *context)
{
    struct peer *peer = context;
    if (peer->role == PEER_HOST && !peer->world->ending)
        log_warning(peer->world->name, "lost its host; waiting up to %g s for it",
                    (double)daemon_limits(peer->daemon)->hostless_us / 1e6);
    peer_close(peer);
}

static size_t count_strangers_from(const struct daemon *daemon, const char *origin)
{
    size_t count = 0;
    array_for(peer, &daemon->peers)
        count +=
            (*peer)->role == PEER_STRANGER && strcmp(stream_origin((*peer)->stream), origin) == 0;
    return count;
}

void dispatch_accept(struct daemon *daemon)
{
    static const struct stream_handler handler = {on_message, on_wrote, on_lost};
    struct peer *peer = memory_alloc(1, sizeof *peer);
    *peer = (struct peer){.daemon = daemon, .since_ms = uv_now(daemon->loop)};
    peer->stream = stream_accept(&daemon->listener, &handler, peer, &daemon->counters);
    if (!peer->stream) {
        memory_free(peer);
        return;
    }
    array_push(&daemon->peers, peer);
    const struct daemon_limits *limits = daemon_limits(daemon);
    if (daemon->peers.count > limits->connections)
        peer_refuse(peer, &daemon->counters.over_connections, CAUSE(UNAVAILABLE),
                    "the daemon is at limits.connections (%u)", limits->connections);
    else if (count_strangers_from(daemon, stream_origin(peer->stream)) >
             limits->connections_per_address)
        peer_refuse(peer, &daemon->counters.over_address, CAUSE(UNAVAILABLE),
                    "this address is at limits.connections_per_address (%u)",
                    limits->connections_per_address);
}

static void tend_paused(struct peer *peer, bool writing)
{
    /* Its own heartbeats lie unread, and it must not take the daemon for hung. */
    if (!writing)
        peer_heartbeat(peer, 0);
    /* A finished write resumes reading, but a full or failed socket finishes none. */
    if (peer->role == PEER_HOST || stream_queued_bytes(peer->stream) == 0)
        on_wrote(peer);
}

void dispatch_tick(struct peer *peer)
{
    struct daemon *daemon = peer->daemon;
    const struct daemon_limits *limits = daemon_limits(daemon);
    int64_t waited_us = (int64_t)(uv_now(daemon->loop) - peer->since_ms) * 1000;
    bool writing = stream_queued_bytes(peer->stream) > 0;
    if (peer->role == PEER_STRANGER && waited_us > limits->login_us)
        peer_refuse(peer, &daemon->counters.login_timeouts, CAUSE(UNAVAILABLE),
                    "no login within limits.login_s (%g)", (double)limits->login_us / 1e6);
    else if (peer->role == PEER_INSPECTOR && writing && waited_us > limits->stall_us)
        peer_refuse(peer, &daemon->counters.stalls, CAUSE(UNAVAILABLE),
                    "an answer lay unread for limits.stall_s (%g)", (double)limits->stall_us / 1e6);
    else if (stream_is_paused(peer->stream))
        tend_paused(peer, writing);
}
