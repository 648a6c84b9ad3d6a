#include "net/client_link/port.h"

#include "proto/host_link/address.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h> /* for getsockopt, on any system */

enum {
    WAITING_BYTES = 16384, /* ENet's default lets a peer pin 32 MiB before it logs in */
    ROUNDS_MAX = 8,
    SERVICE_DATAGRAMS = 256,
    NEVER_MS = 3600000
};

/* Fragments are left out: no message needs them, and each makes ENet allocate on a peer's word. */
static const struct command_shape {
    size_t size;
    size_t length_offset; /* of its payload's length; 0 if it has none */
} shapes[ENET_PROTOCOL_COMMAND_MASK + 1] = {
    [ENET_PROTOCOL_COMMAND_ACKNOWLEDGE] = {sizeof(ENetProtocolAcknowledge)},
    [ENET_PROTOCOL_COMMAND_CONNECT] = {sizeof(ENetProtocolConnect)},
    [ENET_PROTOCOL_COMMAND_DISCONNECT] = {sizeof(ENetProtocolDisconnect)},
    [ENET_PROTOCOL_COMMAND_PING] = {sizeof(ENetProtocolPing)},
    [ENET_PROTOCOL_COMMAND_BANDWIDTH_LIMIT] = {sizeof(ENetProtocolBandwidthLimit)},
    [ENET_PROTOCOL_COMMAND_THROTTLE_CONFIGURE] = {sizeof(ENetProtocolThrottleConfigure)},
    [ENET_PROTOCOL_COMMAND_SEND_RELIABLE] = {sizeof(ENetProtocolSendReliable),
                                             offsetof(ENetProtocolSendReliable, dataLength)},
    [ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE] = {sizeof(ENetProtocolSendUnreliable),
                                               offsetof(ENetProtocolSendUnreliable, dataLength)},
    [ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED] = {sizeof(ENetProtocolSendUnsequenced),
                                                offsetof(ENetProtocolSendUnsequenced, dataLength)},
};

static unsigned read_16(const unsigned char *bytes)
{
    return (unsigned)bytes[0] << 8 | bytes[1];
}

static size_t header_size(const unsigned char *bytes)
{
    return read_16(bytes) & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME ? 4 : 2;
}

bool port_inspect(const unsigned char *bytes, size_t size, bool *connects)
{
    *connects = false;
    if (size < 2 || read_16(bytes) & ENET_PROTOCOL_HEADER_FLAG_COMPRESSED)
        return false;
    size_t at = header_size(bytes);
    do {
        if (at >= size)
            return false;
        unsigned command = bytes[at] & ENET_PROTOCOL_COMMAND_MASK;
        const struct command_shape *shape = &shapes[command];
        if (shape->size == 0 || shape->size > size - at)
            return false;
        size_t length = shape->length_offset ? read_16(bytes + at + shape->length_offset) : 0;
        /* ENet counts only payload against its limit, so tiny packets could pile up without end. */
        if (shape->length_offset && (length < PACKET_SEAL_BYTES || length > PACKET_MAX))
            return false;
        *connects |= command == ENET_PROTOCOL_COMMAND_CONNECT;
        at += shape->size + length;
    } while (at < size);
    return at == size;
}

/* ENet has such limits too, but would not say when it applied them. */
static bool has_room(struct port *port)
{
    const ENetHost *host = port->host;
    size_t in_use = 0;
    size_t from_there = 0;
    for (const ENetPeer *peer = host->peers; peer < host->peers + host->peerCount; peer++) {
        if (peer->state != ENET_PEER_STATE_DISCONNECTED) {
            in_use++;
            from_there += peer->address.host == host->receivedAddress.host;
        }
    }
    bool full = in_use >= port->limits->connections;
    bool crowded = !full && from_there >= port->limits->connections_per_address;
    port->counters->over_connections += full;
    port->counters->over_address += crowded;
    return !full && !crowded;
}

/* ENet walks `peerCount` peers several times for each batch of datagrams, and a connection takes
 * the first that is free. So the count starts at 1, and grows only when all are taken. */
static void keep_a_peer_free(ENetHost *host)
{
    for (size_t i = host->peerCount; i-- > 0;)
        if (host->peers[i].state == ENET_PEER_STATE_DISCONNECTED)
            return;
    host->peerCount += host->peerCount < PORT_PEERS;
}

/* ENet adopts the MTU that a client asks for, and both ends then use that. It only heeds a connect
 * command that comes first in its datagram. */
static void lower_mtu(unsigned char *bytes)
{
    unsigned char *command = bytes + header_size(bytes);
    if ((*command & ENET_PROTOCOL_COMMAND_MASK) != ENET_PROTOCOL_COMMAND_CONNECT)
        return;
    ENetProtocolConnect connect;
    memcpy(&connect, command, sizeof connect);
    if (ENET_NET_TO_HOST_32(connect.mtu) > PACKET_DATAGRAM_MAX)
        connect.mtu = ENET_HOST_TO_NET_32(PACKET_DATAGRAM_MAX);
    memcpy(command, &connect, sizeof connect);
}

/* Gives 1 to drop the datagram. A host has no pointer of ours, but its peers have. */
static int ENET_CALLBACK intercept(ENetHost *host, ENetEvent *event)
{
    (void)event;
    struct port *port = ((struct port_peer *)host->peers[0].data)->port;
    bool connects;
    if (!port_inspect(host->receivedData, host->receivedDataLength, &connects)) {
        port->counters->malformed++;
        return 1;
    }
    if (!connects)
        return 0;
    if (!has_room(port))
        return 1;
    keep_a_peer_free(host);
    lower_mtu(host->receivedData);
    return 0;
}

static void size_buffers(struct port *port)
{
    ENetSocket socket = port->host->socket;
    int wanted = (int)port->limits->socket_buffer_bytes;
    enet_socket_set_option(socket, ENET_SOCKOPT_RCVBUF, wanted);
    enet_socket_set_option(socket, ENET_SOCKOPT_SNDBUF, wanted);
    int granted = 0;
    socklen_t size = sizeof granted;
    if (getsockopt(socket, SOL_SOCKET, SO_RCVBUF, (char *)&granted, &size) == 0)
        port->counters->receive_buffer_bytes = (uint64_t)granted;
}

static bool parse_address(const char *text, ENetAddress *address, struct error *error)
{
    struct link_address parsed;
    const char *fault = link_address_parse(text, &parsed);
    if (fault)
        return error_set(error, "the client address %s %s", text, fault);
    if (parsed.family != LINK_IPV4 || enet_address_set_host_ip(address, parsed.name) != 0)
        return error_set(error, "the client address %s is not IPv4, which is all that ENet speaks",
                         text);
    address->port = parsed.port;
    return true;
}

bool port_open(struct port *port, const char *address, struct error *error)
{
    ENetAddress wanted;
    if (!parse_address(address, &wanted, error))
        return false;
    if (enet_initialize() != 0)
        return error_set(error, "ENet could not start");
    errno = 0;
    ENetHost *host = enet_host_create(&wanted, PORT_PEERS, 1, 0, 0);
    if (!host) {
        error_format(error, "cannot listen for clients on %s: %s", address,
                     errno ? strerror(errno) : "the address is in use, or not this machine's");
        enet_deinitialize();
        return false;
    }
    host->maximumPacketSize = PACKET_MAX;
    host->maximumWaitingData = WAITING_BYTES;
    host->mtu = PACKET_DATAGRAM_MAX;
    host->intercept = intercept;
    port->host = host;
    port->peers = memory_alloc(host->peerCount, sizeof *port->peers);
    for (size_t i = 0; i < host->peerCount; i++) {
        port->peers[i].port = port;
        host->peers[i].data = &port->peers[i];
    }
    host->peerCount = 1;
    size_buffers(port);
    char ip[sizeof "255.255.255.255"] = "";
    enet_address_get_host_ip(&host->address, ip, sizeof ip);
    (void)snprintf(port->address, sizeof port->address, "%s:%u", ip, host->address.port);
    return true;
}

void port_close(struct port *port)
{
    enet_host_destroy(port->host);
    enet_deinitialize();
    memory_free(port->peers);
}

static void configure(ENetPeer *peer)
{
    /* Left alone, ENet's throttle drops most packets whenever the round trip grows. */
    enet_peer_throttle_configure(peer, 5000, ENET_PEER_PACKET_THROTTLE_SCALE, 0);
    /* Its timeouts follow the wall clock, and drop working peers under heavy loss. */
    enet_peer_ping_interval(peer, NEVER_MS);
    enet_peer_timeout(peer, 0, NEVER_MS, NEVER_MS);
}

/* A service stops after 256 datagrams, at an oversized one, or at a peer that comes or goes. It
 * must be given an event to fill, or it drops what a new peer sends along with its handshake. */
bool port_receive(struct port *port, void (*take)(void *context, const ENetEvent *event),
                  void *context)
{
    int found = 1;
    enet_uint32 read_before = port->host->totalReceivedPackets;
    for (int round = 0; round < ROUNDS_MAX && found != 0; round++) {
        ENetEvent event;
        /* Otherwise each disconnection sends a command to every peer. */
        port->host->recalculateBandwidthLimits = 0;
        found = enet_host_service(port->host, &event, 0);
        port->counters->malformed += found < 0;
        for (int more = found; more > 0; more = enet_host_check_events(port->host, &event)) {
            if (event.type == ENET_EVENT_TYPE_CONNECT)
                configure(event.peer);
            take(context, &event);
        }
    }
    return found == 0 && port->host->totalReceivedPackets - read_before < SERVICE_DATAGRAMS;
}

static void ENET_CALLBACK on_packet_freed(ENetPacket *packet)
{
    ((struct port_peer *)packet->userData)->queued_bytes -= packet->dataLength;
}

bool port_send(struct port *port, ENetPeer *peer, const struct client_packet *packet)
{
    struct port_peer *state = peer->data;
    if (state->queued_bytes + packet->size > port->limits->queue_bytes)
        return false;
    ENetPacket *queued = enet_packet_create(packet->bytes, packet->size, ENET_PACKET_FLAG_RELIABLE);
    if (!queued)
        return false;
    queued->userData = state;
    queued->freeCallback = on_packet_freed;
    state->queued_bytes += packet->size;
    if (enet_peer_send(peer, 0, queued) != 0)
        enet_packet_destroy(queued);
    return true;
}

void port_flush(struct port *port)
{
    enet_host_flush(port->host);
}
