/* One connection's messages, on the loop thread. */
#pragma once

#include "engine/wire/packet.h"
#include "net/host_link/counters.h"
#include "net/host_link/socket.h"

struct stream;

/* None is called after stream_end. */
struct stream_handler {
    /* `bytes` is NULL for a message over the limit, which is then skipped as it arrives. */
    void (*message)(void *context, const uint8_t *bytes, size_t size);
    /* The system has taken a packet, or never will. */
    void (*wrote)(void *context);
    /* The peer has gone. The owner must call stream_end. */
    void (*lost)(void *context);
};

/* NULL on failure. The stream keeps its share of `counters` up to date. */
struct stream *stream_accept(union socket *listener, const struct stream_handler *handler,
                             void *context, struct host_counters *counters);
/* Closes and frees it, once what is queued is written or a second has passed. */
void stream_end(struct stream *stream);

/* The peer's IP, or "unix". */
const char *stream_origin(const struct stream *stream);
/* It starts as LINK_HANDSHAKE_BYTES. */
void stream_set_limit(struct stream *stream, size_t message_bytes);
/* Resuming may deliver messages before it returns, and their handler may end the stream. */
void stream_pause(struct stream *stream, bool paused);
bool stream_is_paused(const struct stream *stream);

/* Retains the packet. */
void stream_send(struct stream *stream, struct packet *packet);
void stream_respond(struct stream *stream, const HostLink__Response *response);
/* What the system has not yet taken. */
size_t stream_queued_bytes(const struct stream *stream);
