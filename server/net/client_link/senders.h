/* The sending half of each connection, which any thread may use.
 *
 * An ENet host belongs to one thread, so sending through it would put every world's packets on the
 * thread that all worlds need. An unsequenced packet needs none of ENet's state but the peer's
 * address and ids, so a world's own thread seals it, frames it as ENet does, and writes it to the
 * socket. It also goes in a datagram of its own, which keeps that within PACKET_DATAGRAM_MAX. */
#pragma once

#include "net/client_link/segments.h"
#include "proto/client_link/packet.h"

#include <enet/enet.h>
#include <uv.h>

enum {
    SESSION_INDEX_BITS = 12 /* a session's low bits are its peer's index */
};

struct sender {
    uint64_t session; /* 0 while it is closed */
    ENetAddress address;
    uint16_t peer_header; /* the peer's own id and session, as each datagram starts */
    struct seal seal;     /* only its sending half is used */
};

struct sender_table {
    ENetSocket socket;
    uv_mutex_t lock; /* held only to copy a sender and take packet numbers */
    struct sender *senders;
};

void senders_init(struct sender_table *table, ENetSocket socket);
void senders_free(struct sender_table *table);

void senders_open(struct sender_table *table, uint64_t session, const ENetPeer *peer,
                  const struct seal *seal);
void senders_close(struct sender_table *table, uint64_t session);
/* How many packets the session has sealed.  It cannot pass UINT32_MAX. */
uint32_t senders_count(struct sender_table *table, uint64_t session);

/* For a packet that ENet is to send reliably. False if the session can seal no more. */
bool senders_seal(struct sender_table *table, uint64_t session, const struct client_packet *message,
                  struct client_packet *sealed);
/* Messages for one session, back to back. */
struct message_burst {
    uint64_t session;
    const unsigned char *bytes;
    size_t sizes[SEGMENTS_MAX];
    size_t count;
};

/* Sends them unsequenced. False if the session can seal no more. A full socket loses them. */
bool senders_send(struct sender_table *table, const struct message_burst *burst);
