/* The ENet host on a public port, with ENet's traps closed. */
#pragma once

#include "engine/clients/counters.h"
#include "engine/clients/limits.h"
#include "proto/client_link/packet.h"

#include <enet/enet.h>

enum {
    PORT_PEERS = ENET_PROTOCOL_MAXIMUM_PEER_ID /* `host->peerCount` grows up to this */
};

struct port {
    ENetHost *host;
    struct port_peer {
        struct port *port;
        size_t queued_bytes; /* given to ENet, and not yet freed by it */
    } * peers;               /* by ENet's index */
    const struct client_limits *limits;
    struct client_counters *counters;
    char address[sizeof "255.255.255.255:65535"];
};

/* Set `limits` and `counters` first. The port must then not move. */
bool port_open(struct port *port, const char *address, struct error *error);
void port_close(struct port *port);

/* Reads a bounded number of datagrams. False if more may wait; the socket then stays readable. */
bool port_receive(struct port *port, void (*take)(void *context, const ENetEvent *event),
                  void *context);
/* Queues a reliable packet for the next port_flush. False if the peer's queue is over its limit. */
bool port_send(struct port *port, ENetPeer *peer, const struct client_packet *packet);
/* It walks every peer, so call it once for a batch. */
void port_flush(struct port *port);

/* Whether a datagram holds only the ENet commands, of the sizes, that a client has use for. */
bool port_inspect(const unsigned char *bytes, size_t size, bool *connects);
