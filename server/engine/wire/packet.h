/* A packed Response with its prefix, shared by the socket that writes it and the ledger that keeps
 * it. One thread at a time may hold references. */
#pragma once

#include "proto/host_link/framing.h"
#include "proto/host_link/host_link.pb-c.h"

struct packet {
    size_t references, size;
    uint8_t bytes[];
};

/* A Response with one body: `RESPONSE(WELCOME, welcome, &welcome)`. */
#define RESPONSE(kind, member, body)                                                               \
    (&(HostLink__Response){.base = PROTOBUF_C_MESSAGE_INIT(&host_link__response__descriptor),      \
                           .body_case = HOST_LINK__RESPONSE__BODY_##kind,                          \
                           .member = (body)})

/* For an arena whose blocks are in the world's memory account. A message that then fails to unpack
 * is malformed, since a failed allocation does not return. */
extern const struct link_heap accounted_heap;

struct packet *packet_create(const HostLink__Response *response);
struct packet *packet_retain(struct packet *packet);
void packet_release(struct packet *packet);

static inline ProtobufCBinaryData binary(const void *data, size_t size)
{
    return (ProtobufCBinaryData){.len = size, .data = (uint8_t *)data};
}
