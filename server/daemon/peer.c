#include "daemon/peer.h"

#include "base/text.h"
#include "daemon/log.h"
#include "daemon/pace.h"

#include <stdarg.h>

enum {
    /* With more than this on its way, a peer needs no further sign of life. */
    HEARTBEAT_QUEUE_BYTES = 4096
};

bool peer_may_log(struct daemon *daemon)
{
    if (daemon->log_tokens == 0)
        return false;
    daemon->log_tokens--;
    return true;
}

void peer_close(struct peer *peer)
{
    if (peer->role == PEER_HOST)
        pace_set_host(peer->world, NULL);
    stream_end(peer->stream);
    array_keep(&peer->daemon->peers, other, *other != peer);
    memory_free(peer);
}

void peer_say_goodbye(struct peer *peer, HostLink__Cause cause, const char *message)
{
    HostLink__Goodbye goodbye = HOST_LINK__GOODBYE__INIT;
    goodbye.cause = cause;
    goodbye.message = (char *)message;
    stream_respond(peer->stream, RESPONSE(GOODBYE, goodbye, &goodbye));
    peer_close(peer);
}

void peer_refuse(struct peer *peer, uint64_t *counter, HostLink__Cause cause, const char *format,
                 ...)
{
    struct error error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    text_make_printable(error.message);

    struct daemon *daemon = peer->daemon;
    ++*counter;
    if (peer_may_log(daemon)) {
        log_warning(peer->role == PEER_HOST ? peer->world->name : NULL, "refused %s: %s",
                    stream_origin(peer->stream), error.message);
    }
    peer_say_goodbye(peer, cause, error.message);
}

const HostLink__Request *peer_unpack(struct peer *peer, const uint8_t *bytes, size_t size)
{
    struct daemon *daemon = peer->daemon;
    link_arena_reset(&daemon->arena);
    const HostLink__Request *request =
        bytes ? link_unpack(&host_link__request__descriptor, &daemon->arena, bytes, size) : NULL;
    if (!request)
        peer_refuse(peer, &daemon->counters.malformed, CAUSE(PROTOCOL),
                    "a message of %zu bytes is %s", size,
                    bytes ? "not one of Percept's host link" : "too large at this point");
    return request;
}

void peer_heartbeat(struct peer *peer, uint64_t token)
{
    HostLink__Heartbeat heartbeat = HOST_LINK__HEARTBEAT__INIT;
    heartbeat.token = token;
    if (stream_queued_bytes(peer->stream) < HEARTBEAT_QUEUE_BYTES)
        stream_respond(peer->stream, RESPONSE(HEARTBEAT, heartbeat, &heartbeat));
}

void peer_deliver_answer(struct daemon *daemon, uint64_t ticket, struct packet *answer)
{
    array_for(peer, &daemon->peers) {
        if ((*peer)->ticket != ticket)
            continue;
        (*peer)->ticket = 0;
        (*peer)->since_ms = uv_now(daemon->loop);
        stream_send((*peer)->stream, answer);
    }
}
