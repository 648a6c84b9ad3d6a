#include "net/client_link/senders.h"

#include "base/memory.h"

#include <sodium.h>
#include <string.h>

enum {
    FRAMING_BYTES = sizeof(uint16_t) + sizeof(ENetProtocolSendUnsequenced)
};

_Static_assert(ENET_PROTOCOL_MAXIMUM_PEER_ID < 1 << SESSION_INDEX_BITS,
               "a session holds a peer's index");
_Static_assert(FRAMING_BYTES + PACKET_MAX <= PACKET_DATAGRAM_MAX, "a packet fits in one datagram");

void senders_init(struct sender_table *table, ENetSocket socket)
{
    table->socket = socket;
    table->senders = memory_alloc(1 << SESSION_INDEX_BITS, sizeof *table->senders);
    if (uv_mutex_init(&table->lock) != 0)
        abort();
}

void senders_free(struct sender_table *table)
{
    sodium_memzero(table->senders, sizeof *table->senders << SESSION_INDEX_BITS);
    memory_free(table->senders);
    uv_mutex_destroy(&table->lock);
}

static struct sender *place_of(const struct sender_table *table, uint64_t session)
{
    return &table->senders[session % (1 << SESSION_INDEX_BITS)];
}

void senders_open(struct sender_table *table, uint64_t session, const ENetPeer *peer,
                  const struct seal *seal)
{
    unsigned header = peer->outgoingPeerID;
    if (header < ENET_PROTOCOL_MAXIMUM_PEER_ID)
        header |= (unsigned)peer->outgoingSessionID << ENET_PROTOCOL_HEADER_SESSION_SHIFT;
    uv_mutex_lock(&table->lock);
    *place_of(table, session) = (struct sender){session, peer->address, (uint16_t)header, *seal};
    uv_mutex_unlock(&table->lock);
}

void senders_close(struct sender_table *table, uint64_t session)
{
    struct sender *sender = place_of(table, session);
    uv_mutex_lock(&table->lock);
    if (sender->session == session)
        sodium_memzero(sender, sizeof *sender);
    uv_mutex_unlock(&table->lock);
}

uint32_t senders_count(struct sender_table *table, uint64_t session)
{
    uv_mutex_lock(&table->lock);
    uint32_t count = place_of(table, session)->seal.sent;
    uv_mutex_unlock(&table->lock);
    return count;
}

/* Copies the sender with `count` packet numbers that no other copy has, so that no nonce is used
 * twice. */
static bool borrow(struct sender_table *table, uint64_t session, size_t count, struct sender *copy)
{
    struct sender *sender = place_of(table, session);
    uv_mutex_lock(&table->lock);
    bool usable = sender->session == session && sender->seal.sent <= UINT32_MAX - count;
    if (usable) {
        *copy = *sender;
        sender->seal.sent += (uint32_t)count;
    }
    uv_mutex_unlock(&table->lock);
    return usable;
}

bool senders_seal(struct sender_table *table, uint64_t session, const struct client_packet *message,
                  struct client_packet *sealed)
{
    struct sender sender;
    return borrow(table, session, 1, &sender) && seal_close(&sender.seal, message, sealed);
}

/* Gives the datagram's size. */
static size_t write_datagram(struct sender *sender, const unsigned char *message, size_t size,
                             unsigned char *datagram)
{
    size_t sealed_size = seal_write(&sender->seal, message, size, datagram + FRAMING_BYTES);
    uint16_t header = ENET_HOST_TO_NET_16(sender->peer_header);
    /* ENet drops a group number that it has seen, and the seal's counter never repeats. */
    ENetProtocolSendUnsequenced command = {
        .header.command =
            ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED | ENET_PROTOCOL_COMMAND_FLAG_UNSEQUENCED,
        .unsequencedGroup = ENET_HOST_TO_NET_16((uint16_t)sender->seal.sent),
        .dataLength = ENET_HOST_TO_NET_16((uint16_t)sealed_size)};
    memcpy(datagram, &header, sizeof header);
    memcpy(datagram + sizeof header, &command, sizeof command);
    return FRAMING_BYTES + sealed_size;
}

/* Segments must be of one size. All of a burst's packets but the last are nearly full, and each is
 * filled up with zeros, where ENet stops reading a datagram. */
bool senders_send(struct sender_table *table, const struct message_burst *burst)
{
    struct sender sender;
    if (!borrow(table, burst->session, burst->count, &sender))
        return false;
    size_t segment_size = 0;
    for (size_t i = 0; i < burst->count; i++)
        segment_size = burst->sizes[i] > segment_size ? burst->sizes[i] : segment_size;
    segment_size += FRAMING_BYTES + PACKET_SEAL_BYTES;

    unsigned char datagrams[SEGMENTS_MAX * (FRAMING_BYTES + PACKET_MAX)];
    const unsigned char *message = burst->bytes;
    size_t size = 0;
    for (size_t i = 0; i < burst->count; message += burst->sizes[i++]) {
        size_t start = i * segment_size;
        memset(datagrams + size, 0, start - size);
        size = start + write_datagram(&sender, message, burst->sizes[i], datagrams + start);
    }
    segments_send(table->socket, &sender.address, datagrams, size, segment_size);
    return true;
}
