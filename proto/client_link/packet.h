/* Packets on the client link: their bounds, and how they are sealed for ENet. */
#pragma once

#include "proto/client_link/client_link.pb-c.h"
#include "proto/client_link/refusal.h"
#include "proto/client_link/token.h"

enum {
    CLIENT_VERSION_OLDEST = 1,
    CLIENT_VERSION_NEWEST = 1,
    PACKET_MAX = 1200,              /* ENet would send a much larger one reliably */
    PACKET_DATAGRAM_MAX = 1232,     /* what fits in the least MTU of IPv6, which tunnels keep to */
    PACKET_SEAL_BYTES = 1 + 4 + 16, /* kind, counter and tag */
    PACKET_MESSAGE_MAX = PACKET_MAX - PACKET_SEAL_BYTES,
    PACKET_NONCE_BYTES = 32,
    PACKET_WINDOW = 64
};

/* An ENet packet's first byte. */
enum packet_kind {
    PACKET_HELLO = 1,
    PACKET_CHALLENGE = 2,
    PACKET_REFUSAL = 3,
    PACKET_SEALED = 4
};

struct client_packet {
    size_t size;
    unsigned char bytes[PACKET_MAX];
};

/* Which of the newest PACKET_WINDOW numbers have arrived. Numbers start at 1. */
struct window {
    uint64_t newest;
    uint64_t received; /* bit n stands for `newest` - n */
};

bool window_has(const struct window *window, uint64_t number);
/* False for a number that has arrived already, or is too old to tell. */
bool window_is_fresh(const struct window *window, uint64_t number);
void window_add(struct window *window, uint64_t number);

/* One end's keys and counters, for one connection. */
struct seal {
    unsigned char send_key[TOKEN_KEY_BYTES], receive_key[TOKEN_KEY_BYTES];
    uint32_t sent;
    struct window window;
};

enum seal_end {
    SEAL_CLIENT,
    SEAL_DAEMON
};

/* The keys depend on both whole packets, so neither can be altered or used again. */
void seal_init(struct seal *seal, enum seal_end end, const unsigned char key[TOKEN_KEY_BYTES],
               const struct client_packet *hello, const struct client_packet *challenge);
/* `message` has at most PACKET_MESSAGE_MAX bytes. False once the counter has run out. */
bool seal_close(struct seal *seal, const struct client_packet *message,
                struct client_packet *sealed);
/* The same, into `size` + PACKET_SEAL_BYTES of room, and gives that. The counter must have room. */
size_t seal_write(struct seal *seal, const unsigned char *message, size_t size,
                  unsigned char *sealed);
/* False if the packet is forged, altered or has been opened before. */
bool seal_open(struct seal *seal, const unsigned char *bytes, size_t size,
               struct client_packet *message);

Percept__Link__Refusal packet_refusal(enum refusal code);

/* Both need a message that fits: one for a seal or the relay, and one for the handshake. */
void packet_pack(struct client_packet *packet, const ProtobufCMessage *message);
void packet_pack_as(struct client_packet *packet, enum packet_kind kind,
                    const ProtobufCMessage *message);
